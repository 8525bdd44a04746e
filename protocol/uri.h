#pragma once

#include <string>
#include <string_view>

namespace earley::lsp {

/// One name for a document, however its URI is spelled: the normal path of a local file, else the decoded URI.
/// A query moves to the front, so that the name ends as the file's does: `git:/a.g4?HEAD` is `git:?HEAD /a.g4`.
std::string path_of_uri(std::string_view uri);

/// Whether a name from path_of_uri is a file's, unlike that of an untitled document or of an old revision.
inline bool is_local_path(std::string_view name) { return name.starts_with('/'); }

/// `path` is absolute.
std::string uri_of_path(std::string_view path);

}  // namespace earley::lsp
