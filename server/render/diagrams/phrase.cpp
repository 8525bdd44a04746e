#include "server/render/diagrams/phrase.h"

#include <algorithm>
#include <iterator>

namespace earley::inline render {

Phrases prose_of(std::string_view text) {
  Phrases line;
  while (true) {
    const size_t open = text.find('`');
    // The quoted text is not empty, and may itself be or end in a backtick.
    const size_t close = open == std::string_view::npos ? open : text.find('`', open + 2);
    if (close == std::string_view::npos) break;
    const size_t end = std::min(text.find_first_not_of('`', close), text.size());
    line.push_back({std::string(text.substr(0, open))});
    line.push_back({std::string(text.substr(open + 1, end - open - 2)), Look::Quoted});
    text.remove_prefix(end);
  }
  line.push_back({std::string(text)});
  return line;
}

void append(Phrases& line, Phrases more) { std::ranges::move(more, std::back_inserter(line)); }

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

}  // namespace earley::inline render
