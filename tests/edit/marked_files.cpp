#include "tests/edit/marked_files.h"

#include <doctest/doctest.h>

#include "engine/edit/text_edit.h"
#include "tests/support/fixtures.h"

namespace earley::testing {
namespace {

bool take_mark(std::string_view& text, std::string_view mark) {
  if (!text.starts_with(mark)) return false;
  text.remove_prefix(mark.size());
  return true;
}

}  // namespace

MarkedFiles::MarkedFiles(std::string_view marked, Saved saved) {
  take_mark(marked, "\n");
  has_names_ = marked.starts_with("=== ");
  const auto start_file = [&](std::string_view path) {
    texts_[paths_.emplace_back(path)] = saved == Saved::Plain ? "" : kByteOrderMark;
  };
  if (!has_names_) start_file("test.g");
  while (!marked.empty()) {
    std::string_view line = marked.substr(0, marked.find('\n'));
    marked.remove_prefix(line.size());
    const bool has_line_end = take_mark(marked, "\n");
    if (take_mark(line, "=== ")) {
      start_file(line);
      continue;
    }
    add_text(line);
    if (has_line_end) add_text(saved == Saved::Plain ? "\n" : "\r\n");
  }
  for (const std::string& path : paths_) {
    languages_.push_back(load(texts_.at(path), path, texts_));
    indexes_.push_back(std::make_unique<editing::NameIndex>(*languages_.back()));
    if (indexes_.size() > 1) neighbours_.push_back(indexes_.back().get());
  }
}

void MarkedFiles::add_text(std::string_view text) {
  std::string& file = texts_.at(paths_.back());
  while (!text.empty()) {
    const auto offset = static_cast<uint32_t>(file.size());
    if (take_mark(text, "‸")) {
      cursor_ = offset;
    } else if (take_mark(text, "«")) {
      places_.emplace(paths_.back(), Span{offset, offset});
    } else if (take_mark(text, "»")) {
      std::prev(places_.upper_bound(paths_.back()))->second.end = offset;
    } else {
      file += text.front();
      text.remove_prefix(1);
    }
  }
}

Span MarkedFiles::selection() const {
  REQUIRE((cursor_ || places_.contains(paths_.front())));
  return cursor_ ? Span{*cursor_, *cursor_} : places_.lower_bound(paths_.front())->second;
}

const editing::Occurrence& MarkedFiles::occurrence() const {
  const editing::Occurrence* found = names().at(selection().begin);
  REQUIRE(found != nullptr);
  return *found;
}

std::string MarkedFiles::with_places(const std::multimap<std::string, Span>& places) const {
  std::multimap<std::string, std::pair<Span, std::string>> edits;
  for (const auto& [path, span] : places) {
    edits.insert({path, {{span.begin, span.begin}, "«"}});
    edits.insert({path, {{span.end, span.end}, "»"}});
  }
  return after(edits);
}

std::string MarkedFiles::after(const std::multimap<std::string, std::pair<Span, std::string>>& edits) const {
  std::string all;
  for (const std::string& path : paths_) {
    editing::Edits own;
    for (const auto& [edited, edit] : edits) {
      if (edited == path) own.push_back(TextEdit::replace(edit.first, edit.second));
    }
    all += (has_names_ ? "=== " + path + "\n" : "") + editing::apply_edits(texts_.at(path), own);
  }
  return all;
}

}  // namespace earley::testing
