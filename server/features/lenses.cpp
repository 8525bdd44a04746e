#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/text/display.h"
#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/features/profile.h"
#include "server/features/rule_conflicts.h"
#include "server/features/status.h"
#include "server/features/targets.h"
#include "server/render/text.h"

namespace earley::inline features {
namespace {

std::string recursion_title(const Facts& facts, SymbolId rule) {
  const bool is_left = facts.holds(Fact::LeftRecursive, rule);
  const bool is_right = facts.holds(Fact::RightRecursive, rule);
  return is_left && is_right ? "left- and right-recursive"
         : is_left           ? "left-recursive"
         : is_right          ? "right-recursive"
                             : "";
}

class LensWriter {
 public:
  LensWriter(const Context& context, const Document& document)
      : context_(context), document_(document), language_(document.language()) {}

  void add_sample_lenses() {
    if (language_.tags().samples.empty()) return;
    const std::vector<SampleResult>& all = document_.samples(context_.stop);
    const std::vector<Target> targets = sample_targets(document_, all);
    for (const Sample& sample : language_.tags().samples) {
      const std::span<const SampleResult> results = results_of(sample, all);
      if (results.empty()) continue;
      const SampleResult& shown = most_telling(results);
      const std::string title = sample.files.empty() ? sample_title(language_, shown) : files_title(language_, results);
      add(sample.tag.keyword, sample_command(title, shown, targets[&shown - all.data()]));
    }
  }

  void add_rule_lenses() {
    const std::vector<SymbolId> symbols = symbols_of_rules(document_);
    const std::map<RuleId, ConflictGroup> conflicts = conflicts_by_rule(document_);
    for (RuleId id = 0; id < symbols.size(); ++id) {
      const SymbolId symbol = symbols[id];
      const Location& where = language_.syntax().rules[id].where();
      if (symbol == kNone || where.file != kMainFile || language_.grammar().is_terminal(symbol)) continue;
      if (symbol == language_.grammar().start) add(where.span, grammar_command(symbol));
      add(where.span, rule_command(symbol));
      if (conflicts.contains(id)) add(where.span, show_rule(conflicts_title(document_, conflicts.at(id)), symbol));
    }
  }

  std::vector<lsp::CodeLens> lenses;

 private:
  void add(Span span, lsp::Command command) {
    if (!command.title.empty()) lenses.push_back({context_.range_of(document_.file(), span), std::move(command)});
  }

  lsp::Command show_forest(std::string title, const Target& target) const {
    const std::string& own = context_.settings.forest_command;
    return lsp::command_with(target, own.empty() ? kShowForestCommand : own, std::move(title));
  }

  lsp::Command show_rule(std::string title, SymbolId rule) const {
    const Target target{.uri = document_.uri(), .rule = language_.grammar().symbol(rule).name};
    return title.empty() ? lsp::Command{} : lsp::command_with(target, kShowRuleCommand, std::move(title));
  }

  lsp::Command sample_command(const std::string& title, const SampleResult& result, const Target& target) const {
    if (result.parse.accepted() || !result.obstacle.empty()) return show_forest(title, target);
    return lsp::command_with(target, kShowChartCommand, title);
  }

  std::string ambiguity_title(SymbolId rule) const {
    const RuleVerdict& verdict = document_.verdicts().rules[rule];
    if (verdict.verdict != Verdict::Ambiguous) return "";
    if (language_.tags().is_ambiguous_on_purpose(language_.grammar().symbol(rule).rule)) return "ambiguous on purpose";
    if (!verdict.is_source()) return "ambiguous through " + excerpt(language_.grammar().symbol(verdict.source).name);
    return fmt::format("ambiguous{}: {}", verdict.flaw->settled.empty() ? "" : " but settled",
                       verdict.flaw->cause.title);
  }

  lsp::Command rule_command(SymbolId rule) const {
    const Facts& facts = language_.facts();
    std::vector<std::string> parts{ambiguity_title(rule), facts.holds(Fact::Nullable, rule) ? "nullable" : "",
                                   recursion_title(facts, rule), facts.holds(Fact::Cyclic, rule) ? "cyclic" : ""};
    std::erase(parts, "");
    std::string title = fmt::format("{}", fmt::join(parts, " · "));
    const SymbolId source = document_.verdicts().rules[rule].source;
    return source == kNone ? show_rule(title, rule) : show_forest(title, witness_target(document_, source));
  }

  lsp::Command grammar_command(SymbolId start) const {
    const Verdicts& verdicts = document_.verdicts();
    const std::string title = "grammar: " + grammar_verdict_title(verdicts);
    if (verdicts.grammar.verdict == Verdict::Ambiguous) {
      const bool is_said_already = verdicts.rules[start].verdict == Verdict::Ambiguous;
      return is_said_already ? lsp::Command{} : show_forest(title, witness_target(document_, verdicts.grammar.source));
    }
    if (!verdicts.token_ambiguities.empty()) {
      return show_forest(title, token_ambiguity_target(document_, verdicts.token_ambiguities.front()));
    }
    return verdicts.grammar.verdict == Verdict::Unknown ? search_command(title) : show_rule(title, start);
  }

  lsp::Command search_command(const std::string& title) const {
    SearchArgument argument{document_.uri()};
    if (document_.state().is_searching)
      return lsp::command_with(argument, kStopSearchCommand, "grammar: searching… · stop");
    const double budget = context_.settings.budget;
    if (budget == 0) return {};
    const SearchResult* const findings = document_.state().findings.get();
    // An edit that leaves the question as it was also leaves the search's own account of how far it went.
    if (findings != nullptr && findings->verdicts.grammar.reason == document_.verdicts().grammar.reason) {
      return lsp::command_with(argument, kSearchLongerCommand, title + " · search longer");
    }
    argument.budget = budget;
    return lsp::command_with(argument, kSearchLongerCommand, "grammar: changed · search now");
  }

  const Context& context_;
  const Document& document_;
  const Language& language_;
};

std::vector<lsp::CodeLens> code_lenses(const Context& context, const lsp::TextDocumentParams& params) {
  const Document& document = context.document(params.textDocument.uri);
  if (!document.is_grammar()) return {};
  LensWriter writer(context, document);
  if (context.settings.sample_lenses) writer.add_sample_lenses();
  if (context.settings.rule_lenses) writer.add_rule_lenses();
  for (lsp::CodeLens& lens : profile_lenses(context, document)) writer.lenses.push_back(std::move(lens));
  std::ranges::stable_sort(writer.lenses, {}, &lsp::CodeLens::range);
  return std::move(writer.lenses);
}

}  // namespace

void add_lenses(Handlers& handlers) {
  handlers.request("textDocument/codeLens", code_lenses);
  handlers.announce("codeLensProvider", {{"resolveProvider", false}});
}

}  // namespace earley::inline features
