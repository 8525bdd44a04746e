#pragma once

#include <string>
#include <string_view>

namespace earley::lsp {

/// One name for a document, however its URI is spelled: the normal path of a local file, else the decoded URI.
std::string path_of_uri(std::string_view uri);

/// `path` is absolute.
std::string uri_of_path(std::string_view path);

}  // namespace earley::lsp
