#include <algorithm>

#include "server/cli/arguments.h"
#include "server/cli/workbench/commands.h"
#include "server/render/json.h"
#include "server/render/workbench/grammar_text.h"

namespace earley::inline cli {
namespace {

struct CnfArguments {
  GrammarArguments grammar;
  std::vector<std::string> steps;
  bool show_steps = false;
  bool json = false;
};

std::vector<NormalStep> chosen_steps(const std::vector<std::string>& names) {
  if (names.empty()) return {std::begin(kChomskySteps), std::end(kChomskySteps)};
  std::vector<NormalStep> steps;
  for (const std::string& name : names) {
    steps.push_back(*std::ranges::find_if(kChomskySteps, [&](NormalStep step) { return name_of(step) == name; }));
  }
  return steps;
}

nlohmann::json stage_json(const Language& language, const NormalForm& form, const NormalStage& stage) {
  const Grammar& grammar = stage.grammar;
  nlohmann::json rules = nlohmann::json::array();
  for (const ProductionId id : grammar.productions()) {
    std::vector<std::string_view> rhs;
    for (const SymbolId symbol : grammar.rhs(id)) rhs.emplace_back(grammar.symbol(symbol).name);
    rules.push_back({{"lhs", grammar.symbol(grammar.production(id).lhs).name}, {"rhs", rhs}});
  }
  return {{"step", name_of(stage.step)},
          {"start", grammar.symbol(grammar.start).name},
          {"rules", std::move(rules)},
          {"grammar", normal_form_text(language, form, stage)}};
}

int run_cnf(const CnfArguments& arguments, const Console& console) {
  const std::shared_ptr<const Language> language = arguments.grammar.load(console);
  const auto form =
      NormalForm::of(language->grammar(), arguments.grammar.start_in(*language), chosen_steps(arguments.steps));
  if (!form) return report_limit(console, language->syntax().files[kMainFile], normal_form_limit(), arguments.json);
  if (!arguments.json) {
    console.out << (arguments.show_steps ? normal_steps_text(*language, *form)
                                         : normal_form_text(*language, *form, form->stages().back()));
    return kExitClean;
  }
  for (const NormalStage& stage : arguments.show_steps ? writable_stages(*form) : std::span(form->stages()).last(1)) {
    console.out << json_line(stage_json(*language, *form, stage)) << '\n';
  }
  return kExitClean;
}

}  // namespace

Command cnf_command() {
  const auto arguments = std::make_shared<CnfArguments>();
  std::vector<std::string> names;
  for (const NormalStep step : kChomskySteps) names.emplace_back(name_of(step));
  return {"cnf", "Print a grammar's Chomsky normal form, in the bnf notation.",
          all_of_options({arguments->grammar.options(),
                          {{"--step", &arguments->steps, "Take only these steps, in this order.", "STEP", names},
                           {"--show-steps", &arguments->show_steps, "Print the grammar after each step."},
                           json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_cnf(*arguments, console); }};
}

}  // namespace earley::inline cli
