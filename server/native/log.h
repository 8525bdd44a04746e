#pragma once

#include <string_view>

namespace earley::inline native {

/// To standard error, since standard output may be the wire. From any thread.
void log_info(std::string_view message);
void log_error(std::string_view message);

}  // namespace earley::inline native
