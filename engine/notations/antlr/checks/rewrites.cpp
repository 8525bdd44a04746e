#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/notations/antlr/checks/review.h"
#include "engine/syntax/walk.h"

namespace earley::antlr {

namespace {

class RewriteChecker {
 public:
  explicit RewriteChecker(Review& review) : review_(review) {
    for (const SymbolId terminal : review.grammar.terminals()) tokens_.insert(review.grammar.symbol(terminal).name);
    for (const Rule& token : review.syntax.rules) {
      if (const Expression* literal = sole_spelling(token)) tokens_.insert(review.syntax.text_at(literal->where));
    }
  }

  void check(const Rule& rule) {
    const RuleOutline& outline = review_.outline.of(rule);
    const FileId file = rule.where().file;
    const Option* output = review_.outline.files[review_.root_of(file)].option("output");
    if (output != nullptr && output->value != "AST") {
      if (outline.tree_operators.empty()) return;
      review_.refuse({0, 164}, {file, outline.tree_operators[0]}, "`^` and `!` need the option `output = AST`");
      return;
    }
    if (outline.rewrites.empty()) return;
    if (output == nullptr && !has_tree_operators(file)) {
      review_.refuse({0, 149}, {file, outline.rewrites[0].whole}, "A rewrite needs the option `output`",
                     "Add `options { output = AST; }`.");
      return;
    }
    std::set<std::string_view> labels{rule.name};
    for (const Label& label : outline.labels) labels.insert(review_.text(file, label.name));
    for (const Alternative& alternative : rule.alternatives) check_alternative(alternative, outline, labels);
  }

 private:
  /// They turn `output = AST` on.
  bool has_tree_operators(FileId file) const {
    return std::ranges::any_of(review_.outline.files[file].rules,
                               [](const auto& entry) { return !entry.second.tree_operators.empty(); });
  }

  void check_alternative(const Alternative& alternative, const RuleOutline& outline,
                         const std::set<std::string_view>& labels) {
    const FileId file = alternative.where.file;
    const std::string_view text = review_.syntax.files[file]->text();
    const auto rewrites = starting_in(outline.rewrites, alternative.where.span, &Rewrite::whole);
    if (rewrites.empty()) return;
    for (const Span mark : starting_in(outline.tree_operators, alternative.where.span)) {
      if (text[mark.begin - 1] == ')') continue;
      review_
          .refuse({0, 165}, {file, mark},
                  fmt::format("An alternative cannot have both `{}` and a rewrite", mark.in(text)))
          .fixes.push_back({"Remove it", {{{file, mark}, ""}}});
    }
    std::set<std::string_view> matched;
    walk_expressions(alternative.items, [&](const Expression& part) {
      if (part.kind == Expression::Kind::Name) matched.insert(part.text);
    });
    for (const Rewrite& rewrite : rewrites) {
      for (const Span span : rewrite.names) {
        const std::string_view name = span.in(text);
        if (text[span.begin - 1] == '$') {
          if (!labels.contains(name))
            review_.refuse({0, 137}, {file, span}, fmt::format("This rule has no label `{}`", name));
        } else if (!is_token_name(name) && name[0] != '\'') {
          if (matched.contains(name)) continue;
          review_.refuse({0, 136}, {file, span},
                         fmt::format("The rewrite uses `{}`, which its alternative does not match", name));
        } else if (review_.is_whole && !tokens_.contains(name) && review_.find(name) == nullptr) {
          review_.refuse({0, 135}, {file, span}, fmt::format("There is no token `{}`", name),
                         "Declare it in `tokens { }`.");
        }
      }
    }
  }

  Review& review_;
  std::set<std::string_view> tokens_{"EOF"};
};

}  // namespace

void check_rewrites(Review& review) {
  if (review.is_four) return;
  RewriteChecker checker(review);
  for (const Rule& rule : review.syntax.rules) checker.check(rule);
}

}  // namespace earley::antlr
