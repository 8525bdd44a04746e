#include "engine/text/numbers.h"

#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <string>

namespace earley::inline text {

template <>
std::optional<double> number_in(std::string_view text) {
  if (text.empty() || text.starts_with('+') || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) {
    return std::nullopt;
  }
  std::string local(text);
  // A program that embeds the engine may have set a locale.
  if (const size_t point = local.find('.'); point != std::string::npos) {
    local.replace(point, 1, std::localeconv()->decimal_point);
  }
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(local.c_str(), &end);
  const bool fits = errno == 0 || (std::isfinite(number) && number != 0);
  return fits && *end == '\0' ? std::optional(number) : std::nullopt;
}

}  // namespace earley::inline text
