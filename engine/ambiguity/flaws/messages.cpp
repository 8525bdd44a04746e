#include "engine/ambiguity/flaws/messages.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

constexpr size_t kLongestShownText = 100;

std::string headline_of(const Grammar& grammar, const Flaw& flaw) {
  const std::string start =
      fmt::format("{} is ambiguous ({})", quoted_excerpt(grammar.symbol(flaw.rule()).name), flaw.cause.title);
  const std::string whole = fmt::format("{}: {}.", start, flaw.cause.explanation);
  return display_width(whole) <= kLongestHeadline ? whole : start + ".\n" + as_sentence(flaw.cause.explanation);
}

std::string advise_on_operators(const Language& language, const Flaw& flaw) {
  const DeclarationWords& words = language.notation().style.declarations;
  if (!words.left.empty()) {
    return fmt::format("Declare the operators with `{}` or `{}`, the loosest first.", words.left, words.right);
  }
  if (language.syntax().conventions.order_is_precedence) {
    return "Make the operators alternatives of one left-recursive rule, the tightest first.";
  }
  return flaw.cause.kind == Cause::Kind::Associativity
             ? "Let the rule recur on one side only: on the left, to group to the left."
             : "Give each level of precedence a rule of its own.";
}

std::string advise_on_alternatives(const Language& language, const Flaw& flaw) {
  if (flaw.harm == Harm::NeverWins) {
    return fmt::format("{} never wins. Move it up, or remove it.",
                       flaw.chosen ? "The second reading's alternative" : "One of these alternatives");
  }
  return language.syntax().conventions.first_reading_wins && flaw.chosen
             ? "If the second reading is meant, move its alternative up. If not, accept this with `@ambiguous(only)`."
             : "Narrow one of the alternatives, so that only one matches this text.";
}

}  // namespace

std::string describe_flaw(const Language& language, const Flaw& flaw) {
  const std::string text = flaw.witness.shown(language.grammar());
  const size_t width = std::max(display_width(flaw.readings[0]), display_width(flaw.readings[1]));
  const std::string first =
      flaw.chosen ? fmt::format("{}  ← {} takes this", padded_to(flaw.readings[0], width), language.tool().title())
                  : flaw.readings[0];
  std::string message =
      fmt::format("{}\n  the text  {}\n  reads as  {}\n  and as    {}", headline_of(language.grammar(), flaw),
                  text.empty() ? "ε" : excerpt(text, kLongestShownText), first, flaw.readings[1]);
  if (!flaw.settled.empty()) message += fmt::format("\nBut {}.", flaw.settled);
  return message;
}

std::string advise_on(const Language& language, const Flaw& flaw) {
  using Kind = Cause::Kind;
  if (flaw.keyword) {
    return fmt::format("Take {} out of {}, or use a rule for names without it in this place.",
                       describe_terminal(language.grammar(), flaw.witness.tokens[flaw.keyword->token]),
                       quoted_excerpt(language.grammar().symbol(flaw.keyword->names).name));
  }
  if (flaw.harm == Harm::GroupsByAccident) return advise_on_operators(language, flaw);
  switch (flaw.cause.kind) {
    case Kind::Precedence:
    case Kind::Associativity: return advise_on_operators(language, flaw);
    case Kind::DanglingElse:
      return language.notation().style.has_declarations()
                 ? "Give the short form a lower precedence than the word that the long form goes on with."
                 : "Let the long form enclose only what is complete, or close the construct with a word of its own.";
    case Kind::Attachment:
    case Kind::Coordination: return "If both readings are meant, accept them with `@ambiguous(only)`.";
    case Kind::EmptyNeighbours: return "Let only one of the two parts take this text.";
    case Kind::OverlappingNeighbours:
      return "Put a separator between the parts, or let only one of them take this text.";
    case Kind::NullableRepetition: return "Make the inner part take at least one token, or drop the outer operator.";
    case Kind::DuplicateAlternatives: return "Remove one of them.";
    case Kind::OverlappingAlternatives: return advise_on_alternatives(language, flaw);
    case Kind::Cycle: break;
  }
  return "Remove one step of the cycle, or make it take a token.";
}

}  // namespace earley::inline ambiguity
