#include "server/cli/workbench/treebank_arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/characters.h"
#include "server/cli/arguments.h"

namespace earley::inline cli {

namespace {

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

}  // namespace

std::vector<CommandOption> TreebankArguments::options() {
  return {{"TREEBANK", &paths, "Files of Penn-style trees, or - for standard input."},
          {"--keep-function-tags", &keep_tags, "Keep labels such as NP-SBJ whole."}};
}

std::vector<TreebankTree> TreebankArguments::read(const Console& console) const {
  std::vector<SharedFile> files;
  const auto refuse = [&](const Diagnostic& diagnostic) {
    console.report(files, diagnostic);
    return std::vector<TreebankTree>();
  };
  std::vector<TreebankTree> trees;
  size_t bytes = 0;
  for (const std::string& path : paths) {
    const auto id = static_cast<FileId>(files.size());
    const std::string_view text = files.emplace_back(read_argument(path, console, kMaxTreebankBytes))->text();
    if ((bytes += text.size()) > kMaxTreebankBytes) {
      throw CommandError(
          fmt::format("limit: with {} the treebank is larger than {} MiB", path, kMaxTreebankBytes >> 20));
    }
    Treebank treebank = read_treebank(text, id, keep_tags ? FunctionTags::Keep : FunctionTags::Strip);
    if (treebank.error) return refuse(*treebank.error);
    const Location first = treebank.trees.front().where;
    std::erase_if(treebank.trees, [](const TreebankTree& entry) { return entry.tree.nodes.empty(); });
    if (treebank.trees.empty()) return refuse({first, Severity::Error, "syntax", "No tree here has a word."});
    for (TreebankTree& entry : treebank.trees) {
      if (const std::optional<Diagnostic> error = word_with_blank(entry)) return refuse(*error);
      trees.push_back(std::move(entry));
    }
  }
  return trees;
}

}  // namespace earley::inline cli
