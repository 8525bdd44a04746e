#include "server/render/diagrams/page.h"

#include <fmt/format.h>

namespace earley::inline render {

void Page::append_shortcut(Phrases& heading, std::string text, const PageAddress& address) const {
  if (reaches(address)) append(heading, {{" · ", Look::Faint}, {std::move(text), Look::Faint, Link{address}}});
}

void append_list(Phrases& line, std::vector<Phrases> items, std::string_view separator, size_t most) {
  for (size_t index = 0; index < items.size(); ++index) {
    if (index > 0) line.push_back({std::string(separator)});
    if (index == most) return line.push_back({fmt::format("… {} more", items.size() - most), Look::Faint});
    append(line, std::move(items[index]));
  }
}

}  // namespace earley::inline render
