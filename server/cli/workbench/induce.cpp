#include <fmt/format.h>

#include <algorithm>

#include "engine/text/characters.h"
#include "engine/workbench/bnf_writer.h"
#include "server/cli/arguments.h"
#include "server/cli/workbench/commands.h"
#include "server/render/json.h"

namespace earley::inline cli {
namespace {

struct InduceArguments {
  std::vector<std::string> paths;
  bool keep_tags = false;
  bool json = false;
};

std::optional<Diagnostic> word_with_blank(const TreebankTree& entry) {
  for (const BracketNode& node : entry.tree.nodes) {
    if (!node.is_word || std::ranges::none_of(node.text, is_space)) continue;
    return Diagnostic{{entry.where.file, node.where},
                      Severity::Error,
                      "syntax",
                      "This word has a blank, where its sentence would be cut."};
  }
  return std::nullopt;
}

nlohmann::json induced_json(const InducedGrammar& induced, size_t tree_count) {
  const Grammar& grammar = induced.grammar;
  nlohmann::json rules = nlohmann::json::array();
  for (const ProductionId id : grammar.productions()) {
    std::vector<std::string> rhs;
    for (const SymbolId symbol : grammar.rhs(id)) {
      const std::string& name = grammar.symbol(symbol).name;
      rhs.push_back(grammar.is_terminal(symbol) ? bnf_literal(name) : name);
    }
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
  std::vector<SharedFile> files;
  std::vector<TreebankTree> trees;
  size_t bytes = 0;
  for (const std::string& path : arguments.paths) {
    const auto id = static_cast<FileId>(files.size());
    const std::string_view text = files.emplace_back(read_argument(path, console, kMaxTreebankBytes))->text();
    if ((bytes += text.size()) > kMaxTreebankBytes) {
      throw CommandError(
          fmt::format("limit: with {} the treebank is larger than {} MiB", path, kMaxTreebankBytes >> 20));
    }
    Treebank treebank = read_treebank(text, id, arguments.keep_tags ? FunctionTags::Keep : FunctionTags::Strip);
    if (treebank.error) return refuse_input(console, files, *treebank.error);
    const Location first = treebank.trees.front().where;
    std::erase_if(treebank.trees, [](const TreebankTree& entry) { return entry.tree.nodes.empty(); });
    if (treebank.trees.empty())
      return refuse_input(console, files, {first, Severity::Error, "syntax", "No tree here has a word."});
    for (TreebankTree& entry : treebank.trees) {
      if (const std::optional<Diagnostic> error = word_with_blank(entry)) return refuse_input(console, files, *error);
      trees.push_back(std::move(entry));
    }
  }
  const InducedGrammar induced = induce_grammar(trees);
  console.out << (arguments.json ? json_line(induced_json(induced, trees.size())) + '\n' : write_induced(induced));
  return kExitClean;
}

}  // namespace

Command induce_command() {
  const auto arguments = std::make_shared<InduceArguments>();
  return {"induce",
          "Read a weighted grammar off bracketed trees.",
          {{"TREEBANK", &arguments->paths, "Files of Penn-style trees, or - for standard input."},
           {"--keep-function-tags", &arguments->keep_tags, "Keep labels such as NP-SBJ whole."},
           json_option(arguments->json)},
          [arguments](const Console& console) { return run_induce(*arguments, console); }};
}

}  // namespace earley::inline cli
