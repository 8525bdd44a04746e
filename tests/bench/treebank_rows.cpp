// Best trees under grammars induced from NLTK's sample of the Penn Treebank. EARLEY_TREEBANK names its folder
// `combined`.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "engine/text/words.h"
#include "engine/treebank/treebank.h"
#include "tests/bench/process.h"
#include "tests/bench/table.h"

namespace earley::bench {
namespace {

constexpr int kLastTrainingFile = 179;
constexpr int kLastTestFile = 199;
constexpr size_t kLongSentenceWords = 100;

std::string treebank_file(const std::filesystem::path& folder, int number) {
  return folder / fmt::format("wsj_{:04}.mrg", number);
}

/// One a line.
std::string test_sentences(const std::filesystem::path& folder) {
  std::string text;
  for (int number = kLastTrainingFile + 1; number <= kLastTestFile; ++number) {
    for (const TreebankTree& entry : read_treebank(read_whole(treebank_file(folder, number)), 0).trees) {
      for (const BracketNode& node : entry.tree.nodes) text += node.is_word ? node.text + ' ' : "";
      text += '\n';
    }
  }
  return text;
}

std::string induced_file(const Setup& setup, const std::filesystem::path& folder, const std::string& name,
                         std::vector<std::string> command) {
  command.insert(command.begin(), {setup.binary, "induce", "--unknown-words"});
  for (int number = 1; number <= kLastTrainingFile; ++number) command.push_back(treebank_file(folder, number));
  return scratch_file(name, run_to_end(command).output);
}

Reading time_best_trees(const Setup& setup, std::vector<std::string> command) {
  command.insert(command.begin(), {setup.binary, "parse", "--lines", "--format", "brackets"});
  const Finished finished = run_to_end(command);
  require(finished.status == 0, "a sentence has no tree");
  return {finished.seconds, finished.peak_megabytes};
}

}  // namespace

void add_treebank_rows(const Setup& setup, Table& table) {
  const char* const folder = std::getenv("EARLEY_TREEBANK");
  if (folder == nullptr) return;
  const std::string text = test_sentences(folder);
  const std::string sentences = scratch_file("treebank.txt", text);
  std::string joined =
      text.substr(0, blank_separated(text, {0, static_cast<uint32_t>(text.size())})[kLongSentenceWords].begin);
  std::ranges::replace(joined, '\n', ' ');
  const std::string long_sentence = scratch_file("long_sentence.txt", joined);
  const std::string plain = induced_file(setup, folder, "plain.pcfg", {});
  const std::string refined = induced_file(setup, folder, "refined.pcfg", {"--parents", "--markov", "1"});

  table.measure("treebank, best trees", 5, [=] { return time_best_trees(setup, {plain, sentences}); });
  table.measure("treebank, forests", 1, [=] { return time_best_trees(setup, {plain, sentences, "--tree", "1"}); });
  table.compare_time("treebank, best trees", "treebank, forests");
  table.measure("treebank, 100 words", 5, [=] { return time_best_trees(setup, {refined, long_sentence}); });
  table.show_memory("treebank, 100 words");
}

}  // namespace earley::bench
