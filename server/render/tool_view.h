// What the author's own tool makes of a text. Every view shows the tool's reading first, and marks it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/analysis/language.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// Whether the file is for a tool or a kind of parser, and not just for Earley's, which takes any grammar.
bool is_for_a_tool(const Language& language);

/// As the subject of a sentence: "bison", or for `@parser ll1` "the LL(1) parser".
std::string tool_title(const Language& language);

/// "← bison", to follow the reading that the tool takes.
std::string tool_mark(const Language& language);

/// The tree as the tool prints it, made printable and cut to size. Empty where there is no tool or no such tree.
std::string printed_tree_text(const Language& language, const ToolText& text, size_t most_lines);

}  // namespace earley::inline render
