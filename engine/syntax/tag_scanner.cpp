#include "engine/syntax/tag_scanner.h"

#include <algorithm>
#include <array>
#include <span>

#include "engine/syntax/comment_lines.h"
#include "engine/syntax/pasted.h"
#include "engine/syntax/tag_arguments.h"
#include "engine/text/characters.h"

namespace earley::inline syntax {
namespace {

/// In the order of Tag::Kind.
constexpr auto kTagKeywords = std::to_array<std::string_view>({"@sample", "@reject", "@tree", "@ambiguous", "@head",
                                                               "@start", "@lexer", "@parser", "@notation", "@scanner",
                                                               "@token", "@skip", "@indent", "@model", "@treebank"});
constexpr uint32_t kTagTabWidth = 8;

/// The tag that a word is, or would be in lower case and with no colon after it.
std::optional<Tag::Kind> kind_resembling(std::string_view word) {
  if (word.ends_with(':')) word.remove_suffix(1);
  const auto known = std::ranges::find_if(
      kTagKeywords, [&](std::string_view keyword) { return std::ranges::equal(keyword, word, {}, {}, to_lower); });
  if (known == kTagKeywords.end()) return std::nullopt;
  return static_cast<Tag::Kind>(known - kTagKeywords.begin());
}

class TagScanner {
 public:
  explicit TagScanner(const Syntax& syntax)
      : syntax_(syntax), file_(*syntax.files[kMainFile]), text_(file_.text()), lines_(comment_lines(syntax)) {}

  std::vector<ScannedTag> scan() {
    std::vector<ScannedTag> tags;
    for (size_t index = 0; index < lines_.size(); ++index) {
      std::optional<ScannedTag> scanned = scan_first_line(lines_[index]);
      if (!scanned) continue;
      if (!scanned->is_near_miss && continues_below(scanned->tag)) {
        const std::span<const CommentLine> block = indented_below(index);
        append_without_indent(block, scanned->lines);
        if (!block.empty()) scanned->tag.whole.end = block.back().content.end;
        index += block.size();
      }
      tags.push_back(std::move(*scanned));
    }
    return tags;
  }

 private:
  char peek() const { return rest_.empty() ? '\0' : text_[rest_.begin]; }

  template <typename Predicate>
  Span take_while(Predicate wanted) {
    const uint32_t begin = rest_.begin;
    while (!rest_.empty() && wanted(peek())) ++rest_.begin;
    return {begin, rest_.begin};
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++rest_.begin;
    return true;
  }

  size_t wide_blank() const { return wide_blank_length(rest_.in(text_)); }

  /// No-break spaces too: one typed or pasted beside a keyword would silently turn the tag into prose.
  void skip_spaces() {
    for (take_while(is_space); wide_blank() > 0; take_while(is_space)) rest_.begin += wide_blank();
  }

  std::optional<ScannedTag> scan_first_line(const CommentLine& line) {
    rest_ = line.text();
    skip_spaces();
    if (peek() != '@') return std::nullopt;
    const Span keyword = take_while([&](char c) { return !is_space(c) && c != '(' && c != '[' && wide_blank() == 0; });
    const std::optional<Tag::Kind> kind = kind_resembling(keyword.in(text_));
    if (!kind) return std::nullopt;
    ScannedTag scanned{.below = line.below};
    Tag& tag = scanned.tag;
    tag = {*kind, keyword, {keyword.begin, rest_.end}};
    tag.touched = line.touched;
    if (tag.kind != Tag::Kind::Tree && take('(')) scanned.unclosed = !scan_options(tag.options);
    skip_spaces();
    tag.argument = rest_;
    const ArgumentForm form = form_of_argument(syntax_, tag);
    if (form == ArgumentForm::Prose) return std::nullopt;
    scanned.is_near_miss = form == ArgumentForm::Close || keyword.in(text_) != keyword_of(*kind);
    if (!rest_.empty()) scanned.lines.push_back(rest_);
    return scanned;
  }

  /// Whether they are closed.
  bool scan_options(std::vector<TagOption>& options) {
    while (true) {
      take_while([](char c) { return is_space(c) || c == ','; });
      if (rest_.empty() || peek() == ')') return take(')');
      const Span name = take_while([](char c) { return !is_space(c) && c != '=' && c != ',' && c != ')'; });
      Span value{name.end, name.end};
      take_while(is_space);
      if (take('=')) value = scan_value();
      options.push_back({name, value});
    }
  }

  /// Up to a comma or a bracket. Quotes protect those, and so do the braces of a template's arguments.
  Span scan_value() {
    take_while(is_space);
    if (const char quote = peek(); take('"') || take('\'')) {
      const Span value = take_while([&](char c) { return c != quote; });
      take(quote);
      return value;
    }
    int braces = 0;
    Span value = take_while([&](char c) {
      braces += static_cast<int>(c == '{') - static_cast<int>(c == '}');
      return braces > 0 || (c != ',' && c != ')');
    });
    while (!value.empty() && is_space(text_[value.end - 1])) --value.end;
    return value;
  }

  bool continues_below(const Tag& tag) const {
    if (tag.kind == Tag::Kind::Tree) return read_bracket_trees(tag.argument.in(text_)).trees.empty();
    if (!tag.argument.empty()) return false;
    if (tag.kind == Tag::Kind::Ambiguous) return has_option(tag, "only", text_);
    return (tag.kind == Tag::Kind::Sample || tag.kind == Tag::Kind::Reject) && !has_option(tag, "file", text_);
  }

  uint32_t column_of(const CommentLine& line) const {
    const uint32_t begin = file_.offset_of({file_.line_of(line.text_begin), 0}, ColumnUnit::Character);
    uint32_t column = 0;
    for (const char c : Span{begin, line.text_begin}.in(text_)) {
      if (!is_continuation_byte(c)) column += c == '\t' ? kTagTabWidth - column % kTagTabWidth : 1;
    }
    return column;
  }

  /// The lines below a tag that start further right than it does, with the blank ones between them.
  std::span<const CommentLine> indented_below(size_t tag) const {
    if (tag + 1 == lines_.size() || !lines_[tag + 1].continues) return {};
    const uint32_t tag_column = column_of(lines_[tag]);
    size_t count = 0;
    for (size_t index = tag + 1; index < lines_.size() && lines_[index].continues; ++index) {
      if (lines_[index].text().empty()) continue;
      if (column_of(lines_[index]) <= tag_column) break;
      count = index - tag;
    }
    return std::span(lines_).subspan(tag + 1, count);
  }

  void append_without_indent(std::span<const CommentLine> block, std::vector<Span>& lines) const {
    std::optional<std::string_view> common;
    for (const CommentLine& line : block) {
      if (line.text().empty()) continue;
      const std::string_view indent = Span{line.content.begin, line.text_begin}.in(text_);
      common = indent.substr(0, std::ranges::mismatch(indent, common.value_or(indent)).in1 - indent.begin());
    }
    for (const CommentLine& line : block) {
      const auto indent = static_cast<uint32_t>(line.text().empty() ? 0 : common->size());
      lines.push_back({line.content.begin + indent, line.content.end});
    }
  }

  const Syntax& syntax_;
  const SourceFile& file_;
  std::string_view text_;
  std::vector<CommentLine> lines_;
  /// What is left of the line being scanned.
  Span rest_;
};

}  // namespace

std::string_view keyword_of(Tag::Kind kind) { return kTagKeywords[static_cast<size_t>(kind)]; }

bool has_option(const Tag& tag, std::string_view name, std::string_view text) {
  return std::ranges::any_of(tag.options, [&](const TagOption& each) { return each.name.in(text) == name; });
}

std::vector<ScannedTag> scan_tags(const Syntax& syntax) { return TagScanner(syntax).scan(); }

}  // namespace earley::inline syntax
