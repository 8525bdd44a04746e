#include "engine/lexer/automaton_builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/base/graph.h"
#include "engine/lexer/left_recursion.h"
#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::inline lexer {

namespace {

/// Counted repeats are written out only while the automaton has fewer nodes than this.
constexpr size_t kMostWrittenOutNodes = 2'000'000;
constexpr size_t kDeepestSet = 3 * kMaxNesting;

/// In a pattern's shape, and in Lark's literals.
bool has_case_flag(const Expression& expression) { return expression.flags.find('i') != std::string::npos; }

}  // namespace

AutomatonBuilder::AutomatonBuilder(const Syntax& syntax, const Grammar& grammar, Dialect dialect,
                                   std::vector<Diagnostic>& diagnostics)
    : syntax_(syntax),
      grammar_(grammar),
      dialect_(dialect),
      diagnostics_(diagnostics),
      automaton_{
          .contest = dialect.contest, .reads_bytes = dialect.reads_bytes, .nodes = {{Node::Return}, {Node::Fail}}},
      terminal_of_rule_(syntax.rules.size(), kNone),
      routine_of_rule_(syntax.rules.size(), kNone) {
  for (const SymbolId terminal : grammar.terminals()) {
    if (grammar.symbol(terminal).rule != kNone) terminal_of_rule_[grammar.symbol(terminal).rule] = terminal;
  }
  mode_number("DEFAULT_MODE");
}

uint32_t AutomatonBuilder::mode_number(std::string_view name) {
  const auto [found, is_new] = mode_numbers_.try_emplace(name, automaton_.modes.size());
  if (is_new) automaton_.modes.push_back({name});
  return found->second;
}

EntryId AutomatonBuilder::add_literal(TokenEntry entry, std::string_view text, bool ignores_case) {
  ignore_case_ = ignores_case;
  return add_entry(entry, add_text(text, false, kReturnNode));
}

EntryId AutomatonBuilder::add_pattern(TokenEntry entry, const Pattern& pattern, Regex regex) {
  // Which way comes first is known only for a regular pattern, so any other takes them all.
  entry.takes_first_way &= pattern.is_regular;
  ignore_case_ = false;
  heeds_laziness_ = entry.takes_first_way;
  const uint32_t node = regex.error().empty() && pattern.error.empty() ? add(pattern.shape, kReturnNode) : kFailNode;
  entry.pattern = static_cast<uint32_t>(automaton_.patterns.size());
  automaton_.patterns.push_back({pattern.pcre, std::move(regex)});
  return add_entry(entry, pattern.is_regular ? node : add_node({Node::Guard, kNone, node}));
}

EntryId AutomatonBuilder::add_expression(TokenEntry entry, const Expression& expression) {
  ignore_case_ = syntax_.conventions.ignore_case;
  heeds_laziness_ = dialect_.has_lazy_loops;
  return add_entry(entry, add(expression, kReturnNode));
}

EntryId AutomatonBuilder::add_rule(TokenEntry entry, RuleId rule) {
  return add_entry(entry, start_of(routine_of(rule)));
}

EntryId AutomatonBuilder::add_entry(TokenEntry entry, uint32_t node) {
  const auto id = static_cast<uint32_t>(automaton_.entries.size());
  entry.node = node;
  automaton_.entries.push_back(entry);
  automaton_.modes[entry.mode].entries.emplace_back(id);
  return id;
}

TokenAutomaton AutomatonBuilder::build(std::vector<RuleId>& left_recursive) && {
  for (uint32_t routine = 0; routine < automaton_.routines.size(); ++routine) start_of(routine);
  for (const uint32_t routine : cut_left_recursion(automaton_)) left_recursive.push_back(rule_of_routine_[routine]);
  std::ranges::sort(left_recursive);
  left_recursive.erase(std::unique(left_recursive.begin(), left_recursive.end()), left_recursive.end());
  mark_inexact_entries();
  return std::move(automaton_);
}

void AutomatonBuilder::mark_inexact_entries() {
  const std::vector<TokenNode>& nodes = automaton_.nodes;
  if (std::ranges::count(nodes, Node::Guard, &TokenNode::kind) == 0) return;
  std::vector<uint32_t> guards;
  std::vector<Graph::Edge> backwards;
  for (uint32_t at = 0; at < nodes.size(); ++at) {
    if (nodes[at].kind == Node::Guard) guards.push_back(at);
    automaton_.for_each_successor(nodes[at], [&](uint32_t next) { backwards.emplace_back(next, at); });
  }
  const std::vector<bool> reaches_guard = reachable_from(Graph(nodes.size(), backwards), guards);
  for (TokenEntry& entry : automaton_.entries) {
    entry.is_exact = !reaches_guard[entry.node];
    entry.takes_first_way &= entry.is_exact;
  }
}

/// Its nodes are built later, so that a long chain of calls needs no deep recursion.
uint32_t AutomatonBuilder::routine_of(RuleId rule) {
  if (routine_of_rule_[rule] == kNone) routine_of_rule_[rule] = add_routine(kNone, rule);
  return routine_of_rule_[rule];
}

uint32_t AutomatonBuilder::add_routine(uint32_t start, RuleId rule) {
  automaton_.routines.push_back(start);
  rule_of_routine_.push_back(rule);
  return static_cast<uint32_t>(automaton_.routines.size() - 1);
}

uint32_t AutomatonBuilder::start_of(uint32_t routine) {
  if (automaton_.routines[routine] == kNone) {
    rule_ = rule_of_routine_[routine];
    const uint32_t start = add_body(syntax_.rules[rule_]);
    automaton_.routines[routine] = start;
    commands_ = {};
  }
  return automaton_.routines[routine];
}

uint32_t AutomatonBuilder::add_body(const Rule& rule) {
  ignore_case_ = ignores_case(rule);
  heeds_laziness_ = dialect_.has_lazy_loops;
  // `A ::= A x | y` is read as `y x*`.
  const auto starts_with_itself = [&](const Alternative& alternative) {
    const std::vector<Expression>& items = alternative.items;
    return dialect_.is_lenient && !items.empty() && items[0].kind == Kind::Name && items[0].text == rule.name;
  };
  const uint32_t end = std::ranges::any_of(rule.alternatives, starts_with_itself) ? add_node({}) : kReturnNode;
  std::vector<uint32_t> ways;
  std::vector<uint32_t> tails;
  for (const Alternative& alternative : rule.alternatives) {
    // What is left of a damaged alternative may match nothing at all, and would then stop the lexer everywhere.
    if (rule.damaged && !dialect_.is_lenient && &alternative == &rule.alternatives.back()) {
      ways.push_back(add_failure());
      break;
    }
    commands_ = alternative.commands;
    const bool is_tail = starts_with_itself(alternative);
    const uint32_t way = add_sequence(std::span(alternative.items).subspan(is_tail ? 1 : 0), {0, kNone}, end);
    (is_tail ? tails : ways).push_back(way);
    if (rule.kind == Rule::Kind::Token) note_commands(rule, alternative, way);
  }
  if (!tails.empty()) {
    const uint32_t body = add_choice(tails);
    automaton_.nodes[end] = {Node::Repeat, body, kReturnNode};
  }
  return add_choice(ways);
}

void AutomatonBuilder::note_commands(const Rule& rule, const Alternative& alternative, uint32_t node) {
  using Command = LexerCommand::Kind;
  const bool goes_on = std::ranges::count(alternative.commands, Command::More, &LexerCommand::kind) > 0;
  for (const LexerCommand& command : alternative.commands) {
    const uint32_t mode = rule.mode.empty() ? 0 : mode_number(rule.mode);
    if (command.kind == Command::SetType) automaton_.retyped.push_back({argument_of(command), node, mode});
    if (command.kind == Command::Skip || command.kind == Command::Hide)
      automaton_.retyped.push_back({kNone, node, mode});
    if (goes_on && (command.kind == Command::SetMode || command.kind == Command::PushMode)) {
      automaton_.openers.push_back({argument_of(command), node});
    }
  }
}

uint32_t AutomatonBuilder::add(const Expression& expression, uint32_t next) {
  switch (expression.kind) {
    case Kind::Sequence: return add_sequence(expression.children, expression.where.span, next);
    case Kind::Choice: {
      std::vector<uint32_t> ways;
      ways.reserve(expression.children.size());
      for (const Expression& child : expression.children) ways.push_back(add(child, next));
      return add_choice(ways);
    }
    case Kind::Repeat: return add_repeat(expression, next);
    case Kind::Name: return add_call(expression, next);
    case Kind::Literal: return add_text(expression.text, has_case_flag(expression), next);
    case Kind::Regex: {
      const Pattern pattern = read_pattern(expression.text, expression.flags);
      return pattern.error.empty() ? add(pattern.shape, next) : add_failure();
    }
    case Kind::Difference: {
      const uint32_t kept = add(expression.children[0], kReturnNode);
      const uint32_t excluded = add(expression.children[1], kReturnNode);
      const uint32_t routine = add_routine(kept, rule_);
      add_routine(excluded, rule_);
      return add_node({Node::Except, routine, next});
    }
    case Kind::EndOfInput: return add_node({Node::EndOfInput, kNone, next});
    case Kind::Predicate: return add_node({Node::Guard, kNone, next});
    case Kind::CharacterSet:
    case Kind::Any:
    case Kind::Not: break;
  }
  const CharacterTest test = test_for(expression, ignore_case_, 0);
  if (test != kNone) return add_node({Node::Read, test, next});
  diagnostics_.push_back(
      {expression.where, Severity::Error, "syntax", "`~` takes only single characters and sets of them."});
  return add_failure();
}

/// With the commands in `span` that stand between its items.
uint32_t AutomatonBuilder::add_sequence(std::span<const Expression> items, Span span, uint32_t next) {
  for (auto item = items.rbegin(); item != items.rend(); ++item) {
    next = add(*item, add_commands({item->where.span.end, span.end}, next));
    span.end = item->where.span.begin;
  }
  return add_commands(span, next);
}

uint32_t AutomatonBuilder::add_commands(Span span, uint32_t next) {
  const auto position = [](const LexerCommand& command) { return command.where.span.begin; };
  const auto first = std::ranges::lower_bound(commands_, span.begin, {}, position);
  for (auto command = std::ranges::lower_bound(commands_, span.end, {}, position); command > first;) {
    --command;
    automaton_.commands.push_back({command->kind, argument_of(*command), command->where});
    next = add_node({Node::Command, static_cast<uint32_t>(automaton_.commands.size() - 1), next});
  }
  return next;
}

uint32_t AutomatonBuilder::argument_of(const LexerCommand& command) {
  using Command = LexerCommand::Kind;
  if (command.kind == Command::SetMode || command.kind == Command::PushMode) return mode_number(command.argument);
  const RuleId token = command.kind == Command::SetType ? rule_named(command.argument) : RuleId(kNone);
  return token == kNone ? kEndOfInput : terminal_of_rule_[token];
}

/// Neighbouring ways that each read one character and then meet become one, which keeps the DFA's states small.
uint32_t AutomatonBuilder::add_choice(std::span<const uint32_t> ways) {
  const std::vector<TokenNode>& nodes = automaton_.nodes;
  uint32_t start = kFailNode;
  while (!ways.empty()) {
    const uint32_t next = nodes[ways.back()].next;
    const auto other = std::find_if(ways.rbegin(), ways.rend(), [&](uint32_t way) {
      return nodes[way].kind != Node::Read || nodes[way].next != next;
    });
    const size_t count = std::max<size_t>(1, other - ways.rbegin());
    uint32_t way = ways.back();
    if (count > 1) {
      CharacterSet joint{.kind = CharacterSet::Kind::AnyOf};
      for (const uint32_t read : ways.last(count)) joint.members.push_back(nodes[read].value);
      way = add_node({Node::Read, add_set(std::move(joint)), next});
    }
    start = start == kFailNode ? way : add_node({Node::Fork, way, start});
    ways = ways.first(ways.size() - count);
  }
  return start;
}

/// `x{2,4}` is `x x (x x?)?`, and `x{2,}` is `x x+`. A body with parts is built once, and each copy calls it.
uint32_t AutomatonBuilder::add_repeat(const Expression& repeat, uint32_t next) {
  const Expression& body = repeat.children[0];
  uint32_t least = repeat.least;
  uint32_t most = repeat.most;
  uint32_t copies = most == kUnbounded ? least : most;
  if (copies > 1 && (copies > kMaxWrittenOutCount || automaton_.nodes.size() > kMostWrittenOutNodes)) {
    copies = least = std::min(least, 1U);
    most = kUnbounded;
    next = add_node({Node::Guard, kNone, next});
  }
  const bool is_called = copies > 1 && body.kind != Kind::CharacterSet;
  const uint32_t routine = is_called ? add_routine(add(body, kReturnNode), rule_) : kNone;
  const auto add_copy = [&](uint32_t after) {
    return is_called ? add_node({Node::Call, routine, after}) : add(body, after);
  };
  const Node kind = repeat.lazy && heeds_laziness_ ? Node::LazyRepeat : Node::Repeat;

  uint32_t start = next;
  if (most == kUnbounded) {
    const uint32_t loop = add_node({});
    const uint32_t first = add_copy(loop);
    automaton_.nodes[loop] = {kind, first, next, least == 0};
    start = least == 0 ? loop : first;
    least -= least == 0 ? 0 : 1;
  } else {
    for (uint32_t count = least; count < most; ++count) start = add_node({kind, add_copy(start), next});
  }
  for (; least > 0; --least) start = add_copy(start);
  return start;
}

uint32_t AutomatonBuilder::add_call(const Expression& name, uint32_t next) {
  const RuleId callee = callee_of(name);
  if (callee != kNone) return add_node({Node::Call, routine_of(callee), next});
  return dialect_.is_lenient ? add_text(name.text, false, next) : add_failure();
}

RuleId AutomatonBuilder::rule_named(std::string_view name) {
  for (auto id = static_cast<uint32_t>(rule_ids_.empty() ? 0 : syntax_.rules.size()); id < syntax_.rules.size(); ++id) {
    rule_ids_.emplace(syntax_.rules[id].name, id);
  }
  const auto found = rule_ids_.find(name);
  return found == rule_ids_.end() ? RuleId(kNone) : found->second;
}

RuleId AutomatonBuilder::callee_of(const Expression& name) {
  const RuleId id = rule_named(name.text);
  if (id == kNone || dialect_.is_lenient || syntax_.rules[id].kind != Rule::Kind::Rule) return id;
  diagnostics_.push_back(
      {name.where, Severity::Error, "syntax", fmt::format("A token cannot use the parser rule `{}`.", name.text)});
  return kNone;
}

uint32_t AutomatonBuilder::add_text(std::string_view text, bool folds_as_python, uint32_t next) {
  while (!text.empty()) {
    size_t begin = text.size() - 1;
    while (begin > 0 && is_continuation_byte(text[begin])) --begin;
    std::string_view last = text.substr(begin);
    const char32_t character = is_ascii(last[0]) ? static_cast<char32_t>(last[0]) : take_character(last);
    next = add_node({Node::Read, test_for_character(character, ignore_case_, folds_as_python), next});
    text = text.substr(0, begin);
  }
  return next;
}

uint32_t AutomatonBuilder::add_node(TokenNode node) {
  automaton_.nodes.push_back(node);
  return static_cast<uint32_t>(automaton_.nodes.size() - 1);
}

/// kNone unless the expression is a set of single characters.
CharacterTest AutomatonBuilder::test_for(const Expression& expression, bool ignore_case, size_t depth) {
  if (depth > kDeepestSet) return kNone;
  std::string_view text = expression.text;
  switch (expression.kind) {
    case Kind::Literal:
      if (text.empty() || character_end(text, 0) < text.size()) return kNone;
      return test_for_character(take_character(text), ignore_case, false);
    case Kind::CharacterSet: return test_for_class(expression.text, ignore_case, has_case_flag(expression));
    case Kind::Sequence:
      return expression.children.size() == 1 ? test_for(expression.children[0], ignore_case, depth + 1) : kNone;
    case Kind::Name: return test_for_rule(callee_of(expression), depth + 1);
    // No character is the end of the input.
    case Kind::EndOfInput: return test_for_rule(kNone, depth);
    case Kind::Any:
    case Kind::Not:
    case Kind::Choice: break;
    default: return kNone;
  }
  CharacterSet set{.kind = expression.kind == Kind::Choice ? CharacterSet::Kind::AnyOf : CharacterSet::Kind::NoneOf};
  for (const Expression& child : expression.children) set.members.push_back(test_for(child, ignore_case, depth + 1));
  return add_set(std::move(set));
}

/// ANTLR 3 lets `~` take the name of a rule that is a set.
CharacterTest AutomatonBuilder::test_for_rule(RuleId id, size_t depth) {
  CharacterSet set{.kind = CharacterSet::Kind::AnyOf};
  if (id == kNone) return add_set(std::move(set));
  if (const auto [known, is_new] = rule_tests_.try_emplace(id, kNone); !is_new) return known->second;
  const Rule& rule = syntax_.rules[id];
  for (const Alternative& alternative : rule.alternatives) {
    set.members.push_back(alternative.items.size() == 1 ? test_for(alternative.items[0], ignores_case(rule), depth)
                                                        : kNone);
  }
  return rule_tests_[id] = add_set(std::move(set));
}

// Python and PCRE2 take the long s (U+017F) for an `s`, and the Kelvin sign (U+212A) for a `k`. ANTLR does not.
CharacterTest AutomatonBuilder::test_for_character(char32_t character, bool ignore_case, bool folds_as_python) {
  if ((!ignore_case && !folds_as_python) || (dialect_.reads_bytes && character >= 0x80)) return character;
  const char lower = character < 0x80 ? to_lower(static_cast<char>(character)) : '\0';
  if (character < 0x80 && !(folds_as_python && !dialect_.reads_bytes && (lower == 's' || lower == 'k'))) {
    return is_lower(lower) ? character | kEitherCase : character;
  }
  return test_for_class(to_utf8(character), ignore_case, folds_as_python);
}

/// Where ANTLR ignores case, its reader has given a class both cases of the ASCII letters.
CharacterTest AutomatonBuilder::test_for_class(const std::string& pattern, bool ignore_case, bool folds_as_python) {
  const auto [known, is_new] = class_tests_.try_emplace((folds_as_python ? "p" : ignore_case ? "i" : "-") + pattern);
  if (!is_new) return known->second;
  CharacterSet set{.kind = CharacterSet::Kind::Class, .pattern = folds_as_python ? "(?i)" + pattern : pattern};
  std::optional<CharacterRanges> ranges = folds_as_python ? std::nullopt : ranges_listed_in(pattern);
  if (ranges && (!ignore_case || ranges->empty() || ranges->back().last < 0x80)) {
    set = {.ranges = std::move(*ranges)};
  } else if (ignore_case) {
    set.pattern = fmt::format(R"((?(?=[\x00-\x7f\x{{17f}}\x{{212a}}]){0}|(?i){0}))", pattern);
  }
  known->second = add_set(std::move(set));
  return known->second;
}

/// kNone if a member is, or if sets nest too deeply to run.
CharacterTest AutomatonBuilder::add_set(CharacterSet set) {
  size_t height = 0;
  for (const CharacterTest member : set.members) {
    if (member == kNone) return kNone;
    if (member >= kFirstSetTest) height = std::max(height, set_heights_[member - kFirstSetTest] + 1);
  }
  if (height > kDeepestSet && set.kind == CharacterSet::Kind::NoneOf) return kNone;
  set_heights_.push_back(height);
  automaton_.sets.push_back(std::move(set));
  return kFirstSetTest + static_cast<uint32_t>(automaton_.sets.size() - 1);
}

}  // namespace earley::inline lexer
