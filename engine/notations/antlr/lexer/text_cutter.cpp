#include "engine/notations/antlr/lexer/text_cutter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/lexer/cutter.h"
#include "engine/lexer/inquiry.h"
#include "engine/notations/antlr/lexer/dead_tokens.h"
#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

/// Tokens that match nothing may change the mode, but this many in a row, beyond the modes that they pop, are a loop.
constexpr size_t kMaxEmptyMatches = 1000;

class TextCutter final : public Cutter {
 public:
  TextCutter(const Utf8Lexer::Source& source, const LexerParts& parts)
      : Cutter(source, parts.stand_ins, parts.indentation),
        parts_(parts),
        automaton_(parts.machine.automaton()),
        wording_(parts.wording),
        matcher_(parts.machine, source.stop),
        inquiry_(source.inquiry),
        has_code_(parts.code.is_in_tokens()) {
    if (const TokenMachine* strict = parts.code.without_predicates()) strict_matcher_.emplace(*strict, source.stop);
    if (parts.code.everywhere()) pass_unfollowed(*parts.code.everywhere(), 0);
  }

  Step cut(Token& token) override {
    // An empty text is still asked for a token, since one may match its end.
    if (std::exchange(has_begun_, true) && offset_ >= text_.size()) return Step::End;
    token.span = {offset_, offset_};
    is_hidden_ = false;
    Outcome outcome = Outcome::More;
    while (outcome == Outcome::More) {
      TokenMatch match = matcher_.match_in_mode(mode_, text_, offset_);
      const TokenMatcher* owner = has_code_ ? &heed_predicates(match) : &matcher_;
      const bool is_kept = inquiry_ != nullptr && answer_inquiry(match);
      if (!matcher_.has_steps_left() || !owner->has_steps_left()) return fail(matcher_.limit_at(offset_));
      if (has_tag_patterns() && parts_.has_tags[mode_] && token.span.empty()) {
        const bool has_match = match.entry != kNone;
        if (const auto step =
                cut_by_tags(token, has_match ? match.end : offset_, has_match && automaton_.literal_of(match.entry)))
          return *step;
      }
      // ANTLR drops the text of a `more` that the end of the input cuts short.
      if (match.entry == kNone) return offset_ < text_.size() ? fail_unmatched(match.end) : Step::End;
      if (!makes_progress(match)) return fail_looping(match.entry);
      token.terminal = automaton_.entries[match.entry].terminal;
      token.span.end = offset_ = match.end;
      outcome = match.commands == 0 ? Outcome::Emit : run_commands(owner->commands(match), token, is_kept);
      if (has_code_ && outcome != Outcome::Underflow) heed_action(match.entry, token, outcome);
      if (outcome == Outcome::Underflow)
        return fail({token.span, fmt::format("{} pops a mode, but none was pushed.", wording_.name_of(match.entry))});
    }
    if (outcome == Outcome::Skip) return Step::Dropped;
    return token.terminal == kEndOfInput ? Step::End : is_hidden_ ? Step::Dropped : Step::Token;
  }

 private:
  enum class Outcome : uint8_t { Emit, Skip, More, Underflow };

  void save(std::vector<uint32_t>& words) const override {
    words.insert(words.end(), {mode_, modes_below_, has_begun_ ? 1U : 0U});
  }

  void restore(std::span<const uint32_t> words) override {
    mode_ = words[0];
    modes_below_ = words[1];
    has_begun_ = words[2] != 0;
    empty_matches_left_ = kMaxEmptyMatches;
  }

  /// Indentation stands in for the code on line ends, blanks and brackets.
  bool is_for_indentation(Span match) const { return parts_.indentation.exist() && is_layout(match.in(text_)); }

  /// `match` takes every predicate to hold. The other outcomes are the matches that rank between it and the one that
  /// needs no predicate. Returns the matcher that knows the commands of the one that is taken.
  const TokenMatcher& heed_predicates(TokenMatch& match) {
    const CodeInPlay* const predicate = parts_.code.predicate_of(match.entry);
    if (predicate == nullptr || inquiry_ != nullptr || is_for_indentation({offset_, match.end})) return matcher_;
    const TokenMatch sure = strict_matcher_->match_in_mode(mode_, text_, offset_);
    if (!strict_matcher_->has_steps_left()) return *strict_matcher_;
    if (sure.entry == match.entry && sure.end == match.end &&
        std::ranges::equal(strict_matcher_->commands(sure), matcher_.commands(match)))
      return matcher_;
    pass_unfollowed(*predicate, offset_);
    if (!takes_detour(*predicate, offset_)) return matcher_;
    const auto rank = [](const TokenMatch& each) {
      return std::pair(each.entry == kNone ? 1 : -int64_t{each.end}, each.entry);
    };
    std::vector<TokenMatch> others = matcher_.all_matches_in_mode(mode_, text_, offset_);
    std::ranges::sort(others, {}, rank);
    for (const TokenMatch& other : others) {
      if (other.entry == match.entry || rank(other) >= rank(sure) || takes_detour(*predicate, offset_)) continue;
      match = matcher_.match_alone(other.entry, text_, offset_);
      return matcher_;
    }
    match = sure;
    return *strict_matcher_;
  }

  void heed_action(EntryId entry, Token& token, Outcome& outcome) {
    const TokenCode::Action* const action = parts_.code.action_of(entry);
    if (action == nullptr || is_for_indentation(token.span)) return;
    pass_unfollowed(action->code, token.span.begin);
    for (const TokenAutomaton::Command& command : action->possible) {
      const bool is_possible = command.kind != LexerCommand::Kind::PopMode || modes_below_ != 0;
      if (is_possible && takes_detour(action->code, token.span.begin)) run(command, token, outcome);
    }
  }

  /// Returns whether the match is to reach the parser whatever its commands say.
  bool answer_inquiry(TokenMatch& match) {
    if (offset_ == inquiry_->overruled_at) {
      const EntryId winner = match.entry;
      match = matcher_.match_alone(inquiry_->overruling, text_, offset_);
      return match.entry == winner;
    }
    LexerChoice* const choice = inquiry_->record(match.entry, {offset_, match.end});
    if (choice == nullptr) return false;
    for (uint32_t mode = 0; mode < automaton_.modes.size(); ++mode) {
      if (!is_real_mode(automaton_.modes[mode])) continue;
      for (const TokenMatch& other : matcher_.all_matches_in_mode(mode, text_, offset_)) {
        if (other.entry != match.entry && other.end > offset_)
          choice->losers.push_back({other.entry, other.end, why_lost(other, match)});
      }
    }
    for (const uint32_t command : matcher_.commands(match)) {
      if (auto fate = fate_by(automaton_.commands[command], wording_.grammar)) choice->fate = std::move(fate);
    }
    return false;
  }

  std::string why_lost(const TokenMatch& loser, const TokenMatch& winner) const {
    const uint32_t mode = automaton_.entries[loser.entry].mode;
    if (mode != mode_) {
      return fmt::format("{} belongs to the mode `{}`, and the lexer is in `{}` here", wording_.name_of(loser.entry),
                         automaton_.modes[mode].name, automaton_.modes[mode_].name);
    }
    return loser.end < winner.end ? "the longest match wins" : why_first(wording_, winner.entry);
  }

  bool makes_progress(const TokenMatch& match) {
    if (match.end > offset_) {
      empty_matches_left_ = kMaxEmptyMatches + mode_depth_;
      return true;
    }
    return empty_matches_left_-- > 0;
  }

  Outcome run_commands(std::span<const uint32_t> commands, Token& token, bool is_kept) {
    Outcome outcome = Outcome::Emit;
    for (const uint32_t number : commands) {
      const TokenAutomaton::Command& command = automaton_.commands[number];
      if (outcome != Outcome::Underflow && !(is_kept && fate_by(command, wording_.grammar)))
        run(command, token, outcome);
    }
    return outcome;
  }

  void run(const TokenAutomaton::Command& command, Token& token, Outcome& outcome) {
    switch (command.kind) {
      case LexerCommand::Kind::Skip: outcome = Outcome::Skip; break;
      case LexerCommand::Kind::More: outcome = Outcome::More; break;
      case LexerCommand::Kind::Hide: is_hidden_ = true; break;
      case LexerCommand::Kind::SetType:
        outcome = Outcome::Emit;
        token.terminal = command.argument;
        break;
      case LexerCommand::Kind::PushMode:
        modes_below_ = stacks_.pushed(modes_below_, mode_);
        mode_depth_ = stacks_.depth(modes_below_);
        [[fallthrough]];
      case LexerCommand::Kind::SetMode: mode_ = command.argument; break;
      case LexerCommand::Kind::PopMode:
        if (modes_below_ == 0) outcome = Outcome::Underflow;
        mode_ = stacks_.top(modes_below_);
        modes_below_ = stacks_.popped(modes_below_);
        break;
    }
  }

  /// The error covers what the candidates read, as in ANTLR's message.
  Step fail_unmatched(uint32_t reached) {
    return fail({{offset_, static_cast<uint32_t>(character_end(text_, reached))}});
  }

  Step fail_looping(EntryId entry) {
    return fail({{offset_, static_cast<uint32_t>(character_end(text_, offset_))},
                 fmt::format("Only {} matches here, and it matches no text.", wording_.name_of(entry))});
  }

  const LexerParts& parts_;
  const TokenAutomaton& automaton_;
  const TokenWording& wording_;
  TokenMatcher matcher_;
  std::optional<TokenMatcher> strict_matcher_;
  Inquiry* inquiry_;
  bool has_code_;
  bool has_begun_ = false;
  uint32_t mode_ = 0;
  uint32_t modes_below_ = 0;
  /// After the last push.
  uint32_t mode_depth_ = 0;
  bool is_hidden_ = false;
  size_t empty_matches_left_ = kMaxEmptyMatches;
};

}  // namespace

TokenStream cut_text(const Utf8Lexer::Source& source, const LexerParts& parts) {
  return Cutter::first_cut<TextCutter>(source, parts);
}

}  // namespace earley::antlr
