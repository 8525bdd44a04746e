#include "engine/notations/yacc/flex/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/notations/yacc/flex/pattern.h"
#include "engine/syntax/target_code.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::yacc {

namespace {

bool continues_flex_name(char c) { return is_name_part(c) || c == '-'; }

class FlexReader {
 public:
  FlexReader(Syntax& syntax, FileId file)
      : syntax_(syntax),
        file_(file),
        text_(syntax.files[file]->text()),
        at_(text_.size() - without_byte_order_mark(text_).size()) {}

  FlexFile read() && {
    const size_t begin = at_;
    while (at_ < text_.size() && !sees("%%")) read_definition_line();
    if (at_ == text_.size()) error({begin, begin}, "This is no flex file: it has no `%%` line before its rules.");
    for (skip_line(); at_ < text_.size() && !sees("%%") && !patterns_.is_over_limit();) read_rule_line();
    if (!scopes_.empty()) error(scopes_.back().opening, "This `{` has no closing `}`.");
    if (sharing_ > 0) error({at_, at_}, "The last rule's action is `|`, but no rule follows it.");
    if (sees("%%")) definition_.code.push_back(place({at_ + 2, text_.size()}));
    return std::move(result_);
  }

 private:
  struct Range {
    size_t begin = 0;
    size_t end = 0;
  };

  struct Scope {
    Range opening;
    std::vector<uint32_t> conditions;
  };

  Location place(Range range) const {
    return {file_, {static_cast<uint32_t>(range.begin), static_cast<uint32_t>(range.end)}};
  }
  void error(Range range, std::string message) {
    syntax_.diagnostics.push_back({place(range), Severity::Error, "syntax", std::move(message)});
  }

  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }
  bool sees(std::string_view mark) const { return text_.substr(at_).starts_with(mark); }
  bool accept(std::string_view mark) { return sees(mark) && (at_ += mark.size(), true); }
  size_t line_end() const { return std::min(text_.find_first_of("\r\n", at_), text_.size()); }

  template <typename Test>
  std::string_view take_while(Test test) {
    const size_t begin = at_;
    while (at_ < text_.size() && test(text_[at_])) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  void skip_line() {
    at_ = line_end();
    if (!accept("\r\n") && at_ < text_.size()) ++at_;
  }

  /// From `open` at the cursor to `close`. Returns what is between them.
  Location take_block(std::string_view open, std::string_view close) {
    const size_t begin = at_ + open.size();
    const size_t end = text_.find(close, begin);
    if (end == std::string_view::npos) error({at_, begin}, fmt::format("This `{}` has no closing `{}`.", open, close));
    at_ = end == std::string_view::npos ? text_.size() : end + close.size();
    return place({begin, std::min(end, text_.size())});
  }

  /// Lines of code that follow each other are one piece.
  void take_code_line(std::vector<Location>& code) {
    const size_t begin = at_;
    skip_line();
    if (code.empty() || code.back().span.end != begin) code.push_back(place({begin, begin}));
    code.back().span.end = static_cast<uint32_t>(at_);
  }

  // The definitions.

  void read_definition_line() {
    if (is_space(peek())) return take_code_line(definition_.code);
    if (sees("%{")) {
      definition_.code.push_back(take_block("%{", "%}"));
    } else if (sees("%top")) {
      at_ = std::min(text_.find('{', at_), line_end());
      const Location braces = take_action();
      if (braces.span.size() > 1) definition_.code.push_back({file_, {braces.span.begin + 1, braces.span.end}});
    } else if (sees("/*")) {
      take_block("/*", "*/");
    } else if (accept("%")) {
      read_directive();
    } else if (is_name_start(peek())) {
      read_definition();
    } else if (!sees("#line") && !sees("//")) {
      error({at_, line_end()}, "Expected a definition or a `%` line. Code must be indented, or stand in `%{ %}`.");
    }
    skip_line();
  }

  void read_definition() {
    const size_t begin = at_;
    const std::string_view name = take_while(continues_flex_name);
    take_while(is_blank);
    std::string_view pattern = text_.substr(at_, line_end() - at_);
    while (!pattern.empty() && is_blank(pattern.back())) pattern.remove_suffix(1);
    if (pattern.empty()) error({begin, at_}, fmt::format("{} needs a pattern after it.", quoted_excerpt(name)));
    patterns_.definitions.emplace(name, pattern);
  }

  void read_directive() {
    const std::string_view name = take_while(is_name_start);
    if (name == "option") return read_options();
    if (name.empty() || (to_lower(name[0]) != 's' && to_lower(name[0]) != 'x')) return;
    for (take_while(is_blank); is_name_start(peek()); take_while(is_blank)) {
      const size_t begin = at_;
      const std::string_view condition = take_while(continues_flex_name);
      if (definition_.conditions.size() > kMaxStartConditions) {
        return error({begin, at_}, fmt::format("A scanner may have at most {} start conditions.", kMaxStartConditions));
      }
      if (std::ranges::count(definition_.conditions, condition) > 0) continue;
      if (to_lower(name[0]) == 's') inclusive_.push_back(static_cast<uint32_t>(definition_.conditions.size()));
      definition_.conditions.emplace_back(condition);
    }
  }

  void read_options() {
    for (take_while(is_blank); continues_flex_name(peek()); take_while(is_blank)) {
      std::string_view name = take_while([](char c) { return continues_flex_name(c) || c == '+'; });
      take_while(is_blank);
      std::string_view value;
      if (accept("=")) {
        take_while(is_blank);
        const bool is_quoted = accept("\"");
        value = take_while([&](char c) { return is_quoted ? c != '"' && !is_line_end(c) : !is_space(c); });
        accept("\"");
      }
      const bool is_on = !name.starts_with("no");
      if (!is_on) name.remove_prefix(2);
      if (name == "caseless" || name == "case-insensitive") patterns_.ignore_case = is_on;
      if (name == "caseful" || name == "case-sensitive") patterns_.ignore_case = !is_on;
      if (name == "default") definition_.refuses_unmatched = !is_on;
      if (name == "prefix") result_.prefix = value;
    }
  }

  // The rules.

  void read_rule_line() {
    // Until the first rule, what is indented is code. After that, rules may be indented too.
    if (!has_rules_begun_ && is_space(peek())) return take_code_line(definition_.entry_code);
    take_while(is_blank);
    if (sees("%{")) {
      const Location code = take_block("%{", "%}");
      if (!has_rules_begun_) definition_.entry_code.push_back(code);
    } else if (sees("/*")) {
      take_action();
    } else if (!scopes_.empty() && accept("}")) {
      scopes_.pop_back();
    } else if (!is_line_end(peek()) && !sees("//")) {
      has_rules_begun_ = true;
      if (!read_rule()) return;
    }
    skip_line();
  }

  /// Returns false if it only opens a scope, after which a rule may follow on the same line.
  bool read_rule() {
    std::vector<uint32_t> conditions = scopes_.empty() ? std::vector<uint32_t>() : scopes_.back().conditions;
    const bool has_conditions = peek() == '<' && !sees("<<EOF>>");
    if (has_conditions && !read_conditions(conditions)) return true;
    if (peek() == '{' && !is_name_part(peek(1)) && has_conditions) {
      scopes_.push_back({{at_, at_ + 1}, std::move(conditions)});
      ++at_;
      return false;
    }
    const size_t begin = at_;
    at_ = end_of_flex_pattern(text_, at_);
    ScannerRule rule{.where = place({begin, at_}), .conditions = std::move(conditions)};
    const std::string_view pattern = text_.substr(begin, at_ - begin);
    rule.is_at_end = pattern == "<<EOF>>";
    if (!has_conditions && scopes_.empty()) rule.conditions = rule.is_at_end ? all_conditions() : inclusive_;
    if (std::string problem = rule.is_at_end ? "" : patterns_.read(pattern, rule); !problem.empty()) {
      error({begin, at_}, std::move(problem));
      rule = {.where = rule.where};
    }
    definition_.rules.push_back(std::move(rule));
    read_action();
    return true;
  }

  std::vector<uint32_t> all_conditions() const {
    std::vector<uint32_t> all(definition_.conditions.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  bool read_conditions(std::vector<uint32_t>& conditions) {
    const size_t begin = at_++;
    do {
      take_while(is_blank);
      const size_t name = at_;
      const auto found = std::ranges::find(definition_.conditions, take_while(continues_flex_name));
      if (name == at_ && accept("*")) {
        conditions = all_conditions();
      } else if (found != definition_.conditions.end()) {
        conditions.push_back(static_cast<uint32_t>(found - definition_.conditions.begin()));
      } else if (name < at_) {
        error({name, at_}, fmt::format("There is no start condition {}. Declare it with `%x` or `%s`.",
                                       quoted_excerpt(text_.substr(name, at_ - name))));
      }
      take_while(is_blank);
    } while (accept(","));
    std::ranges::sort(conditions);
    conditions.erase(std::unique(conditions.begin(), conditions.end()), conditions.end());
    if (!accept(">") || at_ == begin + 2) {
      error({begin, at_}, "A rule's start conditions are written as `<A,B>`. For the character, write `\\<`.");
      return false;
    }
    // flex takes what follows a blank for an action with no rule, and passes over it.
    if (is_space(peek())) take_while(is_blank);
    if (is_line_end(peek())) take_while(is_space);
    return true;
  }

  void read_action() {
    take_while(is_blank);
    if (peek() == '|') {
      ++sharing_;
      ++at_;
      take_action();
      return;
    }
    const Location action = sees("%{") ? take_block("%{", "%}") : take_action();
    for (size_t back = 0; back <= sharing_; ++back)
      definition_.rules[definition_.rules.size() - 1 - back].action = action;
    sharing_ = 0;
  }

  /// To the first line end that is in no braces and no comment.
  Location take_action() {
    const size_t begin = at_;
    size_t opening = begin;
    for (size_t depth = 0; at_ < text_.size() && (depth > 0 || !is_line_end(peek()));
         at_ = std::min(code_piece_end(text_, at_), text_.size())) {
      if (peek() == '{' && depth++ == 0) opening = at_;
      if (peek() == '}' && depth > 0 && --depth == 0) opening = begin;
      if (depth > 0 && code_piece_end(text_, at_) >= text_.size())
        error({opening, opening + 1}, "This `{` has no closing `}`.");
    }
    return place({begin, at_});
  }

  Syntax& syntax_;
  FileId file_;
  std::string_view text_;
  size_t at_;
  FlexFile result_;
  ScannerDefinition& definition_ = result_.definition;
  FlexPatterns patterns_;
  /// The start conditions of a rule that names none.
  std::vector<uint32_t> inclusive_{0};
  std::vector<Scope> scopes_;
  bool has_rules_begun_ = false;
  /// How many rules wait for the next one's action.
  size_t sharing_ = 0;
};

}  // namespace

FlexFile read_flex_file(Syntax& syntax, FileId file) { return FlexReader(syntax, file).read(); }

}  // namespace earley::yacc
