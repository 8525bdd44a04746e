#include "engine/analysis/heads.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/frontend/terminals.h"
#include "engine/text/display.h"
#include "engine/text/words.h"

namespace earley::inline analysis {
namespace {

/// For each rule with a `@head`: the symbols that can be its children.
std::map<RuleId, std::set<SymbolId>> children_of_headed_rules(const Language& language) {
  const Grammar& grammar = language.grammar();
  std::map<RuleId, std::set<SymbolId>> children;
  for (const RuleTag& tag : language.tags().heads) children[tag.rule];
  if (children.empty()) return children;
  for (const ProductionId id : grammar.productions()) {
    const auto found = children.find(grammar.symbol(grammar.production(id).lhs).rule);
    if (found == children.end()) continue;
    for (const SymbolId symbol : grammar.rhs(id)) {
      if (!grammar.symbol(symbol).is_helper()) found->second.insert(symbol);
    }
  }
  return children;
}

/// A tag on a rule that is given several times stands in, or right above, one of them.
Span definition_at(const Syntax& syntax, const RuleTag& tag) {
  const SourceFile& file = *syntax.files[kMainFile];
  const uint32_t line_begin = file.line(file.line_of(tag.tag.keyword.begin)).begin;
  for (const Definition& definition : syntax.rules[tag.rule].definitions) {
    if (definition.name.file == kMainFile && definition.whole.end >= line_begin) return definition.whole;
  }
  return {};
}

std::string_view without_enclosing_marks(std::string_view word) {
  const bool is_quoted =
      word.size() > 2 && (word.front() == '"' || word.front() == '\'') && word.back() == word.front();
  const bool is_angled = word.size() > 2 && word.front() == '<' && word.back() == '>';
  return is_quoted || is_angled ? word.substr(1, word.size() - 2) : word;
}

}  // namespace

HeadRules::HeadRules(const Language& language) : language_(&language) {
  std::map<RuleId, Children> named;
  for (const auto& [rule, symbols] : children_of_headed_rules(language)) {
    for (const SymbolId id : symbols) {
      const Symbol& symbol = language.grammar().symbol(id);
      const std::string& name = symbol.rule == kNone ? symbol.name : language.syntax().rules[symbol.rule].name;
      named[rule].emplace(name, id);
      if (!language.grammar().is_terminal(id)) continue;
      if (const auto text = fixed_text_of(language, id); text && text != name) named[rule].emplace(*text, id);
    }
  }
  for (const RuleTag& tag : language.tags().heads) searches_[tag.rule].push_back(read(tag, named[tag.rule]));
}

HeadRules::Search HeadRules::read(const RuleTag& tag, const Children& children) {
  const std::string_view text = language_->file().text();
  const auto complain = [&](Span span, std::string message) {
    diagnostics_.push_back({{kMainFile, span}, Severity::Warning, "head-tag", as_sentence(std::move(message))});
  };
  Search search{definition_at(language_->syntax(), tag)};
  for (const TagOption& option : tag.tag.options) {
    const std::string_view name = option.name.in(text);
    if ((name != "left" && name != "right") || !option.value.empty())
      complain(option.name, "the options of @head are `left` and `right`");
    search.from_right = name == "right";
  }
  const std::vector<Span> words = blank_separated(text, tag.tag.argument);
  if (tag.tag.options.empty() && words.empty()) complain(tag.tag.keyword, "@head needs a child's name or position");
  for (const Span span : words) {
    std::string_view word = span.in(text);
    if (is_digit(word.front()) && word.front() != '0' && std::ranges::all_of(word, is_digit)) {
      search.wishes.push_back({.position = take_digits(word, 10, 1, 9).value_or(0)});
      continue;
    }
    const auto [first, last] = children.equal_range(children.contains(word) ? word : without_enclosing_marks(word));
    for (auto child = first; child != last; ++child) search.wishes.push_back({.symbol = child->second});
    if (first == last) {
      complain(span, fmt::format("no alternative of `{}` has `{}`", excerpt(language_->syntax().rules[tag.rule].name),
                                 excerpt(word)));
    }
  }
  return search;
}

uint32_t HeadRules::head_child(const Tree& tree, uint32_t node, const std::vector<uint32_t>& heads) const {
  const Grammar& grammar = language_->grammar();
  std::vector<const Search*> searches;
  if (const auto found = searches_.find(grammar.symbol(tree.nodes[node].symbol).rule); found != searches_.end()) {
    for (const Search& search : found->second) searches.push_back(&search);
  }
  const Span alternative = grammar.production(tree.nodes[node].production).where.span;
  std::stable_partition(searches.begin(), searches.end(),
                        [&](const Search* search) { return search->definition.contains(alternative); });

  const std::vector<uint32_t> children = tree.children(node);
  const auto first_that = [&](bool from_right, const auto& fits) -> uint32_t {
    for (size_t position = 1; position <= children.size(); ++position) {
      const uint32_t child = children[from_right ? children.size() - position : position - 1];
      if (heads[child] != kNone && fits(child, position)) return child;
    }
    return kNone;
  };
  for (const Search* const search : searches) {
    for (const Search::Wish& wish : search->wishes) {
      const uint32_t found = first_that(search->from_right, [&](uint32_t child, size_t position) {
        return tree.nodes[child].symbol == wish.symbol || position == wish.position;
      });
      if (found != kNone) return found;
    }
  }
  return first_that(!searches.empty() && searches.back()->from_right, [](uint32_t, size_t) { return true; });
}

std::vector<uint32_t> HeadRules::head_words(const Tree& tree) const {
  std::vector<uint32_t> heads(tree.nodes.size(), kNone);
  for (auto node = static_cast<uint32_t>(tree.nodes.size()); node-- > 0;) {
    if (tree.nodes[node].is_token()) {
      if (tree.nodes[node].symbol != kEndOfInput) heads[node] = node;
    } else if (const uint32_t child = head_child(tree, node, heads); child != kNone) {
      heads[node] = heads[child];
    }
  }
  return heads;
}

std::vector<Dependency> HeadRules::dependencies(const Tree& tree) const {
  const std::vector<uint32_t> heads = head_words(tree);
  std::vector<Dependency> dependencies;
  std::vector<uint32_t> index_of_word(tree.nodes.size());
  for (uint32_t node = 0; node < tree.nodes.size(); ++node) {
    if (heads[node] != node) continue;
    index_of_word[node] = static_cast<uint32_t>(dependencies.size());
    dependencies.push_back({.word = node});
  }
  for (uint32_t node = 1; node < tree.nodes.size(); ++node) {
    const uint32_t above = heads[tree.nodes[node].parent];
    if (heads[node] == kNone || heads[node] == above) continue;
    dependencies[index_of_word[heads[node]]] = {heads[node], index_of_word[above], node};
  }
  return dependencies;
}

}  // namespace earley::inline analysis
