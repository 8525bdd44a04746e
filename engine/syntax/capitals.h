#pragma once

#include <string_view>

namespace earley::inline syntax {

/// Whether it has an upper-case letter of any script, before any stray byte. Lark and ANTLR tell tokens by that.
bool has_capital(std::string_view text);

}  // namespace earley::inline syntax
