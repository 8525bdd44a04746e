#include "server/render/derivation.h"

#include <algorithm>

#include "engine/text/display.h"

namespace earley::inline render {

std::optional<std::string> derivation_text(const Grammar& grammar, const Tree& tree, const WordOf& word_of,
                                           DerivationOrder order) {
  constexpr size_t kLongestWord = 40;
  const Tree shown = tree.without_helpers(grammar);
  const auto is_rule = [&](uint32_t node) { return !shown.nodes[node].is_token(); };
  std::string text;
  size_t symbols = 0;
  for (std::vector<uint32_t> form{0};;) {
    if ((symbols += form.size() + 1) > kMaxDerivationSymbols) return std::nullopt;
    text += text.empty() ? " " : "⇒";
    for (const uint32_t index : form) {
      const std::string& name = grammar.symbol(shown.nodes[index].symbol).name;
      text += ' ' + (is_rule(index) ? printable(name) : shown_word(name, word_of(shown.nodes[index]), kLongestWord));
    }
    text += form.empty() ? " ε\n" : "\n";
    auto next = std::ranges::find_if(form, is_rule);
    if (next == form.end()) return text;
    if (order == DerivationOrder::Rightmost) next = std::prev(std::find_if(form.rbegin(), form.rend(), is_rule).base());
    const std::vector<uint32_t> children = shown.children(*next);
    form.insert(form.erase(next), children.begin(), children.end());
  }
}

}  // namespace earley::inline render
