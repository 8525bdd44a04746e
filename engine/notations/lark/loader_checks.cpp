#include "engine/notations/lark/loader_checks.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "engine/frontend/refusals.h"
#include "engine/grammar/relations.h"
#include "engine/lexer/token_patterns.h"
#include "engine/notations/lark/body_parser.h"
#include "engine/notations/lark/python_regex.h"
#include "engine/notations/lark/tree_shape.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::lark {

namespace {

constexpr size_t kMostTwinsReported = 20;

bool is_lark_name(std::string_view name) {
  if (name.starts_with('_')) name.remove_prefix(1);
  if (name.empty() || !(is_lower(name[0]) || is_upper(name[0]))) return false;
  return std::ranges::all_of(
      name, [&](char c) { return c == '_' || is_digit(c) || (is_upper(name[0]) ? is_upper(c) : is_lower(c)); });
}

/// Only that module has `\p{…}`, and Lark uses it with `regex=True`.
bool needs_the_regex_module(std::string_view pattern) {
  return pattern.find("\\p{") != std::string_view::npos || pattern.find("\\P{") != std::string_view::npos;
}

class DefinitionChecker {
 public:
  DefinitionChecker(const Syntax& syntax, std::vector<Diagnostic>& diagnostics)
      : syntax_(syntax), diagnostics_(diagnostics) {
    for (const Rule& rule : syntax.rules) rules_.emplace(rule.name, &rule);
  }

  void run() {
    for (const Rule& rule : syntax_.rules) {
      if (rule.damaged || syntax_.files[rule.where().file]->is_built_in()) continue;
      check_head(rule);
      walk_rule(rule, [&](const Expression& item) { check_item(rule, item); });
      for (const Alternative& alternative : rule.alternatives) {
        if (!alternative.label.empty() && alternative.where.file == kMainFile)
          check_name(alternative.where, alternative.label, true);
      }
    }
    const Rule outside;
    walk_expressions(syntax_.ignored, [&](const Expression& item) { check_item(outside, item); });
    if (!undefined_.empty()) diagnostics_.push_back(refusal_of_undefined(syntax_, "Lark", undefined_));
  }

 private:
  void refuse(Location where, std::string message, std::vector<Fix> fixes = {}) {
    diagnostics_.push_back(refusal(where, std::move(message), std::move(fixes)));
  }

  void check_name(Location where, std::string_view name, bool must_be_lower) {
    if (is_lark_name(name) && !(must_be_lower && std::ranges::any_of(name, is_upper))) return;
    refuse(
        where,
        fmt::format("Lark refuses the name {}. It takes an ASCII letter after at most one `_`, and then letters of the "
                    "same case, digits and `_`.{}",
                    quoted_excerpt(name), must_be_lower ? " This one must be in lower case." : ""));
  }

  void check_head(const Rule& rule) {
    const Definition& definition = rule.definitions.front();
    check_name(definition.name, syntax_.text_at(definition.name), false);
    const Location before{definition.name.file, {definition.whole.begin, definition.name.span.begin}};
    std::string_view modifiers = syntax_.text_at(before);
    modifiers.remove_prefix(std::min(modifiers.find_first_of("?!"), modifiers.size()));
    if (modifiers.size() > 1 && modifiers != "?!" && modifiers != "!?") {
      refuse(before, "Lark takes `?` and `!` once each, and right before the rule's name.");
    }
    if (rule.kind == Rule::Kind::Rule && rule.alternatives.empty())
      refuse(definition.name, "Lark can `%declare` only terminals.");
    if (rule.definitions.size() > 1 && definition.body.empty() && definition.mark.empty()) {
      refuse(rule.definitions[1].name, "Lark cannot `%extend` a terminal that is only declared.");
    }
    for (const Expression& parameter : rule.parameters) {
      check_name(parameter.where, syntax_.text_at(parameter.where), true);
      if (rules_.contains(parameter.text) ||
          &*std::ranges::find(rule.parameters, parameter.text, &Expression::text) != &parameter) {
        refuse(parameter.where, "Lark refuses a parameter with the name of a rule or of another parameter. Rename it.");
      }
    }
  }

  /// Lark ends a name where its case changes, so `NAMErule` may be fine. It has its `undefined-symbol` all the same.
  bool is_two_names(std::string_view name) const {
    for (size_t cut = 1; cut < name.size(); ++cut) {
      const std::string_view second = name.substr(cut);
      if (is_lark_name(second) && !is_lark_name(name.substr(0, cut + 1)) && rules_.contains(name.substr(0, cut)))
        return rules_.contains(second);
    }
    return false;
  }

  void check_item(const Rule& rule, const Expression& item) {
    const std::string_view after = syntax_.files[item.where.file]->text().substr(item.where.span.end);
    if (item.kind == Expression::Kind::Repeat && syntax_.text_at(item.where).ends_with('?') && !after.empty() &&
        (is_lower(after[0]) || after[0] == '_')) {
      refuse(item.where, "Lark reads a `?` right before a name as the start of a new rule. Put a blank after it.",
             {{"Add the blank", {{{item.where.file, {item.where.span.end, item.where.span.end}}, " "}}}});
    }
    if (item.kind != Expression::Kind::Name || std::ranges::count(rule.parameters, item.text, &Expression::text) > 0)
      return;
    const auto known = rules_.find(item.text);
    if (known == rules_.end()) {
      if (!is_two_names(item.text) && undefined_names_.insert(item.text).second) undefined_.push_back(item.where);
    } else if (rule.kind != Rule::Kind::Rule && !rule.name.empty() && known->second->alternatives.empty() &&
               !known->second->damaged) {
      refuse(item.where, "Lark cannot build a terminal from one that is only declared.");
    } else if (!rule.parameters.empty() && !item.children.empty() &&
               item.children.size() != known->second->parameters.size()) {
      refuse(item.where, fmt::format("Lark refuses this: `{}` takes {}.", item.text,
                                     counted(known->second->parameters.size(), "argument")));
    }
  }

  const Syntax& syntax_;
  std::vector<Diagnostic>& diagnostics_;
  std::unordered_map<std::string_view, const Rule*> rules_;
  std::set<std::string_view> undefined_names_;
  std::vector<Location> undefined_;
};

}  // namespace

void check_definitions(const LoadedGrammar& loaded, std::vector<Diagnostic>& diagnostics) {
  const Syntax& syntax = loaded.syntax();
  diagnostics = refusals_of_byte_order_marks(syntax, "Lark");
  DefinitionChecker(syntax, diagnostics).run();
  for (const Location alias : std::any_cast<const Details&>(syntax.details).misplaced_aliases) {
    diagnostics.push_back(refusal(
        alias,
        "Lark takes an alias only at the end of a rule's own alternative. Make this one an alternative of a rule."));
  }
}

bool check_patterns(const LoadedGrammar& loaded, bool joins_patterns, std::vector<Diagnostic>& diagnostics) {
  const Syntax& syntax = loaded.syntax();
  const Grammar& grammar = loaded.grammar();
  TokenPatterns patterns(syntax);
  std::vector<std::pair<Location, TokenPattern>> used;
  const std::vector<bool> is_reached = reachable_from(corner_graph(grammar, {}, Corner::Anywhere), {grammar.start});
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (!is_reached[terminal]) continue;
    if (symbol.rule != kNone && !syntax.rules[symbol.rule].alternatives.empty()) {
      used.emplace_back(syntax.rules[symbol.rule].where(), patterns.of(syntax.rules[symbol.rule]));
    } else if (symbol.expression != nullptr && symbol.expression->kind == Expression::Kind::Regex) {
      used.emplace_back(symbol.expression->where, patterns.of(*symbol.expression));
    }
  }
  for (const Expression& ignored : syntax.ignored) used.emplace_back(ignored.where, patterns.of(ignored));

  std::erase_if(used, [](const auto& each) {
    return each.second.kind != TokenPattern::Kind::Regex &&
           !(each.second.kind == TokenPattern::Kind::Literal && each.second.value.empty());
  });
  if (std::ranges::any_of(used, [](const auto& each) { return needs_the_regex_module(each.second.value); }))
    return false;
  bool is_known = true;
  for (const auto& [where, pattern] : used) {
    const PythonVerdict verdict = judge_python_regex(pattern.as_regex());
    if (!verdict.error.empty()) {
      diagnostics.push_back(
          refusal(where, fmt::format("Python's `re` refuses this pattern: {}.{}{}", excerpt(verdict.error, 80),
                                     verdict.advice.empty() ? "" : " ", verdict.advice)));
    } else if (verdict.can_be_empty) {
      diagnostics.push_back(refusal(where,
                                    "Lark refuses a terminal that can be empty. Let it match at least one character, "
                                    "and make it optional where it is used."));
    } else if (verdict.has_global_flags && joins_patterns) {
      diagnostics.push_back(refusal(where,
                                    "Lark's lexer makes one regex of all terminals, so Python refuses flags such as "
                                    "`(?i)`. Put them after the closing `/`."));
    } else if (verdict.has_numbered_reference && joins_patterns) {
      // Python refuses it only where this terminal comes first in one of the lexer's regexes.
      is_known = false;
      diagnostics.push_back(
          {where, Severity::Warning, "dead-token",
           "Lark's lexer makes one regex of all terminals, so a reference such as `\\1` means another "
           "group there. It then fails to compile or to match. Name the group, as in "
           "`(?P<quote>…)` and `(?P=quote)`."});
    }
  }
  return is_known;
}

void check_twins(const LoadedGrammar& loaded, const Expansion& expansion, std::vector<Diagnostic>& diagnostics) {
  if (expansion.twins.empty()) return;
  const Grammar& grammar = loaded.grammar();
  const TreeShape shape(loaded, &expansion);
  // What Lark compares: the alias, and where the `None`s stand among the symbols.
  const auto outcome_of = [&](const Script& way) {
    std::vector<uint64_t> gaps{0};
    std::string_view alias;
    for (const ScriptStep step : way) {
      if (step.child != kNone) {
        gaps.push_back(0);
        continue;
      }
      gaps.back() += shape.placeholders_of(step.reduction);
      const Production& production = grammar.production(step.reduction);
      const Symbol& lhs = grammar.symbol(production.lhs);
      if (!lhs.is_helper()) alias = loaded.syntax().rules[lhs.rule].alternatives[production.alternative].label;
    }
    return std::pair(alias, gaps);
  };
  std::set<Location> reported;
  for (const auto& [first, second] : expansion.twins) {
    std::vector<std::string> names;
    for (const ScriptStep step : second) {
      if (step.child != kNone) names.push_back(grammar.symbol(step.child).name);
    }
    if (names.empty() || outcome_of(first) == outcome_of(second)) continue;
    const auto last = std::find_if(second.rbegin(), second.rend(), [](ScriptStep step) { return step.child == kNone; });
    const Location where =
        grammar
            .production((last != second.rend() ? *last : *std::ranges::find(first, SymbolId(kNone), &ScriptStep::child))
                            .reduction)
            .where;
    if (reported.size() == kMostTwinsReported || !reported.insert(where).second) continue;
    diagnostics.push_back(
        refusal(where, fmt::format("Lark refuses this (\"Rules defined twice\"): the rule can match {} in two ways "
                                   "that give different trees. {}",
                                   quoted_excerpt(fmt::format("{}", fmt::join(names, " ")), 80),
                                   outcome_of(first).first != outcome_of(second).first
                                       ? "They differ in their alias."
                                       : "Write `x?` in place of `[x]`, or take one of the ways out.")));
  }
}

}  // namespace earley::lark
