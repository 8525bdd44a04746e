#include "engine/lexer/scanner/scanner_cutter.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/lexer/inquiry.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

/// Steps that take no text, beyond the start conditions that they pop. So many in a row are a loop.
constexpr size_t kMostIdleSteps = 10'000;
constexpr size_t kWordsOfScanner = 7;

class ScannerCutter final : public Cutter {
 public:
  ScannerCutter(const Utf8Lexer::Source& source, const ScannerMachine& machine)
      : Cutter(source, machine.stand_ins(), machine.stand_ins().tags().indentation),
        machine_(machine),
        is_flex_(!machine.program().is_javascript()),
        matcher_(machine.tokens(), source.stop),
        mended_(is_flex_ ? "" : source.text),
        inquiry_(source.inquiry),
        budget_(kMaxLexerSteps + kActionStepsPerByte * source.text.size(), source.stop),
        has_entry_code_(!machine.entry().action.code->parts.empty() || !machine.outside_calls().empty()) {
    for (const ScannerProgram::Variable& variable : machine.program().variables()) {
      variables_.push_back(variable.is_kept && variable.first_value ? static_cast<uint32_t>(*variable.first_value)
                                                                    : kUnknownValue);
    }
    if (machine.interference()) pass_unfollowed(*machine.interference(), 0);
  }

  Step cut(Token& token) override {
    const uint32_t before = offset_;
    token = {kNone, {offset_, offset_}};
    const Step step = phase_ == Phase::Ended      ? Step::End
                      : phase_ != Phase::Matching ? enter(token)
                      : offset_ < text_.size()    ? match(token)
                                                  : reach_end(token);
    if (!matcher_.has_steps_left() || matcher_.is_over_limit() || !budget_.spend(1))
      return fail(matcher_.limit_at(before));
    if (offset_ > farthest_) {
      farthest_ = offset_;
      idle_steps_left_ = kMostIdleSteps + stacks_.depth(stack_);
    } else if (idle_steps_left_-- == 0) {
      return fail({{offset_, offset_}, "The scanner goes round here without taking any text.", true});
    }
    if (step == Step::Token && has_entry_code_ && phase_ == Phase::Matching) phase_ = Phase::Entering;
    return step;
  }

 private:
  using Result = ActionOutcome::Result;
  enum class Phase : uint8_t { Starting, Entering, Matching, Ended };

  void save(std::vector<uint32_t>& words) const override {
    words.insert(words.end(), {static_cast<uint32_t>(phase_), condition_, stack_, starts_line_ ? 1U : 0U, kept_from_,
                               opened_at_, opened_in_});
    words.insert(words.end(), variables_.begin(), variables_.end());
  }

  void restore(std::span<const uint32_t> words) override {
    phase_ = static_cast<Phase>(words[0]);
    condition_ = words[1];
    stack_ = words[2];
    starts_line_ = words[3] != 0;
    kept_from_ = words[4];
    opened_at_ = words[5];
    opened_in_ = words[6];
    std::ranges::copy(words.subspan(kWordsOfScanner), variables_.begin());
    idle_steps_left_ = kMostIdleSteps;
  }

  /// What runs when the parser asks for a token.
  Step enter(Token& token) {
    const bool is_first = std::exchange(phase_, Phase::Matching) == Phase::Starting;
    for (const OutsideCall& call : machine_.outside_calls()) {
      if ((is_first || call.is_parsers) && takes_detour(call.code, offset_))
        move(chosen_outcome(call, token.span).moves);
    }
    const Step step = is_first ? carry_out(chosen_outcome(machine_.first_entry(), token.span), token) : Step::Dropped;
    return step == Step::Dropped ? carry_out(chosen_outcome(machine_.entry(), token.span), token) : step;
  }

  /// A rule that returns a token here would do so for ever. So unless it changes something, the input then ends.
  Step reach_end(Token& token) {
    const EntryId rule =
        is_flex_ ? machine_.end_rule(condition_) : std::min(machine_.end_rule(condition_), first_regex_match({}).entry);
    if (rule == kNone) return Step::End;
    const std::vector<uint32_t> before = place();
    const Step step = carry_out(chosen_outcome(machine_.rules()[rule], token.span), token);
    if (!is_flex_ || place() == before) phase_ = Phase::Ended;
    return step;
  }

  Step match(Token& token) {
    TokenMatch best = is_flex_ ? matcher_.match_in_mode(mode(), text_, offset_) : first_regex_match({});
    if (inquiry_ != nullptr) answer_inquiry(best);
    if (has_tag_patterns() && gives_way_to_tags(best)) {
      const bool has_match = best.entry != kNone;
      if (const auto step = cut_by_tags(token, has_match ? best.end : offset_,
                                        has_match && machine_.rules()[best.entry].is_literal)) {
        if (*step != Step::Failed) starts_line_ = text_[offset_ - 1] == '\n';
        return *step;
      }
    }
    // flex's default rule takes one byte, so it beats an empty match.
    for (; best.entry != kNone && (best.end > offset_ || !is_flex_) && budget_.spend(1); best = next_best(best)) {
      const KnownRule& rule = machine_.rules()[best.entry];
      token.span = {std::min(kept_from_, offset_), rule.head == kNone ? best.end : end_of_head(rule, best.end)};
      const ActionOutcome& outcome = chosen_outcome(rule, token.span);
      if (outcome.result != Result::Reject) return take(rule, outcome, token);
      if (!move(outcome.moves)) return fail_to_pop(token.span);
    }
    if (!is_flex_ || machine_.definition().refuses_unmatched)
      return fail({{offset_, static_cast<uint32_t>(character_end(text_, offset_))}});
    token.span = {offset_, offset_ + 1};
    starts_line_ = text_[offset_++] == '\n';
    kept_from_ = kNone;
    return Step::Dropped;
  }

  uint32_t mode() const { return machine_.mode_of(condition_, starts_line_); }

  /// Jison's patterns see only the rest of the text. Rules up to that of `rejected` are left out.
  TokenMatch first_regex_match(TokenMatch rejected) {
    TokenMatch best;
    const std::string_view rest = mended_.view().substr(offset_);
    if (!rest.empty() && is_continuation_byte(rest[0])) return best;
    for (const EntryId entry : machine_.tokens().automaton().modes[mode()].entries) {
      const uint32_t length = rejected.entry != kNone && entry <= rejected.entry ? kNone : matcher_.end_of(entry, rest);
      if (length != kNone && (best.entry == kNone || offset_ + length > best.end)) best = {entry, offset_ + length};
      if (length != kNone && !machine_.definition().takes_longest) break;
    }
    return best;
  }

  /// After REJECT: a later rule that matches the same text, or else the best for a shorter one.
  TokenMatch next_best(TokenMatch rejected) {
    if (!is_flex_) return first_regex_match(rejected);
    for (const TokenMatch& other : matcher_.all_matches_in_mode(mode(), text_.substr(0, rejected.end), offset_)) {
      if (other.end == rejected.end && other.entry > rejected.entry) return other;
    }
    budget_.charge(rejected.end - offset_);
    return matcher_.match_in_mode(mode(), text_.substr(0, rejected.end - 1), offset_);
  }

  /// Where neither part has a fixed length, flex takes the longest head, whether or not the rest then fits.
  uint32_t end_of_head(const KnownRule& rule, uint32_t end) {
    if (rule.head_length != kNone) return offset_ + rule.head_length;
    return rule.tail_length != kNone ? end - rule.tail_length
                                     : matcher_.match_alone(rule.head, text_.substr(0, end), offset_).end;
  }

  /// Tags have no say inside a comment or a string, which have start conditions of their own.
  bool gives_way_to_tags(const TokenMatch& best) const {
    if (condition_ == 0 || best.entry == kNone) return condition_ == 0;
    return machine_.rules()[best.entry].may_return_any ||
           std::ranges::count(machine_.definition().rules[best.entry].conditions, 0U) > 0;
  }

  void answer_inquiry(TokenMatch& best) {
    const std::vector<TokenEntry>& entries = machine_.tokens().automaton().entries;
    const auto match_of = [&](EntryId entry) {
      const uint32_t length = matcher_.end_of(entry, is_flex_ ? text_.substr(offset_) : mended_.view().substr(offset_));
      return length == kNone ? TokenMatch{} : TokenMatch{entry, offset_ + length};
    };
    if (!is_flex_ && is_continuation_byte(mended_.view()[offset_])) return;
    if (offset_ == inquiry_->overruled_at) best = match_of(inquiry_->overruling);
    if (best.entry == kNone || (entries[best.entry].terminal == kNone && !entries[best.entry].is_ignored)) return;
    LexerChoice* const choice = inquiry_->record(best.entry, {offset_, best.end});
    if (choice == nullptr) return;
    for (const EntryId entry : machine_.tokens().automaton().modes[mode()].entries) {
      const TokenMatch other = entry == best.entry || entries[entry].terminal == kNone ? TokenMatch{} : match_of(entry);
      if (other.entry == kNone || other.end == offset_) continue;
      const bool is_shorter = machine_.definition().takes_longest && other.end < best.end;
      choice->losers.push_back(
          {entry, other.end, is_shorter ? "the longest match wins" : why_first_rule_wins(machine_.definition())});
    }
  }

  // Actions.

  const std::vector<ActionOutcome>& outcomes_for(const KnownAction& known, Span match) {
    const uint64_t needs = known.outcomes.needs;
    if (needs == 0) return known.outcomes.all;
    Situation situation{.first_byte = match.empty() ? 0 : text_[match.begin], .condition = condition_};
    if ((needs & ~(Needs::kFirstByte | Needs::kCondition)) == 0) {
      const auto [entry, is_new] = remembered_[&known].try_emplace(condition_ << 8 | *situation.first_byte);
      if (is_new) entry->second = outcomes_of(machine_.program(), known.action, situation, budget_).all;
      return entry->second;
    }
    situation.text = text_.substr(match.begin);
    situation.length = match.size();
    situation.stacks = &stacks_;
    situation.stack = stack_;
    situation.variables = variables_;
    return in_hand_ = outcomes_of(machine_.program(), known.action, situation, budget_).all;
  }

  const ActionOutcome& chosen_outcome(const KnownAction& known, Span match) {
    const std::vector<ActionOutcome>* outcomes = &outcomes_for(known, match);
    if (outcomes->front().may_fail) note_guess(known.code, match.begin);
    if (outcomes->size() == 1 && !outcomes->front().is_unfollowed) return outcomes->front();
    if (!is_stood_in_for(*outcomes) && std::ranges::any_of(*outcomes, &ActionOutcome::is_unfollowed))
      pass_unfollowed(known.code, match.begin);
    in_hand_ = with_guesses(*outcomes, match.in(text_));
    const bool is_guess = std::ranges::count(in_hand_, true, &ActionOutcome::may_return_any) > 0;
    if (is_guess) note_guess(known.code, match.begin);
    size_t index = 0;
    while (index + 1 < in_hand_.size() && takes_detour(known.code, match.begin)) ++index;
    return in_hand_[index];
  }

  /// Whether tags make all that an unknown result could be.
  bool is_stood_in_for(std::span<const ActionOutcome> outcomes) const {
    return has_tag_patterns() && machine_.never_returned().empty() &&
           std::ranges::all_of(outcomes, [](const ActionOutcome& outcome) {
             return !outcome.is_unfollowed || outcome.result == Result::SomeToken || outcome.may_return_any;
           });
  }

  /// An unknown result is taken for the keyword that the match spells, or else for a name. What a tag makes is left
  /// out, since no tag has matched.
  std::vector<ActionOutcome> with_guesses(const std::vector<ActionOutcome>& outcomes, std::string_view match) const {
    const auto unknown = std::ranges::find(outcomes, Result::SomeToken, &ActionOutcome::result);
    const auto as_token = [&](SymbolId terminal) {
      ActionOutcome guess = *unknown;
      guess.result = Result::Token;
      guess.terminal = terminal;
      guess.may_return_any = true;
      return guess;
    };
    std::vector<ActionOutcome> kept;
    for (const ActionOutcome& outcome : outcomes) {
      const bool is_tagged =
          outcome.result == Result::Token && has_tag_patterns() && machine_.stand_ins().tags().make(outcome.terminal);
      if (outcome.result != Result::SomeToken && !is_tagged) kept.push_back(outcome);
    }
    if (unknown != outcomes.end()) {
      if (const SymbolId keyword = machine_.keyword_for(match); keyword != kNone) return {as_token(keyword)};
      for (size_t index = kept.empty() ? 0 : kNone; index < machine_.likely_names().size(); ++index)
        kept.push_back(as_token(machine_.likely_names()[index]));
    }
    return kept.empty() ? outcomes : kept;
  }

  /// Returns false if it pops more than was pushed, which only Jison allows.
  bool move(std::span<const ScannerMove> moves) {
    for (const ScannerMove& move : moves) {
      switch (move.kind) {
        case ScannerMove::Kind::Push: stack_ = stacks_.pushed(stack_, condition_); [[fallthrough]];
        case ScannerMove::Kind::Begin: condition_ = move.value; break;
        case ScannerMove::Kind::Set: variables_[move.variable] = move.value; break;
        case ScannerMove::Kind::Pop:
          if (stack_ == 0 && is_flex_) return false;
          condition_ = stacks_.top(stack_);
          stack_ = stacks_.popped(stack_);
          break;
      }
    }
    return true;
  }

  Step fail_to_pop(Span span) { return fail({span, "The scanner pops a start condition here, but none was pushed."}); }

  Step take(const KnownRule& rule, const ActionOutcome& outcome, Token& token) {
    const Span match = token.span;
    const uint32_t before = condition_;
    offset_ = outcome.length == kNone ? match.end
                                      : std::min(match.begin + outcome.length, static_cast<uint32_t>(text_.size()));
    token.span.end = offset_;
    // flex looks at the match before the action has cut it short.
    if (const uint32_t end = std::max(match.end, offset_); end > match.begin) starts_line_ = text_[end - 1] == '\n';
    kept_from_ = outcome.keeps_text ? match.begin : kNone;
    const Step step = carry_out(outcome, token);
    if (step == Step::Failed || (condition_ == before && opened_at_ == kNone)) return step;

    // A string that a start condition gathers is one token, from its opening quote on.
    const bool closes = opened_at_ != kNone && condition_ == opened_in_;
    if (step == Step::Token && closes && (token.span.empty() || (rule.is_literal && !is_space(text_[match.begin]))))
      token.span.begin = opened_at_;
    if (step == Step::Token || closes) {
      opened_at_ = opened_in_ = kNone;
    } else if (opened_at_ == kNone) {
      opened_at_ = match.begin;
      opened_in_ = before;
    }
    return step;
  }

  Step carry_out(const ActionOutcome& outcome, Token& token) {
    if (!move(outcome.moves)) return fail_to_pop(token.span);
    token.terminal = outcome.terminal;
    switch (outcome.result) {
      case Result::Token: return Step::Token;
      case Result::End: return Step::End;
      case Result::Failure: return fail({token.span, "The scanner reports an error here."});
      case Result::SomeToken:
      case Result::Stray:
        return fail(
            {{token.span.begin,
              token.span.empty() ? token.span.end : static_cast<uint32_t>(character_end(text_, token.span.end - 1))}});
      default: return Step::Dropped;
    }
  }

  const ScannerMachine& machine_;
  bool is_flex_;
  TokenMatcher matcher_;
  MendedText mended_;
  Inquiry* inquiry_;
  StepBudget budget_;
  bool has_entry_code_;
  /// By action, and then by start condition and first byte.
  std::unordered_map<const KnownAction*, std::unordered_map<uint32_t, std::vector<ActionOutcome>>> remembered_;
  std::vector<ActionOutcome> in_hand_;
  uint32_t farthest_ = 0;
  size_t idle_steps_left_ = kMostIdleSteps;

  Phase phase_ = Phase::Starting;
  uint32_t condition_ = 0;
  uint32_t stack_ = 0;
  bool starts_line_ = true;
  /// After `yymore`: where `yytext` starts.
  uint32_t kept_from_ = kNone;
  /// Where dropped text left the start condition `opened_in_`, since the last token.
  uint32_t opened_at_ = kNone;
  uint32_t opened_in_ = kNone;
  std::vector<uint32_t> variables_;
};

}  // namespace

std::string why_first_rule_wins(const ScannerDefinition& definition) {
  return definition.takes_longest ? "the scanner's earlier rule wins a tie"
                                  : "the scanner takes the first rule that matches";
}

TokenStream cut_with_scanner(const Utf8Lexer::Source& source, const ScannerMachine& machine) {
  return Cutter::first_cut<ScannerCutter>(source, machine);
}

}  // namespace earley::inline lexer
