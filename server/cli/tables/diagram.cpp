#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "engine/text/display.h"
#include "server/cli/tables/picture_arguments.h"
#include "server/cli/tables/tabled_grammar.h"
#include "server/native/threads.h"
#include "server/render/diagrams/rule_pages.h"

namespace earley::inline cli {

namespace {

struct DiagramArguments {
  GrammarArguments grammar;
  PictureArguments picture;
  std::string format = "text";
  std::optional<uint64_t> flaw;
  double budget = 1;
  bool as_written = false;
};

/// The rules in the order written, and then the tokens.
std::vector<RuleId> drawn_rules(const Syntax& syntax) {
  std::vector<RuleId> rules;
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    if (has_diagram(syntax.rules[id])) rules.push_back(id);
  }
  std::stable_partition(rules.begin(), rules.end(),
                        [&](RuleId id) { return syntax.rules[id].kind == Rule::Kind::Rule; });
  return rules;
}

/// Those that the arguments ask for. There is at least one.
std::vector<RuleId> chosen_rules(const Language& language, const DiagramArguments& arguments) {
  const Syntax& syntax = language.syntax();
  if (const RuleId named = arguments.picture.rule_in(RuleFinder(syntax)); named != kNone) {
    if (has_diagram(syntax.rules[named])) return {named};
    throw CommandError(quoted_excerpt(syntax.rules[named].name) + " is only declared, so it has no diagram");
  }
  const bool draws_one = arguments.format == "svg" || arguments.flaw > 0U;
  const SymbolId start = arguments.grammar.start_in(language);
  if (draws_one && start != kNone) return {language.grammar().symbol(start).rule};
  std::vector<RuleId> rules = drawn_rules(syntax);
  if (rules.empty()) throw CommandError(arguments.grammar.path + " has no rule to draw");
  return rules;
}

/// Null for none.
const Flaw* chosen_flaw(const std::vector<const Flaw*>& flaws, const DiagramArguments& arguments) {
  if (arguments.flaw > flaws.size()) {
    throw CommandError(
        fmt::format("there is no flaw {}: the search found {} in this rule", *arguments.flaw, flaws.size()));
  }
  return flaws.empty() ? nullptr : flaws[arguments.flaw.value_or(1) - 1];
}

int run_diagram(const DiagramArguments& arguments, const Console& console) {
  const uint32_t columns = arguments.picture.columns();
  const std::shared_ptr<const Language> language =
      arguments.grammar.load(console, GrammarArguments::Needs::RulesOrTokens);
  const Syntax& syntax = language->syntax();
  const std::vector<RuleId> rules = chosen_rules(*language, arguments);
  const bool searches = arguments.flaw != 0U && syntax.rules[rules[0]].kind == Rule::Kind::Rule;
  const Verdicts verdicts =
      searches ? decide(*language, {.budget = arguments.budget, .side_by_side = on_two_threads}) : Verdicts();
  const RulePages pages(*language, verdicts, arguments.as_written);
  const Flaw* const flaw = chosen_flaw(pages.flaws_of(rules[0]), arguments);

  if (arguments.format == "svg") {
    const RailroadOptions options{.columns = columns, .as_written = arguments.as_written, .flaw = flaw};
    console.out << drawing_svg(railroad_of(*language, pages.rules(), rules[0], options), syntax.rules[rules[0]].name,
                               arguments.picture.theme());
    return kExitClean;
  }
  const auto write = [&](Page& page) {
    if (arguments.flaw && flaw != nullptr) {
      pages.write_live({.rule = rules[0], .flaw = flaw->id}, page);
    } else {
      for (const RuleId rule : rules) pages.write_whole(rule, page);
    }
  };
  if (arguments.format == "text") {
    TextPage page(columns, false);
    write(page);
    console.out << page.text();
    return kExitClean;
  }
  HtmlPage page(columns, [&](const PageAddress& address) {
    const bool is_here = address.view == PageAddress::View::Diagram && !address.flaw && !address.is_plain &&
                         (rules.size() > 1 || address.rule == rules[0]);
    return is_here ? anchor_for(syntax.rules[address.rule].name) : "";
  });
  write(page);
  console.out << page.document(document_title(syntax), arguments.picture.theme());
  return kExitClean;
}

}  // namespace

Command diagram_command() {
  const auto arguments = std::make_shared<DiagramArguments>();
  return {"diagram", "Draw railroad diagrams of a grammar's rules, with the two paths of each flaw.",
          all_of_options(
              {arguments->grammar.options(),
               arguments->picture.options("Draw only this rule or token."),
               {{"--format",
                 &arguments->format,
                 "SVG holds one rule, and HTML is one linked page.",
                 "F",
                 {"text", "svg", "html"}},
                {"--flaw", &arguments->flaw, "Draw only the rule's flaw number K, or with 0 none.", "K"},
                {"--budget", &arguments->budget, "Search for flaws with steps worth about N seconds. Default 1.", "N"},
                {"--as-written", &arguments->as_written, "Do not turn lists into loops."}}}),
          [arguments](const Console& console) { return run_diagram(*arguments, console); }};
}

}  // namespace earley::inline cli
