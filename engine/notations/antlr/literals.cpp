#include "engine/notations/antlr/literals.h"

#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engine/notations/antlr/refusal.h"
#include "engine/syntax/walk.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

class LiteralMatcher {
 public:
  LiteralMatcher(Syntax& syntax, Outline& outline)
      : syntax_(syntax),
        outline_(outline),
        makes_tokens_(outline.files[kMainFile].kind == GrammarKind::Combined),
        objections_(outline.version, outline.unmatched_literals) {}

  void match(std::span<const std::string_view> made_elsewhere) {
    lenders_.reserve(syntax_.rules.size());
    for (const std::string_view literal : made_elsewhere) lenders_[literal].is_made = true;
    for (Rule& token : syntax_.rules) add_token(token);
    for (const Rule& rule : syntax_.rules) {
      if (rule.kind != Rule::Kind::Rule) continue;
      walk_rule(rule, [&](const Expression& part) {
        if (part.kind == Expression::Kind::Literal && part.flags.empty()) use(part);
      });
    }
    // Such a literal is a token of its own, which hides the rule. In brackets, the rule's literal is not its spelling.
    for (Rule* token : makes_tokens_ && !unlent_.empty() ? spelled_ : std::vector<Rule*>()) {
      Expression& literal = token->alternatives[0].items[0];
      if (unlent_.contains(literal.text)) literal = {.where = literal.where, .children = {literal}};
    }
  }

 private:
  /// ANTLR compares literals as they are written, so 'A' is not '\u0041'.
  struct Lenders {
    const Rule* first = nullptr;
    const Rule* second = nullptr;
    bool is_made = false;
    bool is_used = false;
  };

  void add_token(Rule& token) {
    const Expression* literal = token.kind == Rule::Kind::Token ? sole_spelling(token) : nullptr;
    if (literal == nullptr) return;
    spelled_.push_back(&token);
    if (outline_.version == Version::Four && !lends_its_literal(token, outline_.of(token))) return;
    Lenders& lenders = lenders_[syntax_.text_at(literal->where)];
    if (lenders.first == nullptr) {
      lenders.first = &token;
    } else if (outline_.files[token.where().file].root == outline_.files[lenders.first->where().file].root) {
      lenders.second = &token;
    }
  }

  void use(const Expression& literal) {
    const std::string_view written = syntax_.text_at(literal.where);
    Lenders& lenders = lenders_[written];
    if (std::exchange(lenders.is_used, true) || lenders.is_made) return;
    if (lenders.second != nullptr) {
      objections_
          .refuse({126, 0}, literal.where,
                  fmt::format("{} stands for no token, because `{}` and `{}` are both just that literal",
                              excerpt(written), lenders.first->name, lenders.second->name),
                  "Write the token's name.")
          .related = {{lenders.first->where(), "The first."}, {lenders.second->where(), "The second."}};
    }
    if (lenders.first != nullptr) return;
    unlent_.insert(literal.text);
    if (makes_tokens_ || syntax_.conventions.bare_names_are_terminals) return;
    objections_.refuse({126, 107}, literal.where, fmt::format("No token of the lexer is just {}", excerpt(written)),
                       "Only a combined grammar makes tokens for its literals. Add a lexer rule for it.");
  }

  Syntax& syntax_;
  Outline& outline_;
  bool makes_tokens_;
  Objections objections_;
  std::unordered_map<std::string_view, Lenders> lenders_;
  /// The tokens that are one literal.
  std::vector<Rule*> spelled_;
  /// The values of the literals that no token lends.
  std::unordered_set<std::string_view> unlent_;
};

}  // namespace

void match_literals(Syntax& syntax, Outline& outline, std::span<const std::string_view> made_elsewhere) {
  if (outline.files[kMainFile].kind != GrammarKind::Lexer) LiteralMatcher(syntax, outline).match(made_elsewhere);
}

}  // namespace earley::antlr
