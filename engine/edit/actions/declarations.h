// New text for the declarations above the rules, in a notation that has them.
#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// A line below all other declarations.
TextEdit declare_last(const EditContext& context, std::string_view keyword, std::string_view tokens);
/// A line above a precedence level, so that it binds less tightly.
TextEdit declare_before(const EditContext& context, const PrecedenceLevel& level, std::string_view keyword,
                        std::string_view tokens);
/// Gives an alternative the precedence of a token, in place of any other.
TextEdit give_precedence(const EditContext& context, const Alternative& alternative, const std::string& token);
/// The level that has this terminal, by its name or by its alias; or null.
const PrecedenceLevel* level_of(const EditContext& context, const Expression& terminal);

}  // namespace earley::editing
