#include "engine/syntax/comment_lines.h"

#include <algorithm>
#include <span>

#include "engine/text/characters.h"

namespace earley::inline syntax {
namespace {

class CommentSplitter {
 public:
  explicit CommentSplitter(const Syntax& syntax) : file_(*syntax.files[kMainFile]), text_(file_.text()) {
    keep_runs_with_tags(syntax.comments);
    if (comments_.empty()) return;
    for (RuleId id = 0; id < syntax.rules.size(); ++id) {
      if (syntax.rules[id].kind != Rule::Kind::Rule || syntax.rules[id].implicit) continue;
      for (const Definition& definition : syntax.rules[id].definitions) {
        if (definition.name.file == kMainFile) definitions_.push_back({definition.whole, id});
      }
    }
    if (!std::ranges::is_sorted(definitions_, {}, &PlacedRule::whole))
      std::ranges::sort(definitions_, {}, &PlacedRule::whole);
  }

  std::vector<CommentLine> split() const {
    const std::vector<RuleId> touched = touched_rules();
    std::vector<CommentLine> lines;
    for (size_t index = 0; index < comments_.size(); ++index) {
      const auto next = first_definition_from(comments_[index].where.span.begin);
      const RuleId below = touched[index] != kNone || next == definitions_.end() ? touched[index] : next->rule;
      bool continues = index > 0 && line_ends_before(index) == 1;
      for (const Span content : contents_of(comments_[index])) {
        lines.push_back({content, after_spaces(content.begin, content.end), continues, touched[index], below});
        continues = true;
      }
    }
    return lines;
  }

 private:
  struct PlacedRule {
    Span whole;
    RuleId rule;
  };

  void keep_runs_with_tags(std::span<const Comment> all) {
    size_t kept = 0;
    bool has_mark = false;
    for (const Comment& comment : all) {
      if (comment.where.file != kMainFile) continue;
      const Span span = comment.where.span;
      if (!comments_.empty() && after_spaces(comments_.back().where.span.end, span.begin) < span.begin) {
        comments_.resize(kept);
        has_mark = false;
      }
      comments_.push_back(comment);
      has_mark = has_mark || span.in(text_).find('@') != std::string_view::npos;
      if (has_mark) kept = comments_.size();
    }
    comments_.resize(kept);
  }

  uint32_t after_spaces(uint32_t at, size_t limit) const {
    while (at < limit && is_space(text_[at])) ++at;
    return at;
  }

  /// Between a comment and the one before it, or kNone if more than white space parts them.
  uint32_t line_ends_before(size_t index) const {
    const uint32_t end = comments_[index - 1].where.span.end;
    const uint32_t begin = comments_[index].where.span.begin;
    return after_spaces(end, begin) == begin ? file_.line_of(begin) - file_.line_of(end) : kNone;
  }

  std::vector<PlacedRule>::const_iterator first_definition_from(uint32_t offset) const {
    return std::ranges::partition_point(definitions_,
                                        [&](const PlacedRule& each) { return each.whole.begin < offset; });
  }

  /// The rule that a comment stands in, or after on the same line.
  RuleId rule_around(Span comment) const {
    const auto next = first_definition_from(comment.begin);
    if (next == definitions_.begin()) return kNone;
    const PlacedRule& last = *std::prev(next);
    return file_.line_of(std::max(last.whole.end, 1U) - 1) >= file_.line_of(comment.begin) ? last.rule : kNone;
  }

  bool starts_its_line(uint32_t offset) const {
    while (offset > 0 && is_blank(text_[offset - 1])) --offset;
    return offset == 0 || is_line_end(text_[offset - 1]) || text_.substr(0, offset) == kByteOrderMark;
  }

  std::vector<RuleId> touched_rules() const {
    std::vector<RuleId> touched(comments_.size(), kNone);
    for (size_t index = comments_.size(); index-- > 0;) {
      const Span comment = comments_[index].where.span;
      touched[index] = rule_around(comment);
      if (touched[index] != kNone || !starts_its_line(comment.begin)) continue;
      const uint32_t next_line = file_.line_of(after_spaces(comment.end, text_.size()));
      if (next_line > file_.line_of(comment.end) + 1) continue;
      const auto next = first_definition_from(comment.end);
      if (next != definitions_.end() && file_.line_of(next->whole.begin) == next_line) {
        touched[index] = next->rule;
      } else if (index + 1 < comments_.size() && line_ends_before(index + 1) <= 1) {
        touched[index] = touched[index + 1];
      }
    }
    return touched;
  }

  std::vector<Span> contents_of(const Comment& comment) const {
    std::vector<Span> contents;
    for (uint32_t line = file_.line_of(comment.content.begin); line <= file_.line_of(comment.content.end); ++line) {
      Span content{std::max(file_.line(line).begin, comment.content.begin),
                   std::min(file_.line(line).end, comment.content.end)};
      while (!content.empty() && is_space(text_[content.end - 1])) --content.end;
      contents.push_back(content);
    }
    drop_longer_mark(contents.front());
    drop_margin(std::span(contents).subspan(1));
    return contents;
  }

  /// The rest of `///`, `/**`, `##`, `;;` or `//!`.
  void drop_longer_mark(Span& first) const {
    if (first.begin == 0) return;
    const char mark = text_[first.begin - 1];
    while (!first.empty() && (text_[first.begin] == mark || text_[first.begin] == '!')) ++first.begin;
  }

  /// A star that starts every later line of a block comment.
  void drop_margin(std::span<Span> later) const {
    const auto has_star = [&](Span line) { return line.empty() || text_[after_spaces(line.begin, line.end)] == '*'; };
    if (!std::ranges::all_of(later, has_star)) return;
    for (Span& line : later) {
      if (!line.empty()) line.begin = after_spaces(line.begin, line.end) + 1;
    }
  }

  const SourceFile& file_;
  std::string_view text_;
  std::vector<Comment> comments_;
  std::vector<PlacedRule> definitions_;
};

}  // namespace

std::vector<CommentLine> comment_lines(const Syntax& syntax) { return CommentSplitter(syntax).split(); }

}  // namespace earley::inline syntax
