#include "engine/notations/antlr/lexer/token_dfa.h"

#include <array>
#include <tuple>
#include <utility>

#include "engine/text/characters.h"

namespace earley::antlr {
namespace {

/// Past this size the states are forgotten, and built again as they are needed.
constexpr size_t kMaxStoredWords = size_t{4} << 20;
constexpr size_t kWordsPerThread = 5;
constexpr uint64_t kStepsPerThread = 20;
/// Reading this far past a token is free.
constexpr uint32_t kFreeLookAhead = 64;

}  // namespace

TokenDfa::TokenDfa(const TokenNetwork& network) : network_(&network), tester_(network.tests) {
  stacks_.add({});
  command_lists_.add({});
  forget_states();
}

void TokenDfa::forget_states() {
  states_ = {};
  rows_.clear();
  wide_steps_.clear();
  starts_.assign(network_->modes.size(), kNone);
  stored_words_ = 0;
  begin_state();
  finish_state();
}

TokenMatch TokenDfa::match(std::string_view text, uint32_t offset, uint32_t mode, StepBudget& budget) {
  TokenMatch best;
  State state = starts_[mode] != kNone ? starts_[mode] : start_of(mode, budget);
  const uint32_t* rows = rows_.data();
  uint32_t next_offset = offset;
  for (bool passed_end = false; state != kDead;) {
    offset = next_offset;
    if (rows[state + kAcceptedTerminal] != kNone)
      best = {rows[state + kAcceptedTerminal], offset, rows[state + kAcceptedCommands]};
    if (offset < text.size() && is_ascii(text[offset]) && rows[state + text[offset]] != kNone) {
      state = rows[state + text[next_offset++]];
      continue;
    }
    std::string_view rest = text.substr(offset);
    if (rest.empty() && std::exchange(passed_end, true)) break;
    const char32_t character = rest.empty() ? kEnd : take_character(rest);
    next_offset = static_cast<uint32_t>(text.size() - rest.size());
    state = slow_step(state, character, budget);
    rows = rows_.data();
  }
  if (best.terminal == kNone) best.end = offset;
  if (offset - best.end > kFreeLookAhead) budget.spend((offset - best.end) / 4);
  return best;
}

TokenDfa::State TokenDfa::start_of(uint32_t mode, StepBudget& budget) {
  begin_state();
  for (const TokenNetwork::Entry& entry : network_->modes[mode])
    add_closure({entry.node, 0, entry.terminal, 0, 0}, 0, budget);
  return starts_[mode] = finish_state();
}

TokenDfa::State TokenDfa::slow_step(State state, char32_t character, StepBudget& budget) {
  const uint64_t key = uint64_t{state} << 32 | character;
  if (const auto known = wide_steps_.find(key); known != wide_steps_.end()) return known->second;

  begin_state();
  const std::span<const uint32_t> words = states_[state / kRowSize];
  for (size_t at = 2; at < words.size(); at += kWordsPerThread) {
    Thread thread{words[at], words[at + 1], words[at + 2], words[at + 3], words[at + 4]};
    const NetworkNode& node = network_->nodes[thread.node];
    const bool wants_end = node.kind == NetworkNode::Kind::EndOfInput;
    if (wants_end != (character == kEnd) || (!wants_end && !tester_.passes(node.value, character))) continue;
    thread.node = node.next;
    add_closure(thread, character, budget);
  }
  if (!budget.spend(kRowSize / 4 + words.size() / kWordsPerThread)) return kDead;

  if (stored_words_ > kMaxStoredWords) {
    std::vector<uint32_t> built = std::move(building_);
    forget_states();
    building_ = std::move(built);
    return finish_state();
  }
  const State next = finish_state();
  if (character < kAsciiCount) return rows_[state + character] = next;
  stored_words_ += 8;
  return wide_steps_[key] = next;
}

void TokenDfa::begin_state() {
  building_ = {kNone, 0};
  visited_ = {};
  finished_ = kNone;
}

void TokenDfa::add_closure(Thread first, char32_t character, StepBudget& budget) {
  pending_.assign(1, first);
  while (!pending_.empty() && budget.spend(kStepsPerThread)) {
    Thread thread = pending_.back();
    pending_.pop_back();
    if (network_->nodes[thread.node].kind == NetworkNode::Kind::LazyFork) thread.is_lazy = 1;
    if (thread.is_lazy != 0 && thread.terminal == finished_) continue;
    // Of two threads that differ only in their commands, the later could never be the one that is taken.
    if (visited_.add(std::array{thread.node, thread.stack, thread.terminal, thread.is_lazy}).is_new)
      follow(thread, character);
  }
}

void TokenDfa::follow(Thread thread, char32_t character) {
  using Node = NetworkNode::Kind;
  const NetworkNode& node = network_->nodes[thread.node];
  const auto go = [&](uint32_t target) {
    thread.node = target;
    pending_.push_back(thread);
  };
  switch (node.kind) {
    case Node::EndOfInput:
      if (character == kEnd) return go(node.next);
      [[fallthrough]];
    case Node::Read:
      building_.insert(building_.end(), {thread.node, thread.stack, thread.terminal, thread.commands, thread.is_lazy});
      break;
    case Node::Fork:
    case Node::LazyFork: go(node.next); return go(node.value);
    case Node::Call: thread.stack = stacks_.add(std::array{node.next, thread.stack}).id; return go(node.value);
    case Node::Command:
      if (thread.stack == 0) thread.commands = with_command(thread.commands, node.value);
      return go(node.next);
    case Node::Return:
      if (thread.stack != 0) {
        const std::span<const uint32_t> top = stacks_[thread.stack];
        thread.stack = top[1];
        return go(top[0]);
      }
      finished_ = thread.terminal;
      if (building_[0] == kNone) std::tie(building_[0], building_[1]) = std::pair(thread.terminal, thread.commands);
      break;
    case Node::Fail: break;
  }
}

/// A command in a loop counts once, at its last place.
uint32_t TokenDfa::with_command(uint32_t list, uint32_t command) {
  std::vector<uint32_t> commands(command_lists_[list].begin(), command_lists_[list].end());
  std::erase(commands, command);
  commands.push_back(command);
  return command_lists_.add(commands).id;
}

TokenDfa::State TokenDfa::finish_state() {
  const SequenceSet::Added added = states_.add(building_);
  if (added.is_new) {
    rows_.insert(rows_.end(), kAsciiCount, kNone);
    rows_.insert(rows_.end(), {building_[0], building_[1]});
    stored_words_ += kRowSize + building_.size();
  }
  return added.id * kRowSize;
}

}  // namespace earley::antlr
