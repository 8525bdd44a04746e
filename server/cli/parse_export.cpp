#include "server/cli/parse_export.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/expected_tree.h"
#include "engine/frontend/wording.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/treebank/name_marks.h"
#include "server/cli/workbench/ranked_parse.h"
#include "server/render/derivation.h"
#include "server/render/json.h"
#include "server/render/pictures.h"
#include "server/render/text.h"
#include "server/render/tree_stream.h"

namespace earley::inline cli {
namespace {

/// More trees than this are not told apart: no line could do it.
constexpr size_t kMostTreesContrasted = 16;

JsonExporter exporter_for(const ParsedText& parsed) {
  return {parsed.language, parsed.text(),
          [&parsed](Location where) { return location_json(parsed.language.syntax(), where); }};
}

std::vector<TreeView> treebank_views(const ParsedText& parsed, std::span<const Tree> trees, const NameMarks& marks) {
  std::vector<TreeView> views;
  for (const Tree& tree : trees) {
    views.push_back(
        view_of(parsed.language, marks.without_parts(parsed.language.grammar(), tree), words_in(parsed.text())));
    for (ViewNode& node : views.back().nodes) {
      if (node.kind == ViewNode::Kind::Rule) node.label.resize(marks.label_of(node.label).size());
    }
  }
  return views;
}

std::vector<TreeView> exported_views(const ParsedText& parsed, std::span<const Tree> trees) {
  const WordOf word_of = words_in(parsed.text());
  if (const std::optional<NameMarks> marks = NameMarks::of(parsed.language))
    return treebank_views(parsed, trees, *marks);
  if (trees.size() > 1 && trees.size() <= kMostTreesContrasted) return competing_views(parsed.language, trees, word_of);
  std::vector<TreeView> views;
  for (const Tree& tree : trees) views.push_back(view_of(parsed.language, tree, word_of));
  return views;
}

/// Prints the tokens a batch at a time.
class TokenLines final : public TreeVisitor {
 public:
  TokenLines(const ParsedText& parsed, std::ostream& out) : parsed_(parsed), out_(out) {}

  void token(const Token& token) override {
    constexpr size_t kBatch = 4096;
    if (token.terminal != kEndOfInput) batch_.push_back(token);
    if (batch_.size() == kBatch) flush();
  }

  void flush() {
    out_ << tokens_text(parsed_.language.grammar(), parsed_.file, parsed_.span.begin, batch_);
    batch_.clear();
  }

 private:
  const ParsedText& parsed_;
  std::ostream& out_;
  std::vector<Token> batch_;
};

uint64_t first_chosen_index(const ParsedText& parsed, const ExportOptions& options) {
  const uint64_t first = options.tree.value_or(1) - 1;
  if (first >= parsed.count.clamped) {
    throw CommandError(fmt::format("there is no tree {}: the text has {}", first + 1, describe_count(parsed.count)));
  }
  return first;
}

[[noreturn]] void refuse_large_trees() {
  throw CommandError(fmt::format(
      "limit: the trees have too many nodes to print (at most {}, and {} more than their forest); try --forest, or "
      "one tree as brackets",
      kMaxExportedNodes, kMaxRepeatedNodes));
}

}  // namespace

std::vector<CommandOption> ExportOptions::options() {
  return {{"--format",
           &format,
           "How to print trees or the forest.",
           "F",
           {"text", "brackets", "json", "dot", "svg", "tokens", "dependencies", "tool", "leftmost", "rightmost"}},
          {"--tree", &tree, "Print tree number K, counting from 1.", "K"},
          {"--trees", &trees, "Print up to N trees, from the first or from --tree.", "N"},
          {"--forest", &forest, "Print the shared forest, in place of trees."},
          {"--span-scores", &span_scores, "Pick the best tree by these scores for labelled spans.", "FILE"},
          {"--model", &model, "Rank the trees by a model that `train` made.", "MODEL"}};
}

void ExportOptions::validate() const {
  if (tree == 0U || trees == 0U) throw CommandError("--tree and --trees count from 1");
  if (forest && (tree || trees)) throw CommandError("--forest holds all trees, so it takes no --tree or --trees");
  if (span_scores && (forest || tree || trees)) {
    throw CommandError("--span-scores picks one tree, so it takes no --forest, --tree or --trees");
  }
  if (model && (span_scores || forest || format == "tool")) {
    throw CommandError("--model ranks the trees, so it takes no --span-scores, --forest or --format tool");
  }
  if (format == "tool" && (tree || trees || span_scores)) {
    throw CommandError("--format tool prints the tool's one tree, so it takes no --tree, --trees or --span-scores");
  }
  if (forest && format != "text" && format != "json" && format != "dot" && format != "svg") {
    throw CommandError("--forest prints as text, json, dot or svg");
  }
}

std::vector<Tree> chosen_trees(const ParsedText& parsed, const ExportOptions& options) {
  const uint64_t first = first_chosen_index(parsed, options);
  const Trees all(parsed.forest);
  std::vector<Tree> trees;
  size_t nodes = 0;
  while (trees.size() < std::min(options.trees.value_or(1), parsed.count.clamped - first)) {
    nodes += trees.emplace_back(all.at(first + trees.size())).nodes.size();
    if (nodes > kMaxExportedNodes || trees.back().abridged) refuse_large_trees();
  }
  return trees;
}

std::function<void(std::ostream&)> tree_streamer(const ParsedText& parsed, const ExportOptions& options,
                                                 const std::vector<Tree>* ranked, std::string_view format) {
  const bool is_one = !options.forest && (options.trees.value_or(1) == 1 || parsed.count.clamped == 1);
  // Head words come from below a node, and a ranked tree's text has a caption.
  const bool has_plain_nodes = parsed.language.tags().heads.empty();
  const bool can_stream = format == "brackets" || format == "tokens" || (format == "dot" && has_plain_nodes) ||
                          (format == "text" && has_plain_nodes && ranked == nullptr);
  if (!is_one || !can_stream || NameMarks::of(parsed.language)) return {};

  const StreamedTree tree{
      parsed.language.grammar(), parsed.text(),
      ranked != nullptr ? walk_of(ranked->front()) : walk_of(parsed.forest, first_chosen_index(parsed, options))};
  if (!tree.walk) throw CommandError("limit: the tree repeats its empty nodes too often to print; try --forest");
  return [&parsed, tree, format](std::ostream& out) {
    if (format == "brackets") return stream_brackets(tree, out);
    if (format == "text") return stream_tree_text(tree, out);
    if (format == "dot") return stream_tree_dot(tree, out);
    TokenLines lines(parsed, out);
    tree.walk(lines);
    lines.flush();
  };
}

std::string brackets_text(const ParsedText& parsed, const Tree& tree) {
  const Grammar& grammar = parsed.language.grammar();
  const std::optional<NameMarks> marks = NameMarks::of(parsed.language);
  return write_bracket_tree(marks ? marks->treebank_tree(grammar, tree, parsed.text())
                                  : bracket_tree_of(grammar, tree, words_in(parsed.text())));
}

std::string export_trees(const ParsedText& parsed, std::span<const Tree> trees, std::string_view format,
                         std::span<const Standing> standings) {
  const Grammar& grammar = parsed.language.grammar();
  std::string out;
  if (format == "brackets") {
    for (const Tree& tree : trees) out += brackets_text(parsed, tree) + '\n';
    return out;
  }
  if (format == "dependencies") {
    for (const Tree& tree : trees) out += dependencies_text(parsed, tree);
    return out;
  }
  if (format == "leftmost" || format == "rightmost") {
    for (const Tree& tree : trees) {
      const auto steps = derivation_text(grammar, tree, words_in(parsed.text()),
                                         format == "leftmost" ? DerivationOrder::Leftmost : DerivationOrder::Rightmost);
      if (!steps)
        throw CommandError(fmt::format("limit: the derivation has more than {} symbols", kMaxDerivationSymbols));
      out += (out.empty() ? "" : "\n") + *steps;
    }
    return out;
  }
  if (format == "tokens") {
    for (const Tree& tree : trees) {
      out += (out.empty() ? "" : "\n") + tokens_text(grammar, parsed.file, parsed.span.begin, tree.tokens());
    }
    return out;
  }
  std::vector<TreeView> views = exported_views(parsed, trees);
  for (size_t index = 0; index < standings.size(); ++index) views[index].standing = describe_standing(standings[index]);
  if (format == "dot") return trees_dot(views);
  if (format == "svg") return trees_svg(views);
  const bool has_captions = !views[0].reading.empty() || !views[0].standing.empty();
  if (format == "text") return (!has_captions ? "" : readings_text(views) + '\n') + trees_text(views);
  JsonExporter exporter = exporter_for(parsed);
  for (const TreeView& view : views) (out += out.empty() ? '[' : ',') += exporter.tree_line(view);
  return out + ']';
}

std::string export_forest(const ParsedText& parsed, std::string_view format) {
  const ForestView view = view_of(parsed.forest, {kMaxExportedEdges, kMaxExportedFamilies});
  if (format == "dot") return forest_dot(parsed.language, view, parsed.text());
  if (format == "svg") return forest_svg(parsed.language, view, parsed.text());
  if (format == "text") return forest_text(parsed.language, view, parsed.text());
  return exporter_for(parsed).forest_line(view);
}

std::string tokens_text(const Grammar& grammar, const SourceFile& file, uint32_t offset,
                        std::span<const Token> tokens) {
  std::string out;
  // Columns are counted on from the token before, since one line may hold them all.
  Position position{kNone, 0};
  uint32_t counted_to = 0;
  for (const Token& token : tokens) {
    const uint32_t begin = offset + token.span.begin;
    if (file.line_of(begin) != position.line || begin < counted_to) {
      position = file.position_of(begin, ColumnUnit::Character);
    } else {
      position.column +=
          std::ranges::count_if(Span{counted_to, begin}.in(file.text()), std::not_fn(is_continuation_byte));
    }
    counted_to = begin;
    out += fmt::format("{}:{}\t{}\t{}\n", position.line + 1, position.column + 1,
                       printable(grammar.symbol(token.terminal).name),
                       printable(file.text().substr(begin, token.span.size())));
  }
  return out;
}

}  // namespace earley::inline cli
