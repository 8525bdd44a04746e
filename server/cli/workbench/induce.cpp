#include <fmt/format.h>

#include "engine/workbench/bnf_writer.h"
#include "server/cli/arguments.h"
#include "server/cli/workbench/commands.h"
#include "server/cli/workbench/treebank_arguments.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

/// Beyond it, names grow long and no rule is shared.
constexpr uint64_t kMaxMarkovOrder = 20;

struct InduceArguments {
  TreebankArguments treebank;
  InduceOptions options;
  bool json = false;
};

nlohmann::json induced_json(const InducedGrammar& induced, size_t tree_count) {
  const Grammar& grammar = induced.grammar;
  const std::vector<std::string> terminals = induced_terminals(induced);
  nlohmann::json rules = nlohmann::json::array();
  for (const ProductionId id : grammar.productions()) {
    std::vector<std::string> rhs;
    for (const SymbolId symbol : grammar.rhs(id))
      rhs.push_back(grammar.is_terminal(symbol) ? terminals[symbol] : grammar.symbol(symbol).name);
    rules.push_back({{"lhs", grammar.symbol(grammar.production(id).lhs).name},
                     {"rhs", rhs},
                     {"count", induced.counts[id]},
                     {"weight", induced.weights[id]}});
  }
  return {{"trees", tree_count},
          {"start", grammar.symbol(grammar.start).name},
          {"rules", std::move(rules)},
          {"grammar", write_induced(induced)}};
}

int run_induce(const InduceArguments& arguments, const Console& console) {
  if (arguments.options.markov > kMaxMarkovOrder)
    throw CommandError(fmt::format("limit: --markov takes at most {}", kMaxMarkovOrder));
  const std::vector<TreebankTree> trees = arguments.treebank.read(console);
  if (trees.empty()) return kExitCouldNotRun;
  const InducedGrammar induced = induce_grammar(trees, arguments.options);
  console.out << (arguments.json ? json_line(induced_json(induced, trees.size())) + '\n' : write_induced(induced));
  return kExitClean;
}

}  // namespace

Command induce_command() {
  const auto arguments = std::make_shared<InduceArguments>();
  return {"induce", "Read a weighted grammar off bracketed trees.",
          all_of_options(
              {arguments->treebank.options(),
               {{"--unknown-words", &arguments->options.unknown_words, "Add classes for words that the trees lack."},
                {"--parents", &arguments->options.parents, "Tell labels apart by their parent's label."},
                {"--markov", &arguments->options.markov,
                 "Cut rules into steps of one child, which depends on the N before it.", "N"},
                json_option(arguments->json)}}),
          [arguments](const Console& console) { return run_induce(*arguments, console); }};
}

}  // namespace earley::inline cli
