#include "engine/notations/jison/lex_section.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/frontend/refusals.h"
#include "engine/lexer/javascript_pattern.h"
#include "engine/notations/jison/code.h"
#include "engine/notations/jison/lex_pattern.h"
#include "engine/text/display.h"

namespace earley::jison {

namespace {

class LexSectionReader {
 public:
  LexSectionReader(Syntax& syntax, Location where, std::vector<Diagnostic>& objections)
      : cursor_(syntax, where.file, {}),
        code_(cursor_),
        patterns_(cursor_, where.span.end, objections),
        where_(where),
        objections_(objections) {
    cursor_.advance(where.span.begin - std::min(where.span.begin, cursor_.offset()));
    code_.limit = where.span.end;
    scanner_.family = ScannerDefinition::Family::Jison;
  }

  LexSection read() && {
    for (patterns_.skip_gap(); !at_section_end(); patterns_.skip_gap()) {
      if (!read_definition()) take_line();
    }
    const bool has_mark = cursor_.accept("%%");
    bool has_rule = false;
    patterns_.is_among_rules = true;
    for (patterns_.skip_gap(); !at_section_end(); patterns_.skip_gap()) {
      has_rule = true;
      if (!read_rule()) take_line();
    }
    if (!has_rule) {
      cursor_.error({where_.span.begin, where_.span.begin},
                    has_mark ? "The lexer needs a rule after its `%%`."
                             : "The lexer needs a `%%` line, and its rules after that.");
    }
    if (patterns_.rest().size() > 2) scanner_.code.push_back(cursor_.at({cursor_.offset() + 2, where_.span.end}));
    finish();
    return std::move(section_);
  }

 private:
  bool at_section_end() const { return patterns_.rest().empty() || patterns_.rest().starts_with("%%"); }

  Span take_line() {
    const uint32_t begin = cursor_.offset();
    cursor_.advance(std::min(patterns_.rest().find_first_of("\r\n"), patterns_.rest().size()));
    return cursor_.since(begin).span;
  }

  std::string_view take_name() {
    const std::string_view name = patterns_.rest().substr(0, lex_name_length(patterns_.rest()));
    cursor_.advance(name.size());
    return name;
  }

  bool expected(std::string_view what) {
    cursor_.error(cursor_.next_word(), fmt::format("Expected {}, found {}.", what, cursor_.describe_next()));
    return false;
  }

  bool read_definition() {
    if (cursor_.sees("%{")) {
      const std::optional<Location> code = code_.take_between("%{", "%}");
      if (code) scanner_.code.push_back(*code);
      return code.has_value();
    }
    if (cursor_.accept_word("%options")) {
      // A second line replaces the first.
      options_.clear();
      const bool is_read = read_names([&](std::string_view name) { options_.insert(name); });
      patterns_.ends_words = !options_.contains("flex");
      return is_read;
    }
    if (const bool is_inclusive = cursor_.sees_word("%s"); is_inclusive || cursor_.sees_word("%x")) {
      cursor_.advance(2);
      return read_names([&](std::string_view name) { declare_condition(name, is_inclusive); });
    }
    const uint32_t begin = cursor_.offset();
    const std::string name(take_name());
    const std::optional<std::string> source = patterns_.read();
    if (!source) return false;
    if (!name.empty()) patterns_.macros.try_emplace(name, *source);
    // Characters that Jison passes over are all that can stand here without a name.
    if (!name.empty() || (source->empty() && cursor_.offset() > begin)) return true;
    cursor_.seek(begin);
    return expected("a macro's name, `%s`, `%x`, `%options` or `%%`");
  }

  template <typename Visit>
  bool read_names(const Visit& visit) {
    for (cursor_.take_while(is_blank); !cursor_.at_line_end() && !patterns_.rest().empty();
         cursor_.take_while(is_blank)) {
      const std::string_view name = take_name();
      if (name.empty()) return expected("a name");
      visit(name);
    }
    return true;
  }

  void declare_condition(std::string_view name, bool is_inclusive) {
    const auto [entry, is_new] = condition_numbers_.try_emplace(name, scanner_.conditions.size());
    if (!is_new) return;
    scanner_.conditions.emplace_back(name);
    if (is_inclusive) inclusive_.push_back(entry->second);
  }

  /// `<A,B>` or `<*>`.
  bool read_conditions(std::vector<uint32_t>& conditions) {
    if (cursor_.accept("*>")) {
      for (uint32_t number = 0; number < scanner_.conditions.size(); ++number) conditions.push_back(number);
      return true;
    }
    do {
      const uint32_t begin = cursor_.offset();
      const std::string_view name = take_name();
      if (name.empty()) return expected("a start condition");
      if (const auto known = condition_numbers_.find(name); known != condition_numbers_.end()) {
        conditions.push_back(known->second);
      } else {
        objections_.push_back(
            refusal(cursor_.since(begin),
                    fmt::format("Jison refuses a start condition that is not declared. Add `%x {0}` or `%s {0}`.",
                                excerpt(name))));
      }
    } while (cursor_.accept(","));
    return cursor_.accept(">") || expected("`,` or `>`");
  }

  bool read_rule() {
    ScannerRule rule;
    if (cursor_.sees("<<EOF>>") || !cursor_.accept("<")) {
      rule.conditions = inclusive_;
    } else if (!read_conditions(rule.conditions)) {
      return false;
    }
    const uint32_t begin = cursor_.offset();
    const std::optional<std::string> source = patterns_.read();
    rule.where = cursor_.since(begin);
    const std::optional<Location> action = source ? read_action() : std::nullopt;
    if (!action) return false;
    rule.action = *action;
    if (source->empty()) {
      objections_.push_back(
          {*action, Severity::Warning, "no-effect",
           "Jison takes this indented line for the action of an empty pattern, which matches everywhere "
           "and takes no text. Start the line at the margin."});
    }
    add_rule(std::move(rule), *source);
    return true;
  }

  std::optional<Location> read_action() {
    patterns_.skip_gap();
    const bool is_indented = !patterns_.rest().empty() && !cursor_.take_while(is_blank).empty();
    if (!cursor_.sees("%{") && (!is_indented || patterns_.rest().empty())) {
      expected("a blank and an action after the pattern");
      return std::nullopt;
    }
    if (!cursor_.sees("%{") && !cursor_.sees("{")) return cursor_.at(take_line());
    const std::optional<Location> action = cursor_.sees("{") ? code_.take_braces() : code_.take_between("%{", "%}");
    if (action && is_indented) take_line();
    return action;
  }

  void add_rule(ScannerRule rule, const std::string& written) {
    const Span where = rule.where.span;
    const std::optional<std::string> source = patterns_.expanded(written, where);
    if (!source) return;
    // A pattern sees only the rest of the text, so a `^` at its start always holds.
    const size_t anchor = source->starts_with('^') ? 1 : 0;
    const JavaScriptPattern pattern =
        read_javascript_pattern(source->substr(anchor), options_.contains("case-insensitive") ? "i" : "");
    if (!pattern.error.empty())
      return cursor_.error(where, fmt::format("JavaScript refuses this pattern: {}.", pattern.error));
    if ((pairs_ += rule.conditions.size()) > kMaxRulesInConditions) {
      return cursor_.error(where,
                           fmt::format("The rules, counted once for each start condition, are past the limit of {}.",
                                       kMaxRulesInConditions));
    }
    rule.is_at_end = *source == "$";
    if (!rule.is_at_end) rule.pattern = read_pattern(pattern.python);
    scanner_.rules.push_back(std::move(rule));
    section_.spellings.push_back(pattern.unguarded);
  }

  void finish() {
    scanner_.takes_longest = options_.contains("flex") && !options_.contains("backtrack_lexer");
    if (options_.contains("flex")) {
      // As in flex, a character that no rule matches is passed over.
      const Location nowhere = cursor_.at({where_.span.end, where_.span.end});
      add_rule({.where = nowhere, .conditions = inclusive_, .action = nowhere}, ".");
    }
    for (const Span use : patterns_.macro_uses) {
      if (patterns_.macros.contains(use.in(cursor_.text()))) continue;
      cursor_.report(use, Severity::Warning, "undefined-symbol",
                     fmt::format("The macro {} is not defined, so Jison matches its name and braces.",
                                 quoted_excerpt(use.in(cursor_.text()))));
    }
  }

  Cursor cursor_;
  CodeSkipper code_;
  LexPatternReader patterns_;
  Location where_;
  std::vector<Diagnostic>& objections_;
  LexSection section_;
  ScannerDefinition& scanner_ = section_.definition;
  std::set<std::string_view> options_;
  std::map<std::string_view, uint32_t> condition_numbers_{{"INITIAL", 0}};
  std::vector<uint32_t> inclusive_{0};
  size_t pairs_ = 0;
};

}  // namespace

LexSection read_lex_section(Syntax& syntax, Location where, std::vector<Diagnostic>& objections) {
  return LexSectionReader(syntax, where, objections).read();
}

}  // namespace earley::jison
