#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/earley/tree.h"
#include "engine/notations/antlr/parser/walker.h"

namespace earley::antlr {

/// The walk that builds a tree of the grammar, with no Round events.
std::vector<Walker::Event> events_of(const Grammar& grammar, const Tree& tree);

/// Puts an Enter and a Leave in place of each Round. It is the same tree.
void replace_rounds(std::vector<Walker::Event>& events);

/// As ANTLR 4's `toStringTree` prints it. The events have no Round, and their positions count `tokens`.
std::string tree_text(const Syntax& syntax, std::span<const Walker::Event> events, std::span<const Token> tokens,
                      std::string_view text);

}  // namespace earley::antlr
