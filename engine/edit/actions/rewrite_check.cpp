#include "engine/edit/actions/rewrite_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "engine/analysis/text_parser.h"
#include "engine/edit/actions/tag_writer.h"
#include "engine/edit/reread.h"
#include "engine/grammar/lr/actions.h"
#include "engine/text/display.h"
#include "engine/workbench/compare.h"

namespace earley::editing {
namespace {

std::string objection_to_text(const Syntax& before, const Syntax& after) {
  if (after.notation != before.notation || count_errors(after) > count_errors(before) ||
      after.conventions.bare_names_are_terminals != before.conventions.bare_names_are_terminals) {
    return "The result could not be read as it was meant.";
  }
  return keeps_comments_and_code(before, after) ? "" : "A comment or an action would be lost.";
}

std::string objection_to_witness(const Language& after, const std::string& rule, const KnownFlaw& flaw,
                                 const std::stop_token& stop) {
  std::map<std::string_view, SymbolId> terminals;
  for (const SymbolId id : after.grammar().terminals()) terminals.try_emplace(after.grammar().symbol(id).name, id);
  std::vector<SymbolId> tokens;
  for (const std::string& name : flaw.tokens) {
    if (terminals.contains(name)) tokens.push_back(terminals.at(name));
  }
  const SymbolId start = after.grammar().find_rule(rule);
  if (start != kNone && tokens.size() == flaw.tokens.size()) {
    TextParser parser(after);
    const Parse parse = parser.parse_tokens(tokens, {.start = start, .parse = {kMaxSampleSteps, stop}});
    if (parse.accepted() && count_trees(parse.forest).clamped == 1) return "";
  }
  return "The witness would not have exactly one parse.";
}

/// A yacc parser can lose sentences to a conflict, and an operator in a rule of its own loses its precedence.
std::string objection_to_conflicts(const Language& before, const Language& after, const std::stop_token& stop) {
  const auto conflicts_of = [&](const Language& language) {
    const ConflictCounts counts = count_conflicts(language.grammar(), stop).value_or(ConflictCounts{});
    return counts.shift_reduce + counts.reduce_reduce;
  };
  const uint32_t conflicts = conflicts_of(after);
  const bool adds_one = conflicts > 0 && conflicts > conflicts_of(before);
  return adds_one ? "The LALR(1) tables would have more conflicts." : "";
}

/// Each sample's text, rule and outcome. A sample may move, so their order does not count.
std::multiset<std::array<std::string, 3>> outcomes(const Language& language, std::span<const SampleResult> results,
                                                   const Promise& promise) {
  std::multiset<std::array<std::string, 3>> found;
  for (const SampleResult& result : results) {
    const std::string acceptance = result.parse.accepted() ? "accepted" : "rejected";
    found.insert({result.text, result.rule == kNone ? "" : language.grammar().symbol(result.rule).name,
                  promise.keeps_counts || !result.obstacle.empty() ? result.parses() : acceptance});
  }
  return found;
}

std::string objection_to_samples(const EditContext& context, const Language& after, const Promise& promise,
                                 const std::stop_token& stop) {
  SampleOptions options = context.known.sample_options;
  options.stop = stop;
  const auto kept = outcomes(after, run_samples(after, options), promise);
  for (const auto& outcome : outcomes(context.language, context.known.samples, promise)) {
    if (!kept.contains(outcome)) return fmt::format("The sample `{}` would parse differently.", excerpt(outcome[0]));
  }
  return "";
}

std::string objection_to_sentences(const Language& before, const Language& after, const std::string& rule,
                                   const std::stop_token& stop) {
  const auto name_of_start = [](const Language& language) {
    return language.grammar().start == kNone ? "" : language.grammar().symbol(language.grammar().start).name;
  };
  if (name_of_start(before) != name_of_start(after)) return "The start symbol would change.";
  for (const std::string& name : std::set{rule, name_of_start(before)}) {
    CompareOptions options = CompareOptions::quick(stop);
    options.old_start = before.grammar().find_rule(name);
    options.new_start = after.grammar().find_rule(name);
    // A template has no sentences of its own.
    if (options.old_start == kNone || options.new_start == kNone) continue;
    if (compare_languages(before, after, options).languages_differ()) {
      return fmt::format("`{}` would not have the same sentences.", printable(name));
    }
  }
  return "";
}

}  // namespace

Change check_rewrite(const EditContext& context, Edits edits, const Promise& promise, const std::stop_token& stop) {
  std::unique_ptr<Language> after = reload(context.syntax, edits, context.known.preferred_lexer);
  // Lark's default lexer depends on the rules, and another lexer would accept other texts.
  if (after->lexer_kind() != context.language.lexer_kind()) {
    edits.insert(edits.begin(), set_lexer_tag(context, context.language.lexer_kind()));
    after = reload(context.syntax, edits, context.known.preferred_lexer);
  }
  const std::string& rule = context.syntax.rules[promise.rule].name;
  std::string objection = objection_to_text(context.syntax, after->syntax());
  if (objection.empty() && promise.fixes != nullptr)
    objection = objection_to_witness(*after, rule, *promise.fixes, stop);
  if (objection.empty()) objection = objection_to_samples(context, *after, promise, stop);
  if (objection.empty()) objection = objection_to_sentences(context.language, *after, rule, stop);
  if (objection.empty() && promise.keeps_counts && context.style.has_declarations())
    objection = objection_to_conflicts(context.language, *after, stop);
  // A search that was cut short has shown nothing.
  if (stop.stop_requested()) objection = "The check was stopped.";
  return objection.empty() ? Change{std::move(edits)} : Change::refused(objection);
}

Offer fix_of(const EditContext& context, const KnownFlaw& flaw, RuleId rule, std::string title, Edits edits) {
  return {std::move(title), Offer::Kind::Fix, flaw.name, "ambiguous-rule",
          checked(context, std::move(edits), {.rule = rule, .fixes = &flaw})};
}

}  // namespace earley::editing
