#include "engine/lexer/token_dfa.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "engine/lexer/stray_bytes.h"

namespace earley::inline lexer {

namespace {

/// Past this size the states are forgotten, and built again as they are needed.
constexpr size_t kMaxStoredWords = size_t{4} << 20;
constexpr size_t kWordsPerThread = 5;
constexpr size_t kWordsPerWideStep = 8;
constexpr uint64_t kStepsPerThread = 20;
constexpr uint64_t kStepsPerState = 32;

char32_t take_next(std::string_view& text, const TokenAutomaton& automaton) {
  if (!automaton.reads_bytes) return take_character_or_replacement(text);
  const auto byte = static_cast<unsigned char>(text[0]);
  text.remove_prefix(1);
  return byte;
}

}  // namespace

/// Gathers the threads of one state: it follows each new thread to all the places where it has to read.
class TokenDfa::Closure {
 public:
  /// `character` has just been read.
  Closure(TokenDfa& dfa, char32_t character, StepBudget& budget, size_t depth = 0)
      : dfa_(dfa), nodes_(dfa.automaton_->nodes), character_(character), budget_(budget), depth_(depth) {
    if (depth > kMaxDifferenceDepth) budget.afford(UINT64_MAX);
  }

  void add(Thread first) {
    pending_.assign(1, first);
    while (!pending_.empty() && budget_.spend(kStepsPerThread)) {
      Thread thread = pending_.back();
      pending_.pop_back();
      if (nodes_[thread.node].kind == Node::LazyRepeat) thread.is_lazy = 1;
      if (is_cut_off(thread)) continue;
      if (is_new(thread)) follow(thread);
    }
  }

  /// Adds those of `before` that can read the character.
  void advance(Threads before) {
    const std::span<const uint32_t> words = before.alive();
    budget_.charge(1 + words.size() / kWordsPerThread);
    for (size_t at = 0; at < words.size(); at += kWordsPerThread) {
      Thread thread{words[at], words[at + 1], words[at + 2], words[at + 3], words[at + 4]};
      const TokenNode& node = nodes_[thread.node];
      if (node.kind == Node::Except) {
        advance_difference(thread);
      } else if (character_ == kEnd ? node.kind == Node::EndOfInput
                                    : node.kind == Node::Read && dfa_.tester_.passes(node.value, character_)) {
        thread.node = node.next;
        add(thread);
      }
    }
  }

  bool is_empty() const { return matched_.empty() && alive_.empty(); }

  /// As Threads reads them.
  std::vector<uint32_t> words() const {
    std::vector<uint32_t> words;
    words.reserve(2 + matched_.size() + alive_.size());
    words.insert(words.end(), {first_commands_, static_cast<uint32_t>(matched_.size())});
    words.insert(words.end(), matched_.begin(), matched_.end());
    words.insert(words.end(), alive_.begin(), alive_.end());
    return words;
  }

 private:
  using Node = TokenNode::Kind;

  bool has_matched(uint32_t entry) const { return !matched_.empty() && matched_.back() == entry; }
  bool is_cut_off(const Thread& thread) const { return thread.is_lazy != 0 && has_matched(thread.entry); }

  /// Of two threads that differ only in their commands, the later could never be the one that is taken.
  bool is_new(const Thread& thread) {
    const std::array key{thread.node, thread.stack, thread.entry, thread.is_lazy};
    const uint64_t hash = mix_hash(mix_hash(uint64_t{key[0]} << 32 | key[1], key[2]), key[3]);
    const bool is_added = visited_index_.add(hash, [&](uint32_t id) { return visited_[id] == key; }).is_new;
    if (is_added) visited_.push_back(key);
    return is_added;
  }

  void follow(Thread thread) {
    const TokenNode& node = nodes_[thread.node];
    const std::vector<uint32_t>& routines = dfa_.automaton_->routines;
    const auto go = [&](uint32_t target) {
      thread.node = target;
      pending_.push_back(thread);
    };
    switch (node.kind) {
      case Node::EndOfInput:
        if (character_ == kEnd) return go(node.next);
        [[fallthrough]];
      case Node::Read: return keep(thread);
      case Node::Fork:
      case Node::Repeat: go(node.next); return go(node.value);
      case Node::LazyRepeat: go(node.value); return go(node.next);
      case Node::Call:
        // A call at the end of a called rule needs no return address. So `A ::= x A | x` has few states.
        if (thread.stack == 0 || node.next != kReturnNode)
          thread.stack = dfa_.stacks_.add(std::array{node.next, thread.stack}).id;
        return go(routines[node.value]);
      case Node::Except: {
        std::array sides{inner(), inner()};
        for (uint32_t side = 0; side < 2; ++side) sides[side].add({routines[node.value + side], 0, 0, 0, 0});
        if (keep_difference(thread, sides)) go(node.next);
        break;
      }
      case Node::Command:
        if (thread.stack == 0) thread.commands = with_command(thread.commands, node.value);
        return go(node.next);
      case Node::Guard: return go(node.next);
      case Node::Return:
        if (thread.stack != 0) {
          const std::span<const uint32_t> top = dfa_.stacks_[thread.stack];
          thread.stack = top[1];
          return go(top[0]);
        }
        if (matched_.empty()) first_commands_ = thread.commands;
        if (!has_matched(thread.entry)) matched_.push_back(thread.entry);
        break;
      case Node::Fail: break;
    }
  }

  void keep(const Thread& thread) {
    alive_.insert(alive_.end(), {thread.node, thread.stack, thread.entry, thread.commands, thread.is_lazy});
  }

  // In `A - B`, both sides read along, each with threads of its own. The outer thread waits at the Except with both
  // lists in a frame on its stack. It goes on wherever A has matched and B has not.
  Closure inner() const { return {dfa_, character_, budget_, depth_ + 1}; }

  /// Returns whether the thread also goes on.
  bool keep_difference(Thread thread, const std::array<Closure, 2>& sides) {
    if (!sides[0].alive_.empty()) {
      SequenceSet& stacks = dfa_.stacks_;
      thread.stack =
          stacks.add(std::array{stacks.add(sides[0].words()).id, stacks.add(sides[1].words()).id, thread.stack}).id;
      if (is_new(thread)) keep(thread);
    }
    return !sides[0].matched_.empty() && sides[1].matched_.empty();
  }

  void advance_difference(Thread thread) {
    // Copied, since the stacks grow.
    const auto copy_of = [&](uint32_t id) { return std::vector(dfa_.stacks_[id].begin(), dfa_.stacks_[id].end()); };
    const std::vector<uint32_t> frame = copy_of(thread.stack);
    std::array sides{inner(), inner()};
    for (size_t side = 0; side < 2 && !budget_.exhausted(); ++side) sides[side].advance(Threads(copy_of(frame[side])));
    thread.stack = frame[2];
    if (!keep_difference(thread, sides)) return;
    thread.node = nodes_[thread.node].next;
    add(thread);
  }

  /// A command in a loop counts once, at its last place.
  uint32_t with_command(uint32_t list, uint32_t command) {
    std::vector<uint32_t> commands(dfa_.command_lists_[list].begin(), dfa_.command_lists_[list].end());
    std::erase(commands, command);
    commands.push_back(command);
    return dfa_.command_lists_.add(commands).id;
  }

  TokenDfa& dfa_;
  const std::vector<TokenNode>& nodes_;
  char32_t character_;
  StepBudget& budget_;
  size_t depth_;
  std::vector<Thread> pending_;
  std::vector<uint32_t> alive_;
  std::vector<uint32_t> matched_;
  uint32_t first_commands_ = 0;
  HashIndex visited_index_;
  std::vector<std::array<uint32_t, 4>> visited_;
};

TokenDfa::TokenDfa(const TokenAutomaton& automaton) : automaton_(&automaton), tester_(automaton.sets) {
  stacks_.add({});
  command_lists_.add({});
  forget_states();
}

void TokenDfa::forget_states() {
  states_ = {};
  rows_.clear();
  wide_steps_.clear();
  mode_starts_.assign(automaton_->modes.size(), kNone);
  entry_starts_.assign(automaton_->entries.size(), kNone);
  stored_words_ = 0;
  state_of(std::array<uint32_t, 2>{});
}

TokenDfa::State TokenDfa::start_of(std::span<const EntryId> entries, StepBudget& budget) {
  Closure closure(*this, 0, budget);
  for (const EntryId id : entries) {
    const TokenEntry& entry = automaton_->entries[id];
    closure.add({entry.node, 0, id, 0, entry.takes_first_way ? 1U : 0U});
  }
  return state_of(closure.words());
}

/// The rare turns of `match`: a step that is new or is not in the row, the end of the text, and the end of the match.
/// Returns whether the match goes on.
bool TokenDfa::go_on_slowly(State& state, std::string_view text, uint32_t& offset, TokenMatch& best,
                            StepBudget& budget) {
  if (stored_words_ > kMaxStoredWords) {
    const std::vector<uint32_t> words(states_[state / kRowSize].begin(), states_[state / kRowSize].end());
    forget_states();
    state = state_of(words);
  }
  std::string_view rest = text.substr(offset);
  const bool is_at_end = rest.empty();
  state = step(state, is_at_end ? kEnd : take_next(rest, *automaton_), budget);
  if (is_at_end && has_match(state)) best = {rows_[state + kMatchedEntry], offset, rows_[state + kMatchedCommands]};
  if (!is_at_end && state != kDead) {
    offset = static_cast<uint32_t>(text.size() - rest.size());
    return true;
  }
  if (best.entry == kNone) best.end = offset;
  if (offset - best.end > kFreeLookAhead) budget.spend((offset - best.end) / kBytesBackedUpPerStep);
  return false;
}

std::vector<TokenMatch> TokenDfa::all_matches(State state, std::string_view text, uint32_t offset, StepBudget& budget) {
  std::map<uint32_t, uint32_t> ends;
  std::string_view rest = text.substr(offset);
  for (bool has_ended = false; state != kDead && budget.spend(1 + matched(state).size());) {
    for (const uint32_t entry : matched(state)) ends[entry] = static_cast<uint32_t>(text.size() - rest.size());
    if (std::exchange(has_ended, rest.empty())) break;
    state = step(state, has_ended ? kEnd : take_next(rest, *automaton_), budget);
  }
  std::vector<TokenMatch> matches;
  matches.reserve(ends.size());
  for (const auto& [entry, end] : ends) matches.push_back({entry, end});
  return matches;
}

TokenDfa::State TokenDfa::step(State state, char32_t character, StepBudget& budget) {
  const uint32_t column = character == kEnd ? kAfterEnd : std::min<uint32_t>(character, kAsciiCount);
  if (rows_[state + column] != kNone) return rows_[state + column];
  const uint64_t key = uint64_t{state} << 32 | character;
  if (const auto known = column == kAsciiCount ? wide_steps_.find(key) : wide_steps_.end();
      known != wide_steps_.end()) {
    return known->second;
  }
  Closure closure(*this, character, budget);
  closure.advance(Threads(states_[state / kRowSize]));
  if (!budget.spend(closure.is_empty() ? 1 : kStepsPerState)) return kDead;
  const State next = closure.is_empty() ? kDead : state_of(closure.words());
  if (column != kAsciiCount) return rows_[state + column] = next;
  stored_words_ += kWordsPerWideStep;
  return wide_steps_[key] = next;
}

TokenDfa::State TokenDfa::state_of(std::span<const uint32_t> words) {
  const SequenceSet::Added added = states_.add(words);
  if (added.is_new) {
    const std::span<const uint32_t> matches = Threads(words).matched();
    rows_.insert(rows_.end(), kMatchedEntry, kNone);
    rows_.insert(rows_.end(), {matches.empty() ? uint32_t{kNone} : matches[0], words[0]});
    stored_words_ += kRowSize + words.size();
  }
  return added.id * kRowSize;
}

}  // namespace earley::inline lexer
