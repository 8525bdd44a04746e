#include "protocol/uri.h"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <filesystem>

namespace earley::lsp {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* const digits = text.data() + at + 1;
    // A NUL would cut a path short, so it stays escaped.
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2 && byte != 0;
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return decoded;
}

}  // namespace

std::string path_of_uri(std::string_view uri) {
  for (const std::string_view prefix : {"file://localhost", "file://", "file:"}) {
    const std::string_view path = uri.substr(std::min(prefix.size(), uri.size()));
    if (uri.starts_with(prefix) && path.starts_with('/') && !path.starts_with("//")) {
      return std::filesystem::path(percent_decoded(path)).lexically_normal();
    }
  }
  const size_t query = std::min(uri.find_first_of("?#"), uri.size());
  if (query == uri.size()) return percent_decoded(uri);
  const size_t path = std::min(uri.find('/'), query);
  return percent_decoded(
      fmt::format("{}{} {}", uri.substr(0, path), uri.substr(query), uri.substr(path, query - path)));
}

std::string uri_of_path(std::string_view path) {
  std::string uri = "file://";
  for (const char character : path) {
    const auto byte = static_cast<unsigned char>(character);
    if (std::isalnum(byte) != 0 || std::string_view("/-._~").find(character) != std::string_view::npos) {
      uri += character;
    } else {
      uri += fmt::format("%{:02X}", byte);
    }
  }
  return uri;
}

}  // namespace earley::lsp
