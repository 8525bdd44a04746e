#include <algorithm>

#include "engine/text/display.h"
#include "server/render/diagrams/page.h"

namespace earley::inline render {

namespace {

constexpr size_t kGridGap = 2;
/// What starts far to the right still gets this much before it wraps.
constexpr size_t kLeastWrappedColumns = 30;

std::string shown_text_of(const Phrase& phrase) {
  return phrase.look == Look::Quoted ? '`' + printable(phrase.text) + '`' : printable(phrase.text);
}

size_t shown_width_of(const Phrases& line) {
  size_t width = 0;
  for (const Phrase& phrase : line) width += display_width(shown_text_of(phrase));
  return width;
}

}  // namespace

void TextPage::begin_block() {
  if (!std::exchange(follows_subheading_, false) && !text_.empty()) text_ += '\n';
}

void TextPage::add_phrase(const Phrase& phrase, std::string_view shown) {
  const Span span{static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(text_.size() + shown.size())};
  text_ += shown;
  column_ += display_width(shown);
  if (phrase.look != Look::Prose && phrase.look != Look::Code) looks_.emplace_back(span, phrase.look);
  if (phrase.link) links_.emplace_back(span, *phrase.link);
}

void TextPage::add_wrapped(const Phrases& line) {
  const size_t indent = column_;
  const size_t limit = std::max<size_t>(columns(), indent + kLeastWrappedColumns);
  for (const Phrase& phrase : line) {
    const std::string shown = shown_text_of(phrase);
    const bool may_break = !phrase.link && (phrase.look == Look::Prose || phrase.look == Look::Code);
    for (std::string_view rest = shown; !rest.empty();) {
      const std::string_view word =
          rest.substr(0, may_break ? std::min(rest.find(' '), rest.size() - 1) + 1 : rest.size());
      if (column_ > indent && column_ + display_width(word) > limit && text_.ends_with(' ') && word != " ") {
        end_line();
        pad_to(indent);
      }
      add_phrase(phrase, word);
      rest.remove_prefix(word.size());
    }
  }
}

void TextPage::pad_to(size_t column) {
  text_.append(column - std::min(column, column_), ' ');
  column_ = std::max(column, column_);
}

void TextPage::end_line() {
  text_.erase(text_.find_last_not_of(' ') + 1);
  text_ += '\n';
  column_ = 0;
}

void TextPage::begin_section(const PageAddress& /*address*/, const Phrases& heading) { add_paragraph(heading); }

void TextPage::add_subheading(std::string_view text) {
  add_paragraph({{std::string(text), Look::Strong}});
  follows_subheading_ = true;
}

void TextPage::add_paragraph(const Phrases& line) {
  begin_block();
  add_wrapped(line);
  end_line();
}

void TextPage::add_grid(const Grid& grid, GridKind /*kind*/) {
  std::vector<size_t> widths;
  for (const std::vector<Phrases>& row : grid) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t index = 0; index + 1 < row.size(); ++index)
      widths[index] = std::max(widths[index], shown_width_of(row[index]));
  }
  begin_block();
  for (const std::vector<Phrases>& row : grid) {
    size_t start = kGridGap;
    for (size_t index = 0; index + 1 < row.size(); start += widths[index++] + kGridGap) {
      pad_to(start);
      for (const Phrase& phrase : row[index]) add_phrase(phrase, shown_text_of(phrase));
    }
    pad_to(start);
    add_wrapped(row.back());
    end_line();
  }
}

void TextPage::add_drawing(const Drawing& drawing, std::string_view /*title*/) {
  begin_block();
  for (const Phrases& line : drawing_lines(drawing)) {
    for (const Phrase& phrase : line) add_phrase(phrase, phrase.text);
    end_line();
  }
}

}  // namespace earley::inline render
