#include "engine/analysis/token_notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "engine/frontend/token_wording.h"
#include "engine/lexer/inquiry.h"
#include "engine/text/display.h"

namespace earley::inline analysis {

namespace {

/// How far before the failure a token may end and still be to blame.
constexpr uint32_t kBytesLookedBack = 200;
constexpr size_t kMostTrialParses = 32;
constexpr uint64_t kStepsOfTrialParses = 5'000'000;

class TokenExplainer {
 public:
  TokenExplainer(const Language& language, const Lexer& lexer, std::string_view text, const TextOptions& options,
                 const Rejection& rejection)
      : lexer_(lexer),
        tokens_{language.syntax(), language.grammar(), *lexer.automaton()},
        text_(text),
        options_(options),
        rejection_(rejection),
        parser_(language) {
    if (options_.start == kNone) options_.start = language.grammar().start;
    options_.parse.explain_rejection = false;
  }

  TokenNotes explain() && {
    const Span failure = rejection_.span;
    Inquiry inquiry{.watched = {failure.begin - std::min(failure.begin, kBytesLookedBack),
                                failure.end - (failure.empty() ? 0 : 1)}};
    // A scanner chooses only when the parser asks it to.
    Input input = lexer_.read(text_, options_.start, options_.parse.stop, &inquiry);
    if (!std::holds_alternative<TokenStream>(input)) parse(std::move(input));

    const LexerChoice* failing = nullptr;
    for (auto entry = inquiry.choices.rbegin(); entry != inquiry.choices.rend(); ++entry) {
      const LexerChoice& choice = entry->second;
      const bool is_failing = !failure.empty() && choice.span.begin >= failure.begin;
      if (is_failing && failing == nullptr) failing = &choice;
      if (choice.fate) try_instead(choice, nullptr, is_failing);
      for (const LexerChoice::Loser& loser : choice.losers) try_instead(choice, &loser, is_failing);
    }
    if (failing != nullptr && failing != best_.choice) say_what_it_became(*failing);
    if (best_.choice != nullptr) say_why(*best_.choice, best_.loser, best_.choice != failing);
    return std::move(notes_);
  }

 private:
  struct Trial {
    const LexerChoice* choice = nullptr;
    /// Null for the winner itself, where that does not reach the parser.
    const LexerChoice::Loser* loser = nullptr;
    /// Where the parse then fails; kNone if it does not.
    uint32_t reach = 0;
  };

  Parse parse(Input input) {
    TextOptions options = options_;
    options.parse.step_limit = budget_.left() / 2;
    Parse result = parser_.parse_input(std::move(input), options);
    budget_.charge(result.steps + text_.size());
    return result;
  }

  void try_instead(const LexerChoice& choice, const LexerChoice::Loser* loser, bool is_failing) {
    if (best_.reach == kNone) return;
    const EntryId entry = loser == nullptr ? choice.winner : loser->entry;
    const uint32_t end = loser == nullptr ? choice.span.end : loser->end;
    // What the parser expected settles the plain case, so that a text too long to parse again is explained too.
    const bool is_expected =
        is_failing && std::ranges::count(rejection_.expected, tokens_.automaton.entries[entry].terminal) > 0;
    uint32_t reach = is_expected && end >= rejection_.span.end ? rejection_.span.end : 0;
    if (trials_ < kMostTrialParses && text_.size() < budget_.left() &&
        (is_expected || !is_failing || is_dropped(entry))) {
      ++trials_;
      Inquiry overruled{.overruled_at = choice.span.begin, .overruling = entry};
      const Parse result = parse(lexer_.read(text_, options_.start, options_.parse.stop, &overruled));
      if (result.accepted()) reach = kNone;
      if (result.outcome == Parse::Outcome::Rejected && !rejection_.span.empty())
        reach = std::max(reach, result.rejection.span.begin);
    }
    if (reach >= rejection_.span.end && reach > best_.reach) best_ = {&choice, loser, reach};
  }

  /// Whether it may help without being expected: it may be skipped, or get another type.
  bool is_dropped(EntryId entry) const {
    return tokens_.automaton.entries[entry].is_ignored || !tokens_.automaton.retyped.empty();
  }

  std::string quoted(Span span) const { return quoted_excerpt(span.in(text_)); }

  void say(const std::string& sentence) { notes_.sentences += (notes_.sentences.empty() ? "" : " ") + sentence; }

  /// That `+` became '+' goes without saying.
  void say_what_it_became(const LexerChoice& choice) {
    if (choice.winner == kNone || tokens_.automaton.literal_of(choice.winner)) return;
    if (choice.fate) return say_why(choice, nullptr, false);
    say(fmt::format("{} was lexed as {}.", quoted(choice.span), tokens_.name_of(choice.winner)));
  }

  void say_why(const LexerChoice& choice, const LexerChoice::Loser* loser, bool is_earlier) {
    const std::string lead = is_earlier && !rejection_.span.empty() ? "Before that, " : "";
    if (loser == nullptr) {
      const std::string name = tokens_.name_of(choice.winner);
      say(fmt::format("{}{} was lexed as {}, which {}.", lead, quoted(choice.span), name, choice.fate->message));
      notes_.related.push_back({choice.fate->where, fmt::format("{} {} here.", name, choice.fate->message)});
      return;
    }
    const Span lost{choice.span.begin, loser->end};
    const std::string name = tokens_.name_of(loser->entry);
    if (choice.winner == kNone) {
      say(fmt::format("{} would be {}, but {}.", quoted(lost), name, loser->reason));
    } else {
      say(fmt::format("{}{} was lexed as {}, {} as {}: {}.", lead, quoted(choice.span), tokens_.name_of(choice.winner),
                      lost == choice.span ? "not" : "rather than " + quoted(lost), name, loser->reason));
      notes_.related.push_back(tokens_.link_to(choice.winner));
    }
    notes_.related.push_back(tokens_.link_to(loser->entry));
  }

  const Lexer& lexer_;
  TokenWording tokens_;
  std::string_view text_;
  TextOptions options_;
  const Rejection& rejection_;
  TextParser parser_;
  StepBudget budget_{kStepsOfTrialParses};
  size_t trials_ = 0;
  Trial best_;
  TokenNotes notes_;
};

}  // namespace

TokenNotes explain_tokens(const Language& language, std::string_view text, const TextOptions& options,
                          const Rejection& rejection) {
  const Lexer& lexer = language.lexer(options.lexer.value_or(language.lexer_kind()));
  if (lexer.automaton() == nullptr) return {};
  return TokenExplainer(language, lexer, text, options, rejection).explain();
}

}  // namespace earley::inline analysis
