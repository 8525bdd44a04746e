// Formatting changes white space, and moves a bar from the end of a line to the start of the next. Nothing else.
// A rule with a syntax error stays as it is.
#pragma once

#include "engine/edit/rule_lines.h"
#include "engine/edit/text_edit.h"

namespace earley::editing {

/// The main file, or the rules that `range` touches. The result is read again, and refused unless it has the same
/// grammar, comments, actions and tags.
Change format(const Syntax& syntax, const FormatOptions& options = {}, std::optional<Span> range = {});

}  // namespace earley::editing
