#include "engine/notations/jison/code.h"

#include <fmt/format.h>

namespace earley::jison {

namespace {

constexpr uint32_t kMostUnclosed = 16;
constexpr size_t kLongestRegex = 1000;

}  // namespace

std::optional<Location> CodeSkipper::take_braces() {
  const std::string_view code = cursor_.text().substr(0, limit);
  const uint32_t begin = cursor_.offset();
  size_t depth = 0;
  for (size_t at = begin; at < code.size() && unclosed_count_ < kMostUnclosed; at = piece_end(code, at)) {
    if (code[at] == '{') ++depth;
    if (code[at] != '}' || --depth > 0) continue;
    cursor_.advance(at + 1 - begin);
    return cursor_.since(begin);
  }
  return report_unclosed("{", "}");
}

size_t CodeSkipper::piece_end(std::string_view code, size_t offset) {
  const std::string_view rest = code.substr(offset);
  size_t last = 0;
  if (rest.starts_with("//")) return std::min(code.find_first_of("\r\n", offset), code.size());
  if (rest.starts_with("/*")) {
    last = rest.find("*/", 2);
    if (last != std::string_view::npos) ++last;
  } else if (rest[0] == '"' || rest[0] == '\'') {
    for (last = 1; last < rest.size() && rest[last] != rest[0];) last += rest[last] == '\\' ? 2 : 1;
  } else if (rest[0] == '/') {
    // It matters only if it has a quote or a brace, and is taken for one only if it has no blank.
    const std::string_view near = rest.substr(0, kLongestRegex);
    const size_t mark = near.find_first_of(" /'\"{}", 1);
    const size_t close = mark == std::string_view::npos || near[mark] == ' ' || near[mark] == '/'
                             ? mark
                             : near.find_first_of(" /", mark);
    if (close != mark && close != std::string_view::npos && near[close] == '/') last = close;
  }
  if (last < rest.size()) return offset + last + 1;
  ++unclosed_count_;
  return offset + 1;
}

std::optional<Location> CodeSkipper::take_between(std::string_view open, std::string_view close) {
  const auto inside = static_cast<uint32_t>(cursor_.offset() + open.size());
  const size_t end =
      unclosed_count_ < kMostUnclosed ? cursor_.text().substr(0, limit).find(close, inside) : std::string_view::npos;
  if (end == std::string_view::npos) return report_unclosed(open, close);
  cursor_.advance(end + close.size() - cursor_.offset());
  return cursor_.at({inside, static_cast<uint32_t>(end)});
}

std::nullopt_t CodeSkipper::report_unclosed(std::string_view open, std::string_view close) {
  ++unclosed_count_;
  cursor_.error({cursor_.offset(), static_cast<uint32_t>(cursor_.offset() + open.size())},
                fmt::format("This `{}` has no closing `{}`.", open, close));
  return std::nullopt;
}

}  // namespace earley::jison
