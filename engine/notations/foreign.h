// Notations that we do not read. Many would pass for one that we do, and would then get wrong results.
#pragma once

#include "engine/frontend/front_end.h"

namespace earley::inline notations {

/// The strongest sign that the file is in a notation that we do not read.
ForeignSign foreign_sign(const SharedFile& file);
/// What the file's extension says that it is, or nothing.
std::string_view foreign_by_extension(const SourceFile& file);

}  // namespace earley::inline notations
