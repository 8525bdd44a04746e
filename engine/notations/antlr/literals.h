#pragma once

#include "engine/notations/antlr/outline.h"

namespace earley::antlr {

/// Decides, as ANTLR does, which token each literal of a parser rule stands for. `made_elsewhere` are the literals, as
/// written, that a vocabulary has made tokens of its own for.
void match_literals(Syntax& syntax, Outline& outline, std::span<const std::string_view> made_elsewhere);

}  // namespace earley::antlr
