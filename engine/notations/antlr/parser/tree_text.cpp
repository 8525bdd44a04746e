#include "engine/notations/antlr/parser/tree_text.h"

#include <algorithm>

namespace earley::antlr {

namespace {

using EventKind = Walker::Event::Kind;

void append_escaped(std::string& printed, std::string_view word) {
  for (const char c : word) {
    printed += c == '\t' ? "\\t" : c == '\n' ? "\\n" : c == '\r' ? "\\r" : std::string_view(&c, 1);
  }
}

}  // namespace

std::vector<Walker::Event> events_of(const Grammar& grammar, const Tree& tree) {
  std::vector<Walker::Event> events;
  std::vector<const TreeNode*> open;
  uint32_t position = 0;
  for (uint32_t index = 0; index <= tree.nodes.size(); ++index) {
    for (; !open.empty() && open.back()->end <= index; open.pop_back()) {
      events.push_back(Walker::Event{EventKind::Leave, grammar.symbol(open.back()->symbol).rule});
    }
    if (index == tree.nodes.size()) break;
    const TreeNode& node = tree.nodes[index];
    if (node.is_token()) {
      events.push_back(Walker::Event{EventKind::Read, node.symbol == kEndOfInput ? position : position++});
    } else if (!grammar.symbol(node.symbol).is_helper()) {
      events.push_back(Walker::Event{EventKind::Enter, grammar.symbol(node.symbol).rule});
      open.push_back(&node);
    }
  }
  return events;
}

void replace_rounds(std::vector<Walker::Event>& events) {
  size_t unread = events.size();
  const auto is_round = [](Walker::Event event) { return event.kind == EventKind::Round; };
  size_t unwritten = unread + std::ranges::count_if(events, is_round);
  events.resize(unwritten);
  // Backwards, since a call's Enter stands for one more node with each of its rounds.
  std::vector<std::pair<uint32_t, size_t>> rounds_of_rule;
  while (unread < unwritten) {
    const Walker::Event event = events[--unread];
    if (event.kind == EventKind::Leave) rounds_of_rule.emplace_back(uint32_t{event.value}, 0);
    auto& [rule, rounds] = rounds_of_rule.back();
    if (is_round(event)) ++rounds;
    events[--unwritten] = is_round(event) ? Walker::Event{EventKind::Leave, rule} : event;
    if (event.kind != EventKind::Enter) continue;
    for (; rounds > 0; --rounds) events[--unwritten] = event;
    rounds_of_rule.pop_back();
  }
}

std::string tree_text(const Syntax& syntax, std::span<const Walker::Event> events, std::span<const Token> tokens,
                      std::string_view text) {
  std::string printed;
  for (size_t index = 0; index < events.size(); ++index) {
    const Walker::Event event = events[index];
    if (event.kind == EventKind::Leave) {
      if (events[index - 1].kind != EventKind::Enter) printed += ')';
      continue;
    }
    if (index > 0) printed += ' ';
    if (event.kind == EventKind::Enter) {
      // A rule with no children is its bare name.
      if (events[index + 1].kind != EventKind::Leave) printed += '(';
      printed += syntax.rules[event.value].name;
    } else if (event.value < tokens.size() && tokens[event.value].terminal != kEndOfInput) {
      append_escaped(printed, tokens[event.value].span.in(text));
    } else {
      printed += "<EOF>";
    }
  }
  return printed;
}

}  // namespace earley::antlr
