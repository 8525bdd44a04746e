#include "engine/notations/antlr/lexer/token_network.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "engine/notations/antlr/lexer/left_recursion.h"
#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::antlr {
namespace {

/// Builds from right to left: each `add` takes the node that follows, and returns the node that starts.
/// Node i starts rule i.
class NetworkBuilder {
 public:
  NetworkBuilder(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : syntax_(syntax), grammar_(grammar), diagnostics_(diagnostics), terminal_of_(syntax.rules.size(), kNone) {
    for (RuleId id = 0; id < syntax.rules.size(); ++id) rule_ids_.emplace(syntax.rules[id].name, id);
    for (const SymbolId terminal : grammar.terminals()) {
      if (grammar.symbol(terminal).rule != kNone) terminal_of_[grammar.symbol(terminal).rule] = terminal;
    }
    network_.nodes.resize(syntax.rules.size());
    return_ = add_node({Node::Return});
    fail_ = add_node({Node::Fail});
    mode_number("DEFAULT_MODE");
  }

  TokenNetwork build() && {
    // The literals of parser rules come before all the rules.
    ignore_case_ = syntax_.conventions.ignore_case;
    for (const SymbolId terminal : grammar_.terminals()) {
      const Expression* literal = grammar_.symbol(terminal).expression;
      if (literal == nullptr || literal->kind != Kind::Literal || !literal->flags.empty()) continue;
      network_.modes[0].push_back({terminal, add(*literal, return_)});
    }
    for (RuleId id = 0; id < syntax_.rules.size(); ++id) add_rule(id);
    report_left_recursion();
    return std::move(network_);
  }

 private:
  using Kind = Expression::Kind;
  using Node = NetworkNode::Kind;

  void add_rule(RuleId id) {
    const Rule& rule = syntax_.rules[id];
    if (rule.kind == Rule::Kind::Rule || rule.alternatives.empty()) return;
    ignore_case_ = ignores_case(rule);
    std::vector<uint32_t> ways;
    for (const Alternative& alternative : rule.alternatives) {
      commands_ = alternative.commands;
      // What is left of a damaged alternative may match nothing at all, and would then stop the lexer everywhere.
      if (rule.damaged && &alternative == &rule.alternatives.back()) break;
      ways.push_back(add_sequence(alternative.items, {0, kNone}, return_));
    }
    const uint32_t start = add_choice(ways);
    network_.nodes[id] = {Node::Fork, start, fail_};
    if (rule.kind != Rule::Kind::Token) return;
    const uint32_t mode = rule.mode.empty() ? 0 : mode_number(rule.mode);
    network_.modes[mode].push_back({terminal_of_[id], id});
  }

  bool ignores_case(const Rule& rule) const { return rule.ignore_case.value_or(syntax_.conventions.ignore_case); }

  uint32_t add(const Expression& expression, uint32_t next) {
    switch (expression.kind) {
      case Kind::Sequence: return add_sequence(expression.children, expression.where.span, next);
      case Kind::Choice: return add_choice(expression, next);
      case Kind::Repeat: return add_repeat(expression, next);
      case Kind::Name: return add_call(expression, next);
      case Kind::Literal: return add_literal(expression.text, next);
      case Kind::EndOfInput: return add_node({Node::EndOfInput, kNone, next});
      case Kind::Predicate: return next;
      default: break;
    }
    const uint32_t test = test_for(expression, ignore_case_, 0);
    if (test != kNone) return add_node({Node::Read, test, next});
    report_error(expression.where, "`~` takes only single characters and sets of them.");
    return fail_;
  }

  /// With the commands in `span` that stand between its items.
  uint32_t add_sequence(std::span<const Expression> items, Span span, uint32_t next) {
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
      next = add(*item, add_commands({item->where.span.end, span.end}, next));
      span.end = item->where.span.begin;
    }
    return add_commands(span, next);
  }

  std::span<const LexerCommand> commands_in(Span span) const {
    const auto position = [](const LexerCommand& command) { return command.where.span.begin; };
    return {std::ranges::lower_bound(commands_, span.begin, {}, position),
            std::ranges::lower_bound(commands_, std::max(span.begin, span.end), {}, position)};
  }

  uint32_t add_commands(Span span, uint32_t next) {
    const std::span<const LexerCommand> commands = commands_in(span);
    for (auto command = commands.rbegin(); command != commands.rend(); ++command) {
      network_.commands.push_back({command->kind, argument_of(*command)});
      next = add_node({Node::Command, static_cast<uint32_t>(network_.commands.size() - 1), next});
    }
    return next;
  }

  uint32_t argument_of(const LexerCommand& command) {
    using Command = LexerCommand::Kind;
    if (command.kind == Command::SetMode || command.kind == Command::PushMode) return mode_number(command.argument);
    const auto token = rule_ids_.find(command.argument);
    return command.kind == Command::SetType && token != rule_ids_.end() ? terminal_of_[token->second] : kEndOfInput;
  }

  uint32_t mode_number(std::string_view name) {
    const auto [found, is_new] = mode_numbers_.try_emplace(name, network_.modes.size());
    if (is_new) network_.modes.emplace_back();
    return found->second;
  }

  uint32_t add_choice(const Expression& choice, uint32_t next) {
    std::vector<uint32_t> ways;
    for (const Expression& child : choice.children) ways.push_back(add(child, next));
    return add_choice(ways);
  }

  /// Neighbouring ways that each read one character and then meet become one, which keeps the DFA's states small.
  uint32_t add_choice(std::span<const uint32_t> ways) {
    uint32_t start = fail_;
    while (!ways.empty()) {
      const uint32_t next = network_.nodes[ways.back()].next;
      const auto other = std::find_if(ways.rbegin(), ways.rend(), [&](uint32_t way) {
        return network_.nodes[way].kind != Node::Read || network_.nodes[way].next != next;
      });
      const size_t count = std::max<size_t>(1, other - ways.rbegin());
      const uint32_t way = count == 1 ? ways.back() : add_joint_read(ways.last(count), next);
      start = start == fail_ ? way : add_node({Node::Fork, way, start});
      ways = ways.first(ways.size() - count);
    }
    return start;
  }

  uint32_t add_joint_read(std::span<const uint32_t> reads, uint32_t next) {
    CharacterTest test{.kind = CharacterTest::Kind::AnyOf};
    for (const uint32_t read : reads) test.members.push_back(network_.nodes[read].value);
    return add_node({Node::Read, add_test(std::move(test)), next});
  }

  uint32_t add_repeat(const Expression& repeat, uint32_t next) {
    const uint32_t fork = add_node({});
    const uint32_t body = add(repeat.children[0], repeat.most == kUnbounded ? fork : next);
    network_.nodes[fork] = repeat.lazy ? NetworkNode{Node::LazyFork, next, body} : NetworkNode{Node::Fork, body, next};
    return repeat.least > 0 ? body : fork;
  }

  uint32_t add_call(const Expression& name, uint32_t next) {
    const RuleId callee = lexer_rule_named(name);
    return callee == kNone ? fail_ : add_node({Node::Call, callee, next});
  }

  RuleId lexer_rule_named(const Expression& name) {
    const auto found = rule_ids_.find(name.text);
    if (found == rule_ids_.end()) return kNone;
    if (syntax_.rules[found->second].kind != Rule::Kind::Rule) return found->second;
    report_error(name.where, fmt::format("A token cannot use the parser rule `{}`.", name.text));
    return kNone;
  }

  uint32_t add_literal(std::string_view text, uint32_t next) {
    std::u32string characters;
    while (!text.empty()) characters += take_character(text);
    for (auto character = characters.rbegin(); character != characters.rend(); ++character) {
      next = add_node({Node::Read, character_test(*character, ignore_case_), next});
    }
    return next;
  }

  uint32_t character_test(char32_t character, bool ignore_case) {
    const auto [found, is_new] = character_tests_.try_emplace(character * 2 + (ignore_case ? 1 : 0));
    if (is_new) found->second = add_test({.ignore_case = ignore_case, .character = character});
    return found->second;
  }

  /// kNone unless the expression is a set of single characters.
  uint32_t test_for(const Expression& expression, bool ignore_case, size_t depth) {
    if (depth > 3 * kMaxNesting) return kNone;
    std::string_view text = expression.text;
    CharacterTest test{.kind =
                           expression.kind == Kind::Choice ? CharacterTest::Kind::AnyOf : CharacterTest::Kind::NoneOf};
    switch (expression.kind) {
      case Kind::Literal:
        if (text.empty() || character_end(text, 0) < text.size()) return kNone;
        return character_test(take_character(text), ignore_case);
      case Kind::CharacterSet:
        return add_test({.kind = CharacterTest::Kind::Class, .ignore_case = ignore_case, .pattern = text});
      case Kind::Sequence:
        return expression.children.size() == 1 ? test_for(expression.children[0], ignore_case, depth + 1) : kNone;
      case Kind::Name: return test_for_rule(lexer_rule_named(expression), depth + 1);
      // No character is the end of the input.
      case Kind::EndOfInput: return test_for_rule(kNone, depth);
      case Kind::Any:
      case Kind::Not:
      case Kind::Choice: break;
      default: return kNone;
    }
    for (const Expression& child : expression.children) test.members.push_back(test_for(child, ignore_case, depth + 1));
    return add_test(std::move(test));
  }

  /// ANTLR 3 lets `~` take the name of a rule that is a set.
  uint32_t test_for_rule(RuleId id, size_t depth) {
    CharacterTest test{.kind = CharacterTest::Kind::AnyOf};
    if (id == kNone) return add_test(std::move(test));
    if (const auto [known, is_new] = rule_tests_.try_emplace(id, kNone); !is_new) return known->second;
    const Rule& rule = syntax_.rules[id];
    for (const Alternative& alternative : rule.alternatives) {
      test.members.push_back(alternative.items.size() == 1 ? test_for(alternative.items[0], ignores_case(rule), depth)
                                                           : kNone);
    }
    return rule_tests_[id] = add_test(std::move(test));
  }

  /// kNone if a member is, or if tests nest too deeply to run.
  uint32_t add_test(CharacterTest test) {
    size_t height = 0;
    for (const uint32_t member : test.members) {
      if (member == kNone) return kNone;
      height = std::max(height, test_heights_[member] + 1);
    }
    if (height > 3 * kMaxNesting && test.kind == CharacterTest::Kind::NoneOf) return kNone;
    test_heights_.push_back(height);
    network_.tests.push_back(std::move(test));
    return static_cast<uint32_t>(network_.tests.size() - 1);
  }

  uint32_t add_node(NetworkNode node) {
    network_.nodes.push_back(node);
    return static_cast<uint32_t>(network_.nodes.size() - 1);
  }

  void report_left_recursion() {
    for (const RuleId id : cut_left_recursion(network_, syntax_.rules.size())) {
      const Rule& rule = syntax_.rules[id];
      report_error(rule.where(), fmt::format("`{}` is left-recursive, which a token cannot be.", rule.name));
    }
  }

  void report_error(Location where, std::string message) {
    diagnostics_.push_back({where, Severity::Error, "syntax", std::move(message)});
  }

  const Syntax& syntax_;
  const Grammar& grammar_;
  std::vector<Diagnostic>& diagnostics_;
  TokenNetwork network_;
  uint32_t return_;
  uint32_t fail_;

  std::unordered_map<std::string_view, RuleId> rule_ids_;
  std::vector<SymbolId> terminal_of_;
  std::unordered_map<std::string_view, uint32_t> mode_numbers_;
  std::unordered_map<uint32_t, uint32_t> character_tests_;
  std::unordered_map<RuleId, uint32_t> rule_tests_;
  std::vector<size_t> test_heights_;

  // Of the alternative in hand.
  bool ignore_case_ = false;
  std::span<const LexerCommand> commands_;
};

}  // namespace

TokenNetwork build_token_network(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
  return NetworkBuilder(syntax, grammar, diagnostics).build();
}

}  // namespace earley::antlr
