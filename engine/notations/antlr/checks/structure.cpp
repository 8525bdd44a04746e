#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "engine/notations/antlr/checks/review.h"
#include "engine/notations/antlr/references.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

std::string_view kind_word(GrammarKind kind) {
  constexpr auto kWords = std::to_array<std::string_view>({"combined", "lexer", "parser", "tree"});
  return kWords[static_cast<size_t>(kind)];
}

void check_grammar_name(Review& review, FileId file) {
  const SourceFile& source = *review.syntax.files[file];
  const Location where{file, review.outline.files[file].name};
  const std::string stem = std::filesystem::path(source.path()).stem().string();
  const std::string_view name = review.syntax.text_at(where);
  // A text that is no file yet has no name to differ from.
  if (name == stem || (source.extension() != ".g4" && source.extension() != ".g")) return;
  Diagnostic& error = review.refuse(
      {8, 8}, where, fmt::format("The grammar is called `{}`, and its file `{}{}`", name, stem, source.extension()),
      "Give them one name.");
  if (!stem.empty() && !is_digit(stem[0]) && std::ranges::all_of(stem, is_name_part)) {
    error.fixes.push_back({fmt::format("Call the grammar `{}`", stem), {{where, stem}}});
  }
}

void check_import(Review& review, const Import& import) {
  const FileId importer = import.where.file;
  const bool is_vocabulary = import.file == kNone || review.root_of(import.file) == import.file;
  if (is_vocabulary || (review.is_four && review.root_of(importer) != importer)) return;
  const FileOutline& user = review.outline.files[importer];
  const FileOutline& used = review.outline.files[import.file];
  const bool is_combined = user.kind == GrammarKind::Combined;
  const bool fits = used.kind == GrammarKind::Combined
                        ? is_combined && review.is_four
                        : used.kind == user.kind || (is_combined && used.kind != GrammarKind::Tree);
  if (!fits) {
    review.refuse({111, 161}, import.where,
                  fmt::format("A {} grammar cannot import a {} grammar", kind_word(user.kind), kind_word(used.kind)),
                  used.kind == GrammarKind::Lexer ? "To use its tokens, name it in the option `tokenVocab`." : "");
  }
  const std::string own(review.text(importer, user.name));
  const std::string_view name = review.text(import.file, used.name);
  if (is_combined && (name == own + "Lexer" || name == own + "Parser")) {
    review.refuse({113, 163}, import.where, fmt::format("`{}` generates a `{}` of its own", own, name),
                  "Give the imported grammar another name.");
  }
}

/// `in_lexer` is which half of a combined grammar is built. ANTLR 4 shows both halves nearly all the actions.
void check_named_actions(Review& review, FileId file, bool in_lexer, std::set<Span>& reported) {
  const FileOutline& outline = review.outline.files[file];
  const std::string_view own_scope = in_lexer ? "lexer" : outline.kind == GrammarKind::Tree ? "treeparser" : "parser";
  std::map<std::pair<std::string_view, std::string_view>, const NamedCode*> known;
  std::string_view scope = own_scope;
  for (const NamedCode& action : outline.named_actions) {
    const std::string_view written = review.text(file, action.scope);
    if (outline.kind == GrammarKind::Combined && !in_lexer && written == "lexer" && review.is_four) continue;
    // To ANTLR 4, an action with no scope is in that of the action before it.
    if (!written.empty() || !review.is_four) scope = written.empty() ? own_scope : written;
    const std::string_view name = review.text(file, action.name);
    const auto [first, is_new] = known.try_emplace({scope, name}, &action);
    if (is_new || !reported.insert(action.name).second) continue;
    const bool lacks_scope = first->second->scope.empty() != written.empty();
    review
        .refuse({94, 144}, {file, action.name}, fmt::format("The {} gets two `@{}` actions", scope, name),
                lacks_scope ? "Write `lexer::` or `parser::` before the name of each." : "Join them.")
        .related = {{{file, first->second->name}, "The first."}};
  }
}

void check_file(Review& review, FileId file) {
  const FileOutline& outline = review.outline.files[file];
  const bool is_root = outline.root == file;
  if (outline.name.empty()) return;
  if (is_root || !review.is_four) {
    check_grammar_name(review, file);
    for (const Span word : outline.repeated_statements) {
      review.refuse({54, 100}, {file, word}, fmt::format("A grammar can have only one `{}`", review.text(file, word)),
                    "Join it to the first.");
    }
  }
  for (const Span name : outline.declared_tokens) {
    if (is_token_name(review.text(file, name))) continue;
    review.refuse({60, 100}, {file, name}, "A token's name starts with a capital");
  }
  std::set<Span> reported;
  if (outline.kind != GrammarKind::Lexer) check_named_actions(review, file, false, reported);
  const auto is_lexed = [](const Rule& rule) { return rule.kind != Rule::Kind::Rule && !rule.alternatives.empty(); };
  const auto is_literal = [&](const SymbolId terminal) {
    const Expression* spelling = review.grammar.symbol(terminal).expression;
    return spelling != nullptr && spelling->kind == Expression::Kind::Literal;
  };
  bool has_lexer = outline.kind == GrammarKind::Lexer;
  if (outline.kind == GrammarKind::Combined && is_root && review.is_four && outline.named_actions.size() > 1) {
    has_lexer = std::ranges::any_of(review.syntax.rules, is_lexed);
    for (const SymbolId terminal : review.grammar.terminals()) has_lexer |= is_literal(terminal);
  }
  if (has_lexer) check_named_actions(review, file, true, reported);
}

void check_rule_kinds(Review& review) {
  bool has_own_rule = false;
  const GrammarKind main_kind = review.kind_of_root(kMainFile);
  for (const Rule& rule : review.syntax.rules) {
    // An entry of `tokens { }` has no colon.
    if (rule.definitions[0].mark.empty()) continue;
    const FileId file = rule.where().file;
    const GrammarKind kind = review.kind_of_root(file);
    const bool in_lexer = rule.kind != Rule::Kind::Rule;
    if (in_lexer && (kind == GrammarKind::Parser || kind == GrammarKind::Tree)) {
      review.refuse({52, 102}, rule.where(),
                    fmt::format("A {} grammar cannot have the lexer rule `{}`", kind_word(kind), rule.name),
                    "Move it to the lexer grammar, or start its name in lower case.");
    } else if (!in_lexer && kind == GrammarKind::Lexer) {
      review.refuse({53, 103}, rule.where(), fmt::format("A lexer grammar cannot have the parser rule `{}`", rule.name),
                    "Move it to the parser grammar, or start its name with a capital.");
    }
    has_own_rule |= review.root_of(file) == kMainFile && review.outline.files[file].has_rule &&
                    (main_kind != GrammarKind::Combined || !in_lexer);
  }
  if (has_own_rule || !review.is_whole) return;
  const bool has_tokens = main_kind == GrammarKind::Combined && review.outline.files[kMainFile].has_rule;
  Diagnostic& error =
      review.refuse({99, 150}, {kMainFile, review.outline.files[kMainFile].name},
                    has_tokens                                      ? "This combined grammar has no parser rule"
                    : review.outline.files[kMainFile].modes.empty() ? "This grammar has no rule"
                                                                    : "This grammar has no rule before its first mode",
                    has_tokens ? "If it is only a lexer, start it with `lexer grammar`." : "");
  const std::string_view text = review.syntax.files[kMainFile]->text();
  const auto header = static_cast<uint32_t>(text.rfind("grammar", review.outline.files[kMainFile].name.begin - 1));
  if (has_tokens) error.fixes.push_back({"Make it a lexer grammar", {TextEdit::insert(header, "lexer ")}});
}

/// The first use of each name that has no rule.
using Missing = std::map<std::string_view, Location>;

void check_names_in_tokens(Review& review, Missing& missing) {
  for (const Rule& rule : review.syntax.rules) {
    if (rule.kind == Rule::Kind::Rule) continue;
    for_each_name(rule, [&](const Expression& name) {
      const Rule* used = review.find(name.text);
      if (!is_token_name(name.text)) {
        review.refuse({160, 106}, name.where, fmt::format("A lexer rule cannot use the parser rule `{}`", name.text),
                      "A rule that tokens use has a name that starts with a capital.");
      } else if (used == nullptr || used->alternatives.empty()) {
        missing.try_emplace(name.text, name.where);
      } else if (review.root_of(name.where.file) == kMainFile && review.root_of(used->where().file) != kMainFile) {
        review.refuse({56, 106}, name.where, fmt::format("`{}` is a rule of the vocabulary", name.text),
                      "A vocabulary gives only the numbers of its tokens. To use its rules, import it.");
      }
    });
  }
}

void find_missing_rules(const Review& review, Missing& missing) {
  const auto check = [&](const Expression* name) {
    if (name == nullptr || name->kind != Expression::Kind::Name || is_token_name(name->text)) return;
    if (review.find(name->text) == nullptr) missing.try_emplace(name->text, name->where);
  };
  // Lowering has made a terminal of each name that has no rule.
  for (const SymbolId terminal : review.grammar.terminals()) check(review.grammar.symbol(terminal).expression);
  if (review.is_four) return;
  for (const Rule& rule : review.syntax.rules) {
    walk_expressions(review.outline.of(rule).lookaheads, [&](const Expression& part) { check(&part); });
  }
}

/// Each has a warning of its own, so one error does for all.
void refuse_missing(Review& review, const Missing& missing) {
  if (missing.empty() || !review.is_whole) return;
  std::vector<std::string> names;
  for (const auto& entry : missing) names.push_back(quoted_excerpt(entry.first));
  review.refuse({56, 106}, std::ranges::min_element(missing, {}, &Missing::value_type::second)->second,
                fmt::format("There is no rule {}", listed(names, "or")),
                names.size() == 1 ? "" : "If this grammar is only ever imported, mark it with `// @parser earley`.");
}

}  // namespace

void check_structure(Review& review) {
  for (const FileId file : review.files()) check_file(review, file);
  for (const Import& import : review.syntax.imports) check_import(review, import);
  check_rule_kinds(review);
  Missing missing;
  check_names_in_tokens(review, missing);
  find_missing_rules(review, missing);
  refuse_missing(review, missing);
}

}  // namespace earley::antlr
