// `parse MODEL INPUT`: trees from a span scorer, with no grammar.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/syntax/bracket_tree.h"
#include "engine/treebank/span_model.h"
#include "server/cli/arguments.h"

namespace earley::inline cli {

/// Whether a path is a regular file that starts as a model does.
bool is_model_file(const std::string& path);
/// What cannot be read is a CommandError.
std::shared_ptr<const SpanModel> load_model(const std::string& path, const Console& console);

/// A tree that no grammar has, as brackets, text, DOT or SVG. Empty in any other format.
std::string plain_tree_text(const BracketTree& tree, std::string_view format);

/// Each line is a sentence. With `keeps_blank_lines`, an empty one has its line in the output too.
int parse_with_model(const SpanModel& model, std::span<const InputArguments> inputs, const std::string& format,
                     bool keeps_blank_lines, const Console& console);

}  // namespace earley::inline cli
