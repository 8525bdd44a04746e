// Our own versions of the modules that come with Lark. They have the same public names and match the same text.
#pragma once

#include "engine/text/source_file.h"

namespace earley::lark {

/// What the path of such a module starts with. No file on disk is behind it.
inline constexpr std::string_view kBundledFolder = "<lark>/";

/// `name` is such as "common.lark". Null if Lark has none of that name.
SharedFile bundled_module(std::string_view name);

}  // namespace earley::lark
