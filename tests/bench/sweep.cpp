// Times every request and command on every grammar of a corpus and of its tenfold copy.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tests/bench/lsp_process.h"

namespace earley::bench {
namespace {

using Json = nlohmann::json;

/// By work: the seconds of each run, and its grammar.
using Times = std::map<std::string, std::vector<std::pair<double, std::string>>>;

class Sweep {
 public:
  Sweep(std::string binary, std::filesystem::path corpus) : binary_(std::move(binary)), corpus_(std::move(corpus)) {}

  Times run() && {
    std::istringstream index(read_whole(corpus_ / "index.jsonl"));
    for (std::string line; std::getline(index, line);) {
      const Json entry = Json::parse(line);
      name_ = entry.at("path");
      time_requests();
      time_commands(entry);
    }
    return std::move(times_);
  }

 private:
  template <typename Work>
  void time(const std::string& work, Work&& run_work) {
    const Stopwatch watch;
    run_work();
    times_[work].emplace_back(watch.seconds(), name_);
  }

  void time_requests() {
    LspProcess editor(binary_, corpus_ / name_, read_whole(corpus_ / name_), 1);
    time("open to diagnostics", [&] { editor.wait_for_diagnostics(); });
    editor.wait_until_idle();
    const Json symbols = editor.request("textDocument/documentSymbol");
    if (symbols.empty()) return;
    const Json& symbol = symbols[symbols.size() / 3];
    const Json range = symbol.contains("location") ? symbol["location"]["range"] : symbol["selectionRange"];
    const Json whole{{"start", editor.position(0)}, {"end", editor.position(editor.text().size())}};
    const Json parameters{{"position", range["start"]},
                          {"range", range},
                          {"newName", "renamed_rule"},
                          {"query", "e"},
                          {"context", {{"includeDeclaration", true}, {"diagnostics", Json::array()}}}};
    for (const std::string method :
         {"codeAction", "codeLens", "completion", "definition", "documentHighlight", "documentSymbol", "foldingRange",
          "hover", "prepareCallHierarchy", "references", "rename", "semanticTokens/full"}) {
      time(method, [&] { editor.request("textDocument/" + method, parameters); });
    }
    const Json options{{"options", {{"tabSize", 4}, {"insertSpaces", true}}}};
    time("formatting", [&] { editor.request("textDocument/formatting", options); });
    time("inlayHint", [&] { editor.request("textDocument/inlayHint", {{"range", whole}}); });
    time("workspace/symbol", [&] { editor.request("workspace/symbol", parameters); });
    time("edit to diagnostics", [&] {
      editor.replace({0, 0}, "\n");
      editor.wait_for_diagnostics();
    });
  }

  void time_commands(const Json& entry) {
    const std::string grammar = corpus_ / name_;
    const auto command = [&](const std::string& work, std::vector<std::string> arguments) {
      arguments.insert(arguments.begin(), binary_);
      time("`" + work + "`", [&] { run_to_end(arguments); });
    };
    command("check --budget 0", {"check", grammar, "--budget", "0"});
    command("check", {"check", grammar});
    command("cnf", {"cnf", grammar});
    command("generate --count 100", {"generate", grammar, "--count", "100"});
    command("compare", {"compare", grammar, grammar});
    for (const Json& sample : entry.at("accepts")) {
      const std::string input = corpus_ / sample.at("input").get<std::string>();
      for (const std::string name : {"parse", "chart"}) {
        std::vector<std::string> arguments{name, grammar, input, "--start", entry.at("start")};
        if (sample.contains("lexer")) arguments.insert(arguments.end(), {"--lexer", sample["lexer"]});
        command(name, arguments);
      }
    }
  }

  std::string binary_;
  std::filesystem::path corpus_;
  std::string name_;
  Times times_;
};

std::string cells_of(Times::mapped_type times) {
  std::ranges::sort(times);
  return fmt::format("{:.2f} ms | {:.1f} ms | {}", times[times.size() / 2].first * 1000, times.back().first * 1000,
                     std::filesystem::path(times.back().second).filename().string());
}

void print_sweeps(const Times& usual, const Times& tenfold) {
  fmt::print("\n| work | median | worst | on | tenfold median | worst | on |\n|---|---|---|---|---|---|---|\n");
  for (const auto& [work, times] : usual) {
    fmt::print("| {} | {} | {} |\n", work, cells_of(times), cells_of(tenfold.at(work)));
  }
}

}  // namespace
}  // namespace earley::bench

int main(int argc, char** argv) {
  if (argc != 4) {
    fmt::print(stderr, "usage: sweep BINARY CORPUS TENFOLD_CORPUS\n");
    return 2;
  }
  using earley::bench::Sweep;
  earley::bench::print_sweeps(Sweep(argv[1], argv[2]).run(), Sweep(argv[1], argv[3]).run());
}
