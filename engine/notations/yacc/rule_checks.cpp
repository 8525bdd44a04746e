#include "engine/notations/yacc/rule_checks.h"

#include <fmt/core.h>

#include "engine/frontend/refusals.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/yacc/source.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::yacc {

namespace {

class RuleChecker {
 public:
  RuleChecker(const LoadedGrammar& loaded, std::vector<Diagnostic>& diagnostics)
      : loaded_(loaded),
        syntax_(loaded.syntax()),
        details_(details_of(syntax_)),
        text_(loaded.file().text()),
        diagnostics_(diagnostics) {}

  void check_rule(const Rule& rule) {
    check_spelling(text_, rule.where().span, diagnostics_);
    if (rule.name == "error" || rule.name == "YYerror" || rule.name == "YYEOF" || rule.name == "YYUNDEF") {
      refuse(rule.where().span,
             fmt::format("`{}` is one of bison's own tokens, so it cannot have a rule. Rename it.", rule.name));
    }
    for (const Alternative& alternative : rule.alternatives) check_pieces(alternative);
  }

  void check_terminals(const DeclaredSymbols& declared) {
    const Grammar& grammar = loaded_.grammar();
    const std::vector<bool> is_used = used_terminals(grammar);
    std::vector<Location> undefined;
    for (const SymbolId terminal : grammar.terminals()) {
      const Expression* const use = grammar.symbol(terminal).expression;
      if (use == nullptr || !is_used[terminal]) continue;
      check_spelling(text_, use->where.span, diagnostics_);
      if (use->kind == Expression::Kind::Name && !declared.is_nonterminal(use->text)) undefined.push_back(use->where);
    }
    if (!undefined.empty()) diagnostics_.push_back(refusal_of_undefined(syntax_, "Bison", undefined));
  }

  void check_starts() {
    const Grammar& grammar = loaded_.grammar();
    std::vector<Mention> starts = syntax_.further_starts;
    if (syntax_.start) starts.push_back(*syntax_.start);
    for (const Mention& start : starts) {
      if (grammar.find_rule(start.name) == kNone)
        refuse(start.where.span, "Bison refuses a start symbol that has no rule.");
    }
    for (const SymbolId start : loaded_.declared_starts()) {
      if (loaded_.facts().holds(Fact::Productive, start)) continue;
      refuse(syntax_.rules[grammar.symbol(start).rule].where().span,
             "Bison refuses a start symbol that matches no sentence. Some rule lacks an alternative that ends its "
             "recursion.");
    }
  }

 private:
  void refuse(Span span, std::string message, std::vector<Fix> fixes = {}) {
    diagnostics_.push_back(refusal({kMainFile, span}, std::move(message), std::move(fixes)));
  }

  std::vector<Fix> removal_of(const Piece& piece) const {
    const uint32_t begin = piece.span.begin - (is_blank(text_[piece.span.begin - 1]) ? 1 : 0);
    return {{"Remove " + quoted_excerpt(piece.span.in(text_)), {TextEdit::remove({begin, piece.span.end})}}};
  }

  void check_pieces(const Alternative& alternative) {
    std::vector<std::string> seen;
    for (const Piece& piece : details_.pieces_in(alternative.where.span)) {
      if (piece.kind == Piece::Kind::Equals) {
        refuse(piece.span, "Bison does not take the `=` of old yaccs before an action.", removal_of(piece));
      } else if (piece.kind == Piece::Kind::Comma) {
        diagnostics_.push_back(no_effect({kMainFile, piece.span},
                                         "Bison reads this comma as a blank. For the token, write `','`.",
                                         removal_of(piece)));
      } else if (piece.kind == Piece::Kind::Tag) {
        check_tag(text_, piece.span, diagnostics_);
      } else if (piece.kind == Piece::Kind::Label) {
        check_label(piece);
      } else if (piece.kind == Piece::Kind::Directive) {
        check_directive(alternative, piece, seen);
      }
    }
  }

  void check_label(const Piece& piece) {
    const std::string name = with_single_blanks(Span{piece.span.begin + 1, piece.span.end - 1}.in(text_));
    const bool is_name = !name.empty() && starts_identifier(name[0]) && std::ranges::all_of(name, continues_identifier);
    if (is_name || name.find("/*") != std::string::npos) return;
    refuse(piece.span,
           "In bison, square brackets hold a name for the symbol before them. For an optional part, write a rule with "
           "an empty alternative.");
  }

  void check_directive(const Alternative& alternative, const Piece& piece, std::vector<std::string>& seen) {
    const std::string directive = directive_of(piece, text_);
    if (std::ranges::count(seen, directive) > 0 && !directive.starts_with("expect")) {
      return refuse(piece.span, fmt::format("Bison takes only one `%{}` in an alternative.", directive),
                    removal_of(piece));
    }
    seen.push_back(directive);
    if (directive == "empty" && !alternative.items.empty() &&
        alternative.items.back().kind != Expression::Kind::Predicate) {
      refuse(piece.span, "Bison refuses `%empty` in an alternative that is not empty.", removal_of(piece));
    } else if (directive == "dprec" && piece.span.in(text_).find_first_of("123456789") == std::string_view::npos) {
      refuse(piece.span, "Bison needs a number above 0 after `%dprec`.");
    } else if ((directive == "dprec" || directive == "merge") && !details_.is_glr) {
      diagnostics_.push_back(no_effect(
          {kMainFile, piece.span}, fmt::format("Bison ignores `%{}` unless the file has `%glr-parser`.", directive)));
    }
  }

  const LoadedGrammar& loaded_;
  const Syntax& syntax_;
  const Details& details_;
  std::string_view text_;
  std::vector<Diagnostic>& diagnostics_;
};

}  // namespace

std::string directive_of(const Piece& piece, std::string_view text) {
  const std::string_view rest = piece.span.in(text).substr(1);
  std::string name(rest.begin(), std::ranges::find_if_not(rest, continues_identifier));
  std::ranges::replace(name, '_', '-');
  return name;
}

void check_rules(const LoadedGrammar& loaded, const DeclaredSymbols& declared, std::vector<Diagnostic>& diagnostics) {
  RuleChecker checker(loaded, diagnostics);
  for (const Rule& rule : loaded.syntax().rules) {
    if (rule.kind == Rule::Kind::Rule && !rule.implicit) checker.check_rule(rule);
  }
  checker.check_terminals(declared);
  checker.check_starts();
  if (loaded.grammar().start == kNone) diagnostics.push_back(refusal({}, "Bison refuses a file with no rule."));
}

}  // namespace earley::yacc
