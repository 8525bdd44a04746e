// The main file as it stands on the page: its rules in text order, and the blanks and comments around them.
#pragma once

#include <span>

#include "engine/syntax/walk.h"
#include "engine/text/characters.h"

namespace earley::editing {

struct WrittenAlternative {
  /// Into Rule::alternatives.
  uint32_t index = 0;
  Span span;
  /// The offset of the bar before it, or kNone.
  uint32_t bar = kNone;
};

/// One definition of the form `name mark alternatives terminator`, with no syntax error.
struct WrittenRule {
  RuleId rule = kNone;
  Span whole;
  Span name;
  Span mark;
  /// Where there is none: empty, after the last alternative.
  Span terminator;
  std::vector<WrittenAlternative> alternatives;
};

class WrittenFile {
 public:
  /// The syntax must outlive this.
  explicit WrittenFile(const Syntax& syntax);

  const Syntax& syntax() const { return *syntax_; }
  const SourceFile& file() const { return *syntax_->files[kMainFile]; }
  std::string_view text() const { return file().text(); }
  std::string text_of(Span span) const { return std::string(span.in(text())); }

  /// In text order.
  const std::vector<WrittenRule>& rules() const { return rules_; }
  const Alternative& alternative(const WrittenRule& rule, const WrittenAlternative& written) const {
    return syntax_->rules[rule.rule].alternatives[written.index];
  }
  const WrittenRule* rule_at(uint32_t offset) const;
  /// Empty unless all of the rule is written in this file.
  std::vector<const WrittenRule*> definitions_of(RuleId rule) const;

  /// Those that begin inside `span`.
  std::span<const Span> comments_in(Span span) const;
  std::span<const Span> code_in(Span span) const;
  /// Past white space and comments.
  uint32_t skip_forward(uint32_t offset) const;
  uint32_t skip_backward(uint32_t offset) const;

  /// The line around an offset, without its line end and without a byte order mark.
  Span line_at(uint32_t offset) const;
  std::string_view indent_at(uint32_t offset) const;
  bool starts_line(uint32_t offset) const;
  bool ends_line(uint32_t offset) const;
  bool is_one_line(Span span) const;
  uint32_t line_ends_in(Span span) const;
  /// Between its first line and its last.
  bool has_blank_line(Span span) const;
  /// Past the comments that follow on the same line.
  uint32_t after_trailing_comments(uint32_t offset) const;
  /// With its line end, if nothing else is on its lines; otherwise with the blanks before it.
  Span with_own_lines(Span span) const;

 private:
  void add_definitions(RuleId rule);
  /// Returns whether only bars, blanks and comments stand between the parts.
  bool place_empty_parts(WrittenRule& written) const;

  const Syntax* syntax_;
  std::vector<Span> comments_;
  std::vector<Span> code_;
  std::vector<WrittenRule> rules_;
};

}  // namespace earley::editing
