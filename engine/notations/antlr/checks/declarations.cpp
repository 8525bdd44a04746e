#include "engine/notations/antlr/checks/declarations.h"

#include <algorithm>
#include <utility>

#include "engine/syntax/target_code.h"
#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

/// The first word of `name: type`, or else the last one. A default value does not count.
Span name_in_entry(std::string_view text, Span entry) {
  std::vector<Span> words;
  for (size_t at = entry.begin; at < entry.end && text[at] != '='; at = code_piece_end(text, at)) {
    if (text.substr(at, 2) == "::") {
      ++at;
    } else if (text[at] == ':') {
      words.resize(std::min<size_t>(words.size(), 1));
      break;
    } else if (is_name_part(text[at])) {
      if (words.empty() || words.back().end != at)
        words.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(at)});
      ++words.back().end;
    }
  }
  return words.empty() ? Span{entry.begin, entry.begin} : words.back();
}

}  // namespace

std::vector<Span> declared_names(std::string_view text, Span code, char separator) {
  std::vector<Span> names;
  if (code.empty()) return names;
  text = text.substr(0, code.end - 1);
  const size_t last_angle = text.substr(code.begin).rfind('>') + 1 + code.begin;
  Span entry{code.begin + 1, code.begin + 1};
  bool is_blank_entry = true;
  const auto end_entry = [&](size_t end) {
    entry.end = static_cast<uint32_t>(end);
    if (!std::exchange(is_blank_entry, true)) names.push_back(name_in_entry(text, entry));
    entry.begin = entry.end + 1;
  };
  size_t depth = 0;
  for (size_t at = entry.begin; at < text.size(); at = code_piece_end(text, at)) {
    const char c = text[at];
    if (c == '(' || c == '[' || c == '{' || (c == '<' && at < last_angle)) ++depth;
    if ((c == ')' || c == ']' || c == '}' || c == '>') && depth > 0) --depth;
    if (c == separator && depth == 0) {
      end_entry(at);
    } else if (!is_space(c) && c != '/') {
      is_blank_entry = false;
    }
  }
  end_entry(text.size());
  return names;
}

}  // namespace earley::antlr
