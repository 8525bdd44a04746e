// Users' text, made fit to stand in a message.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace earley::inline text {

std::string_view without_byte_order_mark(std::string_view text);

/// Where the character at `offset` ends. A stray byte is one by itself.
size_t shown_character_end(std::string_view text, size_t offset);

/// Valid UTF-8 on one line: control characters, marks that reorder text and stray bytes become \n, \x1B or \u202E.
std::string printable(std::string_view text);

struct SpelledByte {
  char byte;
  uint32_t length;
};

/// The way back for one byte: \n, \r, \t, \\ or \xHH at the start of `text`.
std::optional<SpelledByte> read_byte_escape(std::string_view text);

/// As `printable`, with its middle replaced by "…" if it has more than `most` characters. No name is cut, so the
/// result can be longer.
std::string excerpt(std::string_view text, size_t most = 40);

inline constexpr size_t kLongestHeadline = 120;
/// If the first line has more characters than that, it is broken where a reader would pause.
std::string with_short_headline(std::string message);

/// The columns that printable text takes at a fixed pitch.
size_t display_width(std::string_view text);
/// With blanks after it, up to that width.
std::string padded_to(std::string_view text, size_t width);

/// By byte offset, up to the end: the characters before it.
std::vector<uint32_t> character_offsets(std::string_view text);

/// Trimmed, and with one blank for each run of white space.
std::string with_single_blanks(std::string_view text);

/// An excerpt in backticks.
std::string quoted_excerpt(std::string_view text, size_t most = 40);

std::string capitalised(std::string text);
/// With a capital and a full stop.
std::string as_sentence(std::string clause);

/// "1 sample", "2 samples".
std::string counted(size_t count, std::string_view noun);

/// "a, b or c". Past `most` items: "a, b or 7 more".
std::string listed(std::span<const std::string> items, std::string_view conjunction, size_t most = 8);

}  // namespace earley::inline text
