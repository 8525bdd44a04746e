#include "engine/notations/bnf/lexer/token_automaton.h"

#include <algorithm>

#include "engine/lexer/pattern.h"
#include "engine/text/characters.h"

namespace earley::bnf {

TokenAutomaton::TokenAutomaton(const Syntax& syntax) : syntax_(&syntax) {
  for (RuleId id = 0; id < syntax.rules.size(); ++id) rule_named_.emplace(syntax.rules[id].name, id);
  intern({Operator::Nothing});
  intern({Operator::Empty});
}

TokenAutomaton::State TokenAutomaton::add(const Expression& expression) {
  const State state = translate(expression);
  while (!untranslated_.empty()) {
    const RuleId rule = untranslated_.back();
    untranslated_.pop_back();
    const State body = rule_body(syntax_->rules[rule]);
    bodies_[rule] = body;
  }
  return state;
}

TokenAutomaton::State TokenAutomaton::intern(Node node) {
  const auto [entry, is_new] = state_of_.try_emplace(node, nodes_.size());
  if (is_new) {
    nodes_.push_back(node);
    accepts_.push_back(-1);
    row_of_.push_back(kNone);
    over_limit_ |= nodes_.size() > kMaxTokenStates;
  }
  return entry->second;
}

TokenAutomaton::State TokenAutomaton::then(State first, State second) {
  if (first == kNothing || second == kNothing) return kNothing;
  return first == kEmpty ? second : second == kEmpty ? first : intern({Operator::Then, first, second});
}

std::vector<TokenAutomaton::State> TokenAutomaton::choices_of(State state) const {
  std::vector<State> choices;
  for (; nodes_[state].op == Operator::Either; state = nodes_[state].second) choices.push_back(nodes_[state].first);
  choices.push_back(state);
  return choices;
}

// Flat, sorted and without repeats, which is what keeps the number of states finite.
TokenAutomaton::State TokenAutomaton::either(const std::vector<State>& choices) {
  std::vector<State> flat;
  for (const State choice : choices) std::ranges::copy(choices_of(choice), std::back_inserter(flat));
  std::ranges::sort(flat);
  flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
  State all = kNothing;
  for (const State choice : flat) all = all == kNothing ? choice : intern({Operator::Either, choice, all});
  return all;
}

TokenAutomaton::State TokenAutomaton::repeat(State body, uint32_t least, uint32_t most) {
  return most == 0 ? kEmpty : intern({Operator::Repeat, body, least, most});
}

TokenAutomaton::State TokenAutomaton::sequence(std::span<const Expression> items) {
  State rest = kEmpty;
  for (size_t index = items.size(); index-- > 0;) rest = then(translate(items[index]), rest);
  return rest;
}

TokenAutomaton::State TokenAutomaton::literal(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) characters += take_character(text);
  State rest = kEmpty;
  for (size_t index = characters.size(); index-- > 0;)
    rest = then(intern({Operator::Character, characters[index]}), rest);
  return rest;
}

TokenAutomaton::State TokenAutomaton::translate(const Expression& expression) {
  const std::vector<Expression>& children = expression.children;
  switch (expression.kind) {
    case Expression::Kind::Literal: return literal(expression.text);
    case Expression::Kind::Regex: return translate(read_pattern(expression.text, expression.flags).shape);
    case Expression::Kind::Repeat: return repeat(translate(children[0]), expression.least, expression.most);
    case Expression::Kind::Difference:
      return intern({Operator::Except, translate(children[0]), translate(children[1])});
    case Expression::Kind::CharacterSet:
      sets_.push_back(std::make_shared<const Regex>(expression.text));
      return intern({Operator::Set, static_cast<uint32_t>(sets_.size() - 1)});
    case Expression::Kind::Choice: {
      std::vector<State> choices;
      choices.reserve(children.size());
      for (const Expression& child : children) choices.push_back(translate(child));
      return either(choices);
    }
    case Expression::Kind::Name: {
      const auto rule = rule_named_.find(expression.text);
      if (rule == rule_named_.end()) return literal(expression.text);
      if (bodies_.try_emplace(rule->second).second) untranslated_.push_back(rule->second);
      return intern({Operator::Rule, rule->second});
    }
    default: return sequence(children);
  }
}

// A derivative of `A ::= A x | y` would never end, so it is read as `y x*`.
TokenAutomaton::State TokenAutomaton::rule_body(const Rule& rule) {
  std::vector<State> heads;
  std::vector<State> tails;
  for (const Alternative& alternative : rule.alternatives) {
    const std::span<const Expression> items = alternative.items;
    const bool is_left_recursive =
        !items.empty() && items[0].kind == Expression::Kind::Name && items[0].text == rule.name;
    (is_left_recursive ? tails : heads).push_back(sequence(items.subspan(is_left_recursive ? 1 : 0)));
  }
  const State tail = tails.empty() ? kEmpty : repeat(either(tails), 0, kUnbounded);
  return then(either(heads), tail);
}

bool TokenAutomaton::descend() {
  over_limit_ |= depth_ >= kMaxTokenDepth;
  depth_ += over_limit_ ? 0 : 1;
  return !over_limit_;
}

bool TokenAutomaton::accepts(State state) {
  if (accepts_[state] >= 0 || !descend()) return accepts_[state] > 0;
  const Node node = nodes_[state];
  bool result = node.op == Operator::Empty;
  if (node.op == Operator::Rule) result = accepts(bodies_[node.first]);
  if (node.op == Operator::Then) result = accepts(node.first) && accepts(node.second);
  if (node.op == Operator::Either)
    result = std::ranges::any_of(choices_of(state), [&](State way) { return accepts(way); });
  if (node.op == Operator::Except) result = accepts(node.first) && !accepts(node.second);
  if (node.op == Operator::Repeat) result = node.second == 0 || accepts(node.first);
  --depth_;
  accepts_[state] = result ? 1 : 0;
  return result;
}

TokenAutomaton::State TokenAutomaton::step(State state, char32_t character, RegexMatcher& matcher) {
  const uint64_t key = uint64_t{state} << 32 | character;
  if (const auto known = steps_.find(key); known != steps_.end()) return known->second;
  if (!descend()) return kNothing;
  const State next = derive(nodes_[state], character, matcher);
  --depth_;
  over_limit_ |= steps_.size() > 20 * kMaxTokenStates;
  return steps_[key] = next;
}

TokenAutomaton::State TokenAutomaton::derive(Node node, char32_t character, RegexMatcher& matcher) {
  const auto after = [&](State state) { return step(state, character, matcher); };
  switch (node.op) {
    case Operator::Character: return node.first == character ? kEmpty : kNothing;
    case Operator::Set: return matcher.match(*sets_[node.first], to_utf8(character)) != kNone ? kEmpty : kNothing;
    case Operator::Rule: return after(bodies_[node.first]);
    case Operator::Then:
      return either({then(after(node.first), node.second), accepts(node.first) ? after(node.second) : kNothing});
    case Operator::Either: {
      std::vector<State> choices = choices_of(node.second);
      choices.push_back(node.first);
      std::ranges::transform(choices, choices.begin(), after);
      return either(choices);
    }
    case Operator::Except: {
      const State kept = after(node.first);
      const State excluded = after(node.second);
      return kept == kNothing || excluded == kNothing ? kept : intern({Operator::Except, kept, excluded});
    }
    case Operator::Repeat: {
      const State rest =
          repeat(node.first, std::max(node.second, 1U) - 1, node.most == kUnbounded ? kUnbounded : node.most - 1);
      return then(after(node.first), rest);
    }
    default: return kNothing;
  }
}

TokenAutomaton::Match TokenAutomaton::longest_match(State start, std::string_view text, uint32_t offset,
                                                    RegexMatcher& matcher) {
  constexpr uint32_t kAscii = 128;
  uint32_t end = offset;
  std::string_view rest = text.substr(offset);
  for (State state = start; state != kNothing && !rest.empty() && !over_limit_;) {
    if (is_ascii(rest[0])) {
      if (row_of_[state] == kNone) {
        row_of_[state] = static_cast<uint32_t>(ascii_steps_.size());
        ascii_steps_.resize(ascii_steps_.size() + kAscii, kNone);
      }
      State& next = ascii_steps_[row_of_[state] + rest[0]];
      if (next == kNone) next = step(state, rest[0], matcher);
      state = next;
      rest.remove_prefix(1);
    } else {
      state = step(state, take_character(rest), matcher);
    }
    if (accepts_[state] != 0 && accepts(state)) end = static_cast<uint32_t>(text.size() - rest.size());
  }
  return {end, static_cast<uint32_t>(text.size() - rest.size() - end)};
}

AutomatonPool::Loan AutomatonPool::borrow(const TokenAutomaton& original) const {
  const std::lock_guard lock(mutex_);
  if (idle_.empty()) return {new TokenAutomaton(original), {this}};
  Loan loan(idle_.back().release(), {this});
  idle_.pop_back();
  return loan;
}

void AutomatonPool::GiveBack::operator()(TokenAutomaton* automaton) const {
  std::unique_ptr<TokenAutomaton> owned(automaton);
  // A large one would count against the next text's limit.
  if (owned->over_limit() || owned->size() > kMaxTokenStates / 4) return;
  const std::lock_guard lock(pool->mutex_);
  pool->idle_.push_back(std::move(owned));
}

}  // namespace earley::bnf
