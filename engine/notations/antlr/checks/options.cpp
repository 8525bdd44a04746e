#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/notations/antlr/checks/review.h"
#include "engine/syntax/import_place.h"
#include "engine/text/display.h"

namespace earley::antlr {

namespace {

using Holder = OptionList::Holder;
using OptionNames = std::initializer_list<std::string_view>;

constexpr auto kTargets = std::to_array<std::string_view>(
    {"Cpp", "CSharp", "Dart", "Go", "Java", "JavaScript", "PHP", "Python3", "Swift", "TypeScript"});

bool is_among(std::string_view name, OptionNames names) { return std::ranges::count(names, name) > 0; }

/// Whether ANTLR 3 knows the option there.
bool is_option_of_three(std::string_view name, Holder holder, GrammarKind kind) {
  if (holder == Holder::Element) return is_among(name, {"", "node", "type", "text", "assoc"});
  if (is_among(name, {"k", "backtrack", "memoize"})) return true;
  if (holder != Holder::Grammar) return name == "greedy";
  if (is_among(name, {"language", "tokenVocab", "TokenLabelType", "superClass"})) return true;
  if (name == "filter") return kind == GrammarKind::Lexer || kind == GrammarKind::Tree;
  return kind != GrammarKind::Lexer && is_among(name, {"output", "rewrite", "ASTLabelType"});
}

/// Whether ANTLR 4 knows the option there. `assoc` has a check of its own.
bool is_option_of_four(std::string_view name, Holder holder, bool in_lexer) {
  switch (holder) {
    case Holder::Grammar:
      return is_among(name, {"superClass", "contextSuperClass", "TokenLabelType", "tokenVocab", "language",
                             "accessLevel", "exportMacro", "caseInsensitive"});
    case Holder::Rule: return in_lexer && name == "caseInsensitive";
    case Holder::Code: return name == "fail";
    case Holder::Element: return name == "p";
    default: return false;
  }
}

class OptionChecker {
 public:
  explicit OptionChecker(Review& review) : review_(review) {}

  void check_grammar(FileId file) {
    const FileOutline& outline = review_.outline.files[file];
    if (review_.is_four && outline.root != file) return check_imported(file);
    for (const OptionList& list : outline.option_lists) check_list(file, list, nullptr);
    const Option* language = outline.option("language");
    if (language == nullptr || std::ranges::count(kTargets, language->value) > 0) return;
    const std::vector<std::string> targets(kTargets.begin(), kTargets.end());
    review_.refuse({31}, {file, language->value_span},
                   fmt::format("ANTLR 4.13 has no target {}", quoted_excerpt(language->value)),
                   fmt::format("It has {}.", listed(targets, "and", targets.size())));
  }

  void check_list(FileId file, const OptionList& list, const Rule* rule) {
    for (const Option& option : list.options) {
      const Location where{file, option.whole};
      const std::string name = quoted_excerpt(option.name.empty() ? option.value : option.name);
      const bool stands_alone = list.options.size() == 1;
      const Span needless = stands_alone ? (list.holder == Holder::Group ? Span() : list.whole)
                                         : (list.holder <= Holder::Group ? option.whole : Span());
      if (!review_.is_four) {
        if (is_option_of_three(option.name, list.holder, review_.outline.files[file].kind)) continue;
        review_.refuse({0, 133}, where, fmt::format("There is no option {} here", name));
      } else if (option.name == "assoc" && list.holder > Holder::Group) {
        check_associativity(*rule, list, option, needless);
      } else if (!is_option_of_four(option.name, list.holder, rule != nullptr && rule->kind != Rule::Kind::Rule)) {
        review_.warn_of_no_effect(
            where,
            fmt::format("ANTLR 4 has no option {} here, and ignores it.{}", name,
                        option.name == "greedy" ? " For a loop that is not greedy, write `*?` or `+?`." : ""),
            needless);
      } else if (option.name == "caseInsensitive") {
        check_case_option(where, option, rule, needless);
      }
    }
  }

 private:
  void check_imported(FileId file) {
    const FileOutline& outline = review_.outline.files[file];
    const std::optional<Location> import = in_main_file(review_.syntax, {file, outline.name});
    if (!import || outline.root != kMainFile) return;
    for (const OptionList& list : outline.option_lists) {
      for (const Option& option : list.options) {
        const Option* own = review_.outline.files[kMainFile].option(option.name);
        if (own != nullptr && own->value == option.value) continue;
        review_
            .warn_of_no_effect(*import,
                               fmt::format("`{}` sets {}, but ANTLR ignores the options of an imported grammar. "
                                           "If it is needed, set it in this file.",
                                           review_.text(file, outline.name), quoted_excerpt(option.name)))
            .related = {{{file, option.whole}, "The option."}};
      }
    }
  }

  void check_case_option(Location where, const Option& option, const Rule* rule, Span needless) {
    const FileOutline& outline = review_.outline.files[where.file];
    if (option.value != "true" && option.value != "false") {
      review_.warn_of_no_effect(where, "`caseInsensitive` is `true` or `false`. ANTLR ignores any other value.");
    } else if (rule == nullptr && outline.kind == GrammarKind::Parser) {
      review_.warn_of_no_effect(
          where, "`caseInsensitive` has no effect in a parser grammar. Set it in the lexer grammar.", needless);
    } else if (rule != nullptr && (option.value == "true") == review_.syntax.conventions.ignore_case) {
      review_.warn_of_no_effect(
          where, fmt::format("`caseInsensitive` is {} for the whole grammar already.", option.value), needless);
    }
  }

  void check_associativity(const Rule& rule, const OptionList& list, const Option& option, Span needless) {
    const Location where{rule.where().file, list.whole};
    const RuleOutline& outline = review_.outline.of(rule);
    const Alternative& alternative = *std::ranges::upper_bound(
        rule.alternatives, list.whole.begin, {}, [](const Alternative& one) { return one.where.span.end; });
    const bool is_binary = rule.kind == Rule::Kind::Rule && fixity_of(rule, alternative, outline) == Fixity::Binary;
    const bool is_first = alternative.where.span.begin == list.whole.begin;
    const std::string written = quoted_excerpt(review_.syntax.text_at(where));
    if (option.value != "left" && option.value != "right") {
      review_.warn_of_no_effect(where, "`assoc` is `left` or `right`. ANTLR ignores any other value.");
    } else if (!is_binary) {
      review_.warn_of_no_effect(
          where,
          fmt::format("{} has no effect, because this alternative does not both start and end with `{}`.", written,
                      rule.name),
          needless);
    } else if (!is_first) {
      Diagnostic& warning = review_.warn_of_no_effect(
          where,
          fmt::format("{} is ignored here (ANTLR 4 warning 157). It belongs at the start of the alternative.", written),
          needless);
      if (option.value == "left" || alternative.right_associative || warning.fixes.empty()) return;
      if (outline.options_of(Holder::Alternative, alternative.where.span.begin) != nullptr) return;
      warning.fixes[0].title = "Move `<assoc=right>` to the start of the alternative";
      warning.fixes[0].edits.insert(warning.fixes[0].edits.begin(),
                                    TextEdit::insert(alternative.where.span.begin, "<assoc=right> "));
    }
  }

  Review& review_;
};

}  // namespace

void check_options(Review& review) {
  OptionChecker checker(review);
  for (const FileId file : review.files()) checker.check_grammar(file);
  for (const Rule& rule : review.syntax.rules) {
    for (const OptionList& list : review.outline.of(rule).option_lists)
      checker.check_list(rule.where().file, list, &rule);
  }
}

}  // namespace earley::antlr
