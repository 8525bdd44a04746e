// Users' text, made fit to stand in a message.
#pragma once

#include <span>
#include <string>

namespace earley {

/// Valid UTF-8 on one line: control characters, marks that reorder text and stray bytes become \n, \x1B or \u202E.
std::string printable(std::string_view text);

/// As `printable`, with its middle replaced by "…" if it has more than `most` characters.
std::string excerpt(std::string_view text, size_t most = 40);

size_t character_count(std::string_view text);

/// "1 sample", "2 samples".
std::string counted(size_t count, std::string_view noun);

/// "a, b or c". Past `most` items: "a, b or 7 more".
std::string listed(std::span<const std::string> items, std::string_view conjunction, size_t most = 8);

}  // namespace earley
