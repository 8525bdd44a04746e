// New text for the part of a yacc file before its `%%`.
#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// A line below all other declarations.
TextEdit declare_last(const Workpiece& work, const std::string& line);
/// A line above a precedence level, so that it binds less tightly.
TextEdit declare_before(const Workpiece& work, const PrecedenceLevel& level, const std::string& line);
/// `%prec token`, before the alternative's final action.
TextEdit give_precedence(const Workpiece& work, const Alternative& alternative, const std::string& token);

/// The level that has this terminal, by its name or by its alias; or null.
const PrecedenceLevel* level_of(const Workpiece& work, const Expression& terminal);

}  // namespace earley::editing
