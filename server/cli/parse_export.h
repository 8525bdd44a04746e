// What `parse` prints of an accepted text besides its count: trees or the forest, in one of its formats.
#pragma once

#include <functional>
#include <ostream>

#include "engine/analysis/best_readings.h"
#include "engine/analysis/language.h"
#include "engine/earley/tree.h"
#include "server/cli/command.h"

namespace earley::inline cli {

/// The nodes of all trees that one text's export holds.
inline constexpr size_t kMaxExportedNodes = 10'000'000;
/// The children of all families that a forest's export holds, and the families of one node.
inline constexpr size_t kMaxExportedEdges = 1'000'000;
inline constexpr size_t kMaxExportedFamilies = 1'000;

struct ExportOptions {
  std::string format = "text";
  /// Counting from 1.
  std::optional<uint64_t> tree;
  std::optional<uint64_t> trees;
  bool forest = false;
  std::optional<std::string> span_scores;
  std::optional<std::string> model;

  std::vector<CommandOption> options();
  /// Throws for flags that contradict each other.
  void validate() const;
  bool is_asked_for() const { return format != "text" || tree || trees || forest; }
};

/// An accepted text: a span of its file.
struct ParsedText {
  const Language& language;
  const SourceFile& file;
  Span span;
  const Forest& forest;
  const Count& count;
  /// The whole forest was not built.
  bool has_only_best_tree = false;

  std::string_view text() const { return span.in(file.text()); }
};

/// Those that --tree and --trees choose; by default the first.
std::vector<Tree> chosen_trees(const ParsedText& parsed, const ExportOptions& options);

/// With no line end. Like all exported trees, it is without the marks that a `@treebank` tag names.
std::string brackets_text(const ParsedText& parsed, const Tree& tree);

/// What prints the one chosen tree as it walks it, whatever its size. Empty for several trees, and where the format
/// needs the whole tree at hand. `ranked` is null unless the trees have an order of merit. It refers to all of these.
std::function<void(std::ostream&)> tree_streamer(const ParsedText& parsed, const ExportOptions& options,
                                                 const std::vector<Tree>* ranked, std::string_view format);

/// In "json", both give a value without a line end. Every other format ends in one.
std::string export_trees(const ParsedText& parsed, std::span<const Tree> trees, std::string_view format,
                         std::span<const Standing> standings = {});
std::string export_forest(const ParsedText& parsed, std::string_view format);

/// A line for each token, whose span counts from `offset` in the file.
std::string tokens_text(const Grammar& grammar, const SourceFile& file, uint32_t offset, std::span<const Token> tokens);

}  // namespace earley::inline cli
