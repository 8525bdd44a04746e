#include "engine/notations/jison/symbols.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "engine/frontend/refusals.h"
#include "engine/lexer/scanner/token_names.h"
#include "engine/syntax/rule_order.h"
#include "engine/syntax/walk.h"
#include "engine/text/display.h"
#include "engine/text/regex.h"

namespace earley::jison {

namespace {

class SymbolResolver {
 public:
  SymbolResolver(Source& source, const LexSection* lexer) : source_(source), syntax_(source.syntax), lexer_(lexer) {}

  void resolve() && {
    if (lexer_ != nullptr) define_returned_tokens();
    for (const Span name : source_.declared) define(source_.cursor.at(name));
    for (PrecedenceLevel& level : syntax_.precedence) {
      for (const Expression& terminal : level.terminals) {
        if (is_bare(terminal) && !is_known(terminal.text)) define(terminal.where);
        ranked_.insert(terminal.text);
      }
    }
    const bool may_return_any = lexer_ == nullptr || has_computed_token();
    for_each_symbol([&](const Expression& symbol) {
      if (!is_bare(symbol)) return;
      bare_names_.insert(symbol.text);
      if ((may_return_any || symbol.text == "error") && !is_known(symbol.text)) define(symbol.where);
    });
    // `'if'` is just a text, unless something else has that name.
    for_each_symbol([&](Expression& symbol) {
      if (symbol.kind != Expression::Kind::Name || is_known(symbol.text) || bare_names_.contains(symbol.text)) return;
      if (symbol.text == "error") return define({kMainFile, {symbol.where.span.begin + 1, symbol.where.span.end - 1}});
      symbol.kind = Expression::Kind::Literal;
    });
    for (Rule& rule : syntax_.rules) {
      for (Alternative& alternative : rule.alternatives) set_precedence(alternative);
    }
    std::ranges::move(tokens_, std::back_inserter(syntax_.rules));
    sort_as_written(syntax_.rules);
  }

 private:
  template <typename Visit>
  void for_each_symbol(const Visit& visit) {
    for (PrecedenceLevel& level : syntax_.precedence) walk_expressions(level.terminals, visit);
    for (Rule& rule : syntax_.rules) {
      walk_rule(rule, visit);
      for (Alternative& alternative : rule.alternatives) walk_expressions(alternative.precedence, visit);
    }
  }

  static bool is_bare(const Expression& symbol) {
    return symbol.kind == Expression::Kind::Name && symbol.where.span.size() == symbol.text.size();
  }

  bool is_known(std::string_view name) const {
    return source_.symbols.find(name) != nullptr || token_numbers_.contains(name);
  }

  void define(Location where) {
    const std::string_view name = syntax_.text_at(where);
    if (is_known(name)) return syntax_.mentions.push_back({where, std::string(name)});
    token_numbers_.emplace(name, tokens_.size());
    tokens_.push_back({.name = std::string(name),
                       .kind = Rule::Kind::Token,
                       .definitions = {{where, where.span, {where.span.end, where.span.end}}},
                       .implicit = name == "error"});
  }

  /// A token is defined where an action first names it, and matches the patterns whose actions name only it.
  void define_returned_tokens() {
    const std::vector<Mention> mentions = tokens_in_actions(lexer_->definition, syntax_);
    std::set<Location> in_actions;
    for (size_t index = 0; index < lexer_->definition.rules.size(); ++index) {
      const ScannerRule& rule = lexer_->definition.rules[index];
      const auto from = [&](uint32_t offset) {
        return std::ranges::lower_bound(mentions, Location{rule.action.file, {offset, offset}}, {}, &Mention::where);
      };
      const std::span<const Mention> own(from(rule.action.span.begin), from(rule.action.span.end));
      for (const Mention& mention : own) {
        define(mention.where);
        in_actions.insert(mention.where);
      }
      if (own.size() != 1 || lexer_->spellings[index].empty() || !token_numbers_.contains(own[0].name)) continue;
      tokens_[token_numbers_.at(own[0].name)].alternatives.push_back(
          {rule.where, {{.kind = Expression::Kind::Regex, .where = rule.where, .text = lexer_->spellings[index]}}});
    }
    for (const Mention& mention : mentions) {
      if (!in_actions.contains(mention.where)) define(mention.where);
    }
  }

  /// Whether an action returns something other than a text in quotes.
  bool has_computed_token() const {
    static const Regex computed(R"((?s:.*?)\breturn\b\s*+(?!['"][^'"\n]*['"]\s*(?:[;}/\n]|$)|[;}]|$))");
    RegexMatcher matcher;
    return std::ranges::any_of(lexer_->definition.rules, [&](const ScannerRule& rule) {
      const std::string_view action = syntax_.text_at(rule.action);
      return matcher.match(computed, action.substr(0, valid_utf8_prefix(action))) != kNone;
    });
  }

  bool has_rank(const Expression& symbol) const {
    return !symbol.text.empty() && ranked_.contains(symbol.text) && source_.symbols.find(symbol.text) == nullptr;
  }

  /// The terminals that the alternative's own production has.
  void add_terminals(const std::vector<Expression>& items, std::vector<const Expression*>& terminals) const {
    for (const Expression& item : items) {
      if (item.kind == Expression::Kind::Sequence) add_terminals(item.children, terminals);
      if (!item.text.empty() && source_.symbols.find(item.text) == nullptr) terminals.push_back(&item);
    }
  }

  /// It is that of the first token that has one, where yacc looks only at the last token.
  void set_precedence(Alternative& alternative) {
    if (!alternative.precedence.empty()) {
      const Expression& named = alternative.precedence[0];
      if (has_rank(named)) return;
      source_.details.objections.push_back(no_effect(
          named.where,
          fmt::format("{} has no precedence, so Jison passes over this `%prec`.", quoted_excerpt(named.text))));
      source_.symbols.mention(named);
      alternative.precedence.clear();
    }
    std::vector<const Expression*> terminals;
    add_terminals(alternative.items, terminals);
    const auto first = std::ranges::find_if(terminals, [&](const Expression* each) { return has_rank(*each); });
    if (first != terminals.end() && (*first)->text != terminals.back()->text) alternative.precedence.push_back(**first);
  }

  Source& source_;
  Syntax& syntax_;
  const LexSection* lexer_;
  std::vector<Rule> tokens_;
  std::unordered_map<std::string_view, size_t> token_numbers_;
  std::unordered_set<std::string> bare_names_;
  std::unordered_set<std::string> ranked_;
};

}  // namespace

void resolve_symbols(Source& source, const LexSection* lexer) { SymbolResolver(source, lexer).resolve(); }

}  // namespace earley::jison
