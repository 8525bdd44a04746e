#include "engine/lexer/token_matcher.h"

#include <fmt/format.h>

#include <utility>

#include "engine/lexer/utf8_lexer.h"

namespace earley::inline lexer {

TokenMatcher::TokenMatcher(const TokenMachine& machine, std::stop_token stop)
    : machine_(machine), budget_(kMaxLexerSteps, std::move(stop)) {
  {
    const std::lock_guard lock(machine.mutex_);
    if (!machine.idle_dfas_.empty()) {
      dfa_ = std::move(machine.idle_dfas_.back());
      machine.idle_dfas_.pop_back();
    }
  }
  if (!dfa_) dfa_ = std::make_unique<TokenDfa>(machine.automaton_);
}

TokenMatcher::~TokenMatcher() {
  if (budget_.exhausted()) return;
  const std::lock_guard lock(machine_.mutex_);
  machine_.idle_dfas_.push_back(std::move(dfa_));
}

uint32_t TokenMatcher::work_out_end(EntryId id, std::string_view text, uint32_t offset) {
  const TokenEntry& entry = machine_.automaton_.entries[id];
  if ((entry.pattern == kNone || entry.is_exact) && budget_.left() > 0) {
    const TokenMatch match = match_alone(id, text, offset);
    if (match.entry == kNone && match.end - offset > TokenDfa::kFreeLookAhead) {
      budget_.charge((match.end - offset) / TokenDfa::kBytesBackedUpPerStep);
    }
    if (budget_.left() > 0) return match.entry == kNone ? kNone : match.end;
    dfa_->forget_states();
  }
  has_given_up_ |= entry.pattern == kNone;
  if (entry.pattern == kNone) return kNone;
  if (!regexes_) regexes_.emplace();
  return regexes_->match(machine_.automaton_.patterns[entry.pattern].regex, text, offset);
}

bool TokenMatcher::matches_whole(EntryId id, std::string_view text) {
  const uint32_t end = end_of(id, text);
  const TokenEntry& entry = machine_.automaton_.entries[id];
  const bool ran_on_regex = entry.pattern != kNone && (!entry.is_exact || budget_.left() == 0);
  return end == text.size() ||
         (ran_on_regex && regexes_->matches_whole(machine_.automaton_.patterns[entry.pattern].regex, text));
}

LexError TokenMatcher::limit_at(uint32_t offset) const {
  if (regexes_ && regexes_->over_limit()) return regex_limit_at(offset);
  return {{offset, offset}, fmt::format("The lexer gave up after {} steps.", kMaxLexerSteps), true};
}

}  // namespace earley::inline lexer
