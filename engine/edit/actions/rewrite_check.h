#pragma once

#include "engine/edit/actions/offer.h"

namespace earley::editing {

/// The edits, if the file that they make keeps the promise. With them come those that keep `@lexer`, `parses=`, `@tree`
/// and the expected number of conflicts true.
Change check_rewrite(const EditContext& context, Edits edits, const Promise& promise, const std::stop_token& stop);

}  // namespace earley::editing
