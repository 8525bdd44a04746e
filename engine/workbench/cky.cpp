#include "engine/workbench/cky.h"

#include <algorithm>

#include "engine/analysis/text_parser.h"
#include "engine/base/step_budget.h"
#include "engine/earley/tree.h"

namespace earley::inline workbench {
namespace {

constexpr uint64_t kStepsPerBackPointer = 4;

CkyWord word_at(Span span, std::span<const Token> tokens) {
  CkyWord word{span};
  for (const Token& token : tokens) {
    const bool is_new = std::ranges::count(word.terminals, token.terminal) == 0;
    if (token.span == span && is_new) word.terminals.push_back(token.terminal);
  }
  return word;
}

CkyWords words_of_parse(const Forest& forest) {
  CkyWords cut;
  for (const TreeNode& node : Trees(forest).at(0).nodes) {
    if (cut.words.size() > kMaxCkyTokens) break;
    if (node.is_token() && node.symbol != kEndOfInput) cut.words.push_back(word_at(node.span, forest.tokens));
  }
  return cut;
}

CkyWords longest_words(Scanner& scanner, const Grammar& grammar) {
  const std::vector<uint64_t> everything(std::bit_ceil(words_for(grammar.terminal_count())), UINT64_MAX);
  CkyWords cut;
  for (uint32_t offset = 0; cut.words.size() <= kMaxCkyTokens; offset = cut.words.back().span.end) {
    std::vector<Token> found;
    scanner.scan(offset, {everything}, found);
    if (scanner.error || found.empty()) {
      cut.error = scanner.error.value_or(LexError{scanner.unexpected_at(offset)});
      break;
    }
    if (std::ranges::count(found, kEndOfInput, &Token::terminal) > 0) break;
    const Token longest = std::ranges::max(found, {}, [](const Token& token) { return token.span.end; });
    cut.words.push_back(word_at(longest.span, found));
  }
  return cut;
}

}  // namespace

CkyWords cky_words(const Language& language, std::string_view text, SymbolId start) {
  const Input input = language.lexer().read(text, start, {});
  if (const auto* const stream = std::get_if<TokenStream>(&input)) {
    CkyWords cut{.error = stream->error};
    for (const Token& token : std::span(stream->tokens).first(std::min(stream->tokens.size(), kMaxCkyTokens + 1))) {
      cut.words.push_back({token.span, {token.terminal}});
    }
    return cut;
  }
  const Parse parse = TextParser(language).parse(text, {.start = start});
  if (parse.outcome == Parse::Outcome::OverLimit) return {.error = LexError{{}, parse.limit, true}};
  return parse.accepted() ? words_of_parse(parse.forest)
                          : longest_words(*std::get<std::unique_ptr<Scanner>>(input), language.grammar());
}

CkyTable::CkyTable(const Grammar& grammar, size_t size)
    : size_(size),
      cells_((size + 1) * (size + 1)),
      open_nodes_(grammar.symbol_count(), kNone),
      forest_{.grammar = &grammar} {}

std::optional<CkyTable> CkyTable::fill(const Grammar& grammar, std::span<const CkyWord> words) {
  if (words.size() > kMaxCkyTokens) return std::nullopt;
  CkyTable table(grammar, words.size());
  const Graph uses = uses_of_symbols(grammar);
  for (const ProductionId id : grammar.productions_of(grammar.start)) {
    if (grammar.rhs(id).empty()) table.add(0, 0, grammar.production(id).first_item, {}, {});
  }
  table.close(0, 0);
  StepBudget budget(kMaxCkySteps);
  for (size_t end = 1; end <= words.size(); ++end) {
    for (const SymbolId terminal : words[end - 1].terminals) {
      const Child token = Child::of_token(table.forest_.tokens.size());
      table.forest_.tokens.push_back({terminal, words[end - 1].span});
      for (const ItemId item : uses[terminal]) table.add(end - 1, end, item + 1, {}, token);
    }
    table.close(end - 1, end);
    for (size_t begin = end - 1; begin-- > 0;) {
      for (size_t middle = begin + 1; middle < end; ++middle) {
        budget.spend(table.join(begin, middle, end, uses));
      }
      table.close(begin, end);
      if (budget.exhausted()) return std::nullopt;
    }
  }
  table.forest_.root = table.find(0, words.size(), grammar.start);
  return table;
}

uint64_t CkyTable::join(size_t begin, size_t middle, size_t end, const Graph& uses) {
  if (cell(middle, end).empty()) return 0;
  uint64_t steps = 0;
  for (const Entry left : cell(begin, middle)) {
    for (const ItemId item : uses[left.symbol]) {
      const SymbolId second = forest_.grammar->after_dot(item + 1);
      const NodeId right = second == kNone ? kNone : find(middle, end, second);
      steps += right == kNone ? 1 : kStepsPerBackPointer;
      if (right != kNone) add(begin, end, item + 2, Child::of_node(left.node), Child::of_node(right));
    }
  }
  return steps;
}

void CkyTable::add(size_t begin, size_t end, ItemId item, Child left, Child right) {
  const SymbolId symbol = forest_.grammar->production(forest_.grammar->production_of(item)).lhs;
  NodeId& node = open_nodes_[symbol];
  if (node != kNone) return forest_.add_packing(node, {item, left, right, kNone});
  node = forest_.add_node(item, left, right).node();
  cells_[index_of(begin, end)].push_back({symbol, node});
}

void CkyTable::close(size_t begin, size_t end) {
  std::vector<Entry>& entries = cells_[index_of(begin, end)];
  std::ranges::sort(entries, {}, &Entry::symbol);
  for (const Entry entry : entries) open_nodes_[entry.symbol] = kNone;
}

NodeId CkyTable::find(size_t begin, size_t end, SymbolId symbol) const {
  const std::span<const Entry> entries = cell(begin, end);
  const auto found = std::ranges::lower_bound(entries, symbol, {}, &Entry::symbol);
  return found != entries.end() && found->symbol == symbol ? found->node : kNone;
}

}  // namespace earley::inline workbench
