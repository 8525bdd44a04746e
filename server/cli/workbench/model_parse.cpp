#include "server/cli/workbench/model_parse.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "engine/syntax/pasted.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/text/words.h"
#include "engine/treebank/model_file.h"
#include "engine/treebank/weighted_parser.h"
#include "server/native/threads.h"
#include "server/render/json.h"
#include "server/render/pictures.h"
#include "server/render/text.h"

namespace earley::inline cli {

namespace {

/// So many lines are parsed before any is printed.
constexpr uint32_t kLinesAtOnce = 2'000;

class ModelRun {
 public:
  ModelRun(const SpanModel& model, SharedFile input, bool names_files, const Console& console)
      : model_(model), input_(std::move(input)), names_files_(names_files), console_(console) {}

  int run(const std::string& format, bool keeps_blank_lines) {
    std::vector<Span> lines;
    for (uint32_t index = 0; index < input_->line_count(); ++index) {
      const Span line = input_->line(index);
      const bool is_line = !line.empty() || index + 1 < input_->line_count();
      if (keeps_blank_lines ? is_line : !std::ranges::all_of(line.in(input_->text()), is_space)) lines.push_back(line);
    }
    if (lines.empty() && !keeps_blank_lines) throw CommandError(input_->path() + " has no word to parse");
    const bool is_list = lines.size() > 1 || keeps_blank_lines || names_files_;
    if (is_list && format == "svg") throw CommandError("an SVG picture holds one sentence, so it takes one line");
    format_ = is_list && format == "text" ? "brackets" : format;
    for (size_t first = 0; first < lines.size(); first += kLinesAtOnce)
      run_lines(std::span(lines).subspan(first, std::min<size_t>(kLinesAtOnce, lines.size() - first)));
    return status_;
  }

 private:
  static bool suits_model(size_t words) { return words > 0 && words <= kMaxModelWords; }

  /// As under the lexer `words`, a no-break or other wide space is a blank unless some known word has one.
  std::vector<Span> words_on(Span line) const {
    const std::string_view text = input_->text();
    std::vector<Span> words;
    for (const Span run : blank_separated(text, line)) {
      uint32_t begin = run.begin;
      for (uint32_t at = begin; at < run.end && !knows_wide_blank_; ++at) {
        const auto blank = static_cast<uint32_t>(wide_blank_length(text.substr(at)));
        if (blank == 0) continue;
        if (at > begin) words.push_back({begin, at});
        begin = at + blank;
      }
      if (begin < run.end) words.push_back({begin, run.end});
    }
    return words;
  }

  void run_lines(std::span<const Span> lines) {
    std::vector<size_t> lengths;
    std::vector<Words> sentences;
    for (const Span line : lines) {
      const std::vector<Span> spans = words_on(line);
      if (!suits_model(lengths.emplace_back(spans.size()))) continue;
      Words& words = sentences.emplace_back();
      for (const Span word : spans) words.push_back(word.in(input_->text()));
    }
    const std::vector<BracketTree> trees = model_.parse(sentences, on_threads(0));
    auto next = trees.begin();
    for (size_t index = 0; index < lines.size(); ++index) {
      if (suits_model(lengths[index])) {
        print({{"accepted", true}, {"tokens", lengths[index]}}, *next++);
      } else if (lengths[index] == 0) {
        print({{"accepted", false}, {"tokens", 0}}, {});
      } else {
        print_fallback(lines[index], lengths[index]);
      }
    }
  }

  void print_fallback(Span line, size_t words) {
    const std::string limit = fmt::format(
        "This line has {} words, and a model parses at most {}. Put each sentence on "
        "a line of its own.",
        words, kMaxModelWords);
    print({{"accepted", nullptr}, {"tokens", words}, {"limit", limit}, {"fallback", true}},
          flat_fallback_tree(line.in(input_->text())));
    if (format_ != "json")
      console_.report({&input_, 1}, {{kMainFile, {line.begin, line.begin}}, Severity::Warning, "limit", limit});
    status_ = kExitFindings;
  }

  void print(nlohmann::json row, const BracketTree& tree) const {
    if (format_ == "json") {
      if (names_files_) row["file"] = input_->path();
      if (!tree.nodes.empty()) row["readings"] = nlohmann::json::array({{{"tree", write_bracket_tree(tree)}}});
      console_.out << json_line(row) << '\n';
    } else if (!tree.nodes.empty()) {
      console_.out << plain_tree_text(tree, format_);
    } else if (format_ == "brackets") {
      console_.out << "[]\n";
    }
  }

  const SpanModel& model_;
  SharedFile input_;
  bool names_files_;
  const Console& console_;
  bool knows_wide_blank_ = std::ranges::any_of(model_.features.names(), has_wide_blank);
  std::string format_;
  int status_ = kExitClean;
};

}  // namespace

bool is_model_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::array<char, 64> start{};
  std::ifstream file(path, std::ios::binary);
  file.read(start.data(), start.size());
  return looks_like_model({start.data(), static_cast<size_t>(file.gcount())});
}

std::shared_ptr<const SpanModel> load_model(const std::string& path, const Console& console) {
  ReadModel read = read_model(read_argument(path, console, kMaxModelBytes)->text());
  if (!read.model) throw CommandError(path + ' ' + read.problem);
  return std::make_shared<const SpanModel>(std::move(*read.model));
}

std::string plain_tree_text(const BracketTree& tree, std::string_view format) {
  if (format == "brackets") return write_bracket_tree(tree) + '\n';
  TreeView view;
  for (const BracketNode& node : tree.nodes) {
    view.nodes.push_back({.kind = node.is_word ? ViewNode::Kind::Token : ViewNode::Kind::Rule,
                          .label = node.text,
                          .text = node.is_word ? node.text : "",
                          .parent = node.parent,
                          .end = node.end});
  }
  const std::span views(&view, 1);
  return format == "text"  ? trees_text(views)
         : format == "dot" ? trees_dot(views)
         : format == "svg" ? trees_svg(views)
                           : "";
}

int parse_with_model(const SpanModel& model, std::span<const InputArguments> inputs, const std::string& format,
                     bool keeps_blank_lines, const Console& console) {
  constexpr auto kFormats = std::to_array<std::string_view>({"text", "brackets", "json", "dot", "svg"});
  if (std::ranges::count(kFormats, format) == 0)
    throw CommandError("a model's trees print as text, brackets, json, dot or svg");
  int worst = kExitClean;
  for (const InputArguments& input : inputs) {
    try {
      worst = std::max(worst,
                       ModelRun(model, input.read(console), inputs.size() > 1, console).run(format, keeps_blank_lines));
    } catch (const CommandError& error) {
      console.complain(error.what());
      worst = kExitCouldNotRun;
    }
  }
  return worst;
}

}  // namespace earley::inline cli
