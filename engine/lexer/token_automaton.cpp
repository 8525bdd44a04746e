#include "engine/lexer/token_automaton.h"

#include <fmt/format.h>

#include <iterator>
#include <unordered_map>

#include "engine/text/characters.h"

namespace earley::inline lexer {

std::optional<TokenAutomaton::Literal> TokenAutomaton::literal_of(EntryId entry) const {
  Literal literal;
  for (uint32_t at = entries[entry].node; nodes[at].kind != TokenNode::Kind::Return; at = nodes[at].next) {
    const TokenNode& node = nodes[at];
    if (node.kind != TokenNode::Kind::Read || node.value >= kFirstSetTest) return std::nullopt;
    literal.text += to_utf8(node.value & ~kEitherCase);
    literal.ignores_case |= (node.value & kEitherCase) != 0;
  }
  return literal;
}

std::string TokenAutomaton::definition_key(EntryId entry, const std::function<uint32_t(SymbolId)>& number_of) const {
  const TokenEntry& token = entries[entry];
  std::string key = token.takes_first_way ? "first " : "";
  if (token.pattern != kNone) return key + patterns[token.pattern].source;

  // Lists the nodes and then the sets, each numbered as it is first met.
  struct Listing {
    std::vector<uint32_t> order;
    std::unordered_map<uint32_t, size_t> numbers;

    size_t number(uint32_t item) {
      if (numbers.try_emplace(item, order.size()).second) order.push_back(item);
      return numbers[item];
    }
  } listed_nodes, listed_sets;
  const auto out = std::back_inserter(key);
  const auto add_test = [&](CharacterTest test) {
    fmt::format_to(out, " {}", test < kFirstSetTest ? test : kFirstSetTest + listed_sets.number(test - kFirstSetTest));
  };
  for (size_t index = listed_nodes.number(token.node); index < listed_nodes.order.size(); ++index) {
    const TokenNode& node = nodes[listed_nodes.order[index]];
    fmt::format_to(out, ";{}", static_cast<int>(node.kind));
    for_each_successor(node, [&](uint32_t next) { fmt::format_to(out, " {}", listed_nodes.number(next)); });
    if (node.kind == TokenNode::Kind::Read) add_test(node.value);
    if (node.kind != TokenNode::Kind::Command) continue;
    const Command& command = commands[node.value];
    fmt::format_to(out, " {} {}", static_cast<int>(command.kind),
                   command.kind == LexerCommand::Kind::SetType ? number_of(command.argument) : command.argument);
  }
  for (size_t index = 0; index < listed_sets.order.size(); ++index) {
    const CharacterSet& set = sets[listed_sets.order[index]];
    fmt::format_to(out, "|{} {} {}", static_cast<int>(set.kind), set.pattern.size(), set.pattern);
    for (const CharacterRange range : set.ranges)
      fmt::format_to(out, " {}-{}", uint32_t{range.first}, uint32_t{range.last});
    for (const CharacterTest member : set.members) add_test(member);
  }
  return key;
}

}  // namespace earley::inline lexer
