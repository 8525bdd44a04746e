#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "engine/notations/antlr/checks/declarations.h"
#include "engine/notations/antlr/checks/review.h"
#include "engine/notations/antlr/references.h"
#include "engine/text/characters.h"

namespace earley::antlr {

namespace {

/// `$name`, `$name.member` or `$name::member`.
struct AttributeUse {
  Span whole;
  std::string_view name;
  std::string_view member;
  bool is_scoped = false;
  /// `= …;` follows.
  bool is_assigned = false;
};

bool has_word(std::string_view words, std::string_view word) {
  return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

constexpr std::string_view kTokenAttributes = " text type line index pos channel int ";
constexpr std::string_view kRuleAttributes = " text start stop ctx parser ";
constexpr std::string_view kTokenAttributesInThree = " text type line index pos channel int tree ";
constexpr std::string_view kRuleAttributesInThree = " text start stop tree st ";
constexpr std::string_view kLexerAttributesInThree = " text type line index pos channel int start stop ";

std::string_view attribute_name_at(std::string_view code, size_t at) {
  size_t end = at;
  while (end < code.size() && is_ascii(code[end]) && (end == at ? is_name_start(code[end]) : is_name_part(code[end])))
    ++end;
  return code.substr(std::min(at, code.size()), end - at);
}

/// ANTLR does not know the target's quotes and comments here, so a `$` counts inside them too.
std::vector<AttributeUse> attribute_uses(std::string_view text, Span code, Version version) {
  text = text.substr(0, code.end);
  const size_t last_semicolon = text.substr(code.begin).rfind(';') + 1 + code.begin;
  std::vector<AttributeUse> uses;
  for (size_t at = text.find_first_of("$\\", code.begin); at < text.size(); at = text.find_first_of("$\\", at)) {
    AttributeUse use{.name = attribute_name_at(text, at + 1)};
    if (text[at] == '\\' || use.name.empty()) {
      at += text[at] == '\\' ? 2 : 1;
      continue;
    }
    size_t end = at + 1 + use.name.size();
    use.is_scoped = text.substr(end, 2) == "::";
    if (use.is_scoped || text.substr(end, 1) == ".") {
      const size_t first = end + (use.is_scoped ? 2 : 1);
      use.member = attribute_name_at(text, first);
      const bool is_call =
          version == Version::Four && !use.is_scoped && text.substr(first + use.member.size(), 1) == "(";
      if (is_call) use.member = {};
      if (!use.member.empty()) end = first + use.member.size();
    }
    use.is_scoped &= !use.member.empty();
    const size_t next = text.find_first_not_of(" \t\r\n", end);
    use.is_assigned = next < text.size() - 1 && text[next] == '=' && text[next + 1] != '=' && last_semicolon > next + 2;
    use.whole = {static_cast<uint32_t>(at), static_cast<uint32_t>(end)};
    uses.push_back(use);
    at = end;
    if (version == Version::Four && at + 1 < text.size() && text[at] == '/' &&
        (text[at + 1] == '*' || text[at + 1] == '/'))
      at = code_piece_end(text, at);
  }
  return uses;
}

class AttributeChecker {
 public:
  explicit AttributeChecker(Review& review) : review_(review) {}

  void check_named_actions(FileId file) {
    enter(file, nullptr);
    const GrammarKind kind = review_.kind_of_root(file);
    for (const NamedCode& action : review_.outline.files[file].named_actions) {
      const std::string_view scope = review_.text(file, action.scope);
      in_lexer_ = kind == GrammarKind::Lexer || (kind == GrammarKind::Combined && scope == "lexer");
      if (scope.empty() || scope == (in_lexer_ ? "lexer" : "parser")) check_code(action.code);
    }
  }

  void check_rule(const Rule& rule) {
    const RuleOutline& outline = review_.outline.of(rule);
    if (outline.inner_code.empty() && outline.outer_code.empty()) return;
    enter(rule.where().file, &rule);
    in_lexer_ = rule.kind != Rule::Kind::Rule;
    see_labels(outline.labels);
    for (const Span code : outline.outer_code) check_code(code);
    // ANTLR 4 makes one alternative of a left-recursive rule, without the operands on the left.
    const bool is_one = review_.is_four && has_operators(rule, outline);
    for (const Alternative& alternative : rule.alternatives) {
      const std::span<const Span> all_code = starting_in(outline.inner_code, alternative.where.span);
      if (!is_one && all_code.empty()) continue;
      if (!is_one) symbols_.clear();
      if (!is_one && review_.is_four) see_labels(starting_in(outline.labels, alternative.where.span, &Label::name));
      const std::span items = std::span(alternative.items)
                                  .subspan(is_one && has_left_operand(fixity_of(rule, alternative, outline)) ? 1 : 0);
      walk_expressions(items, [&](const Expression& part) {
        if (part.kind == Expression::Kind::Name || part.kind == Expression::Kind::EndOfInput) ++symbols_[part.text];
      });
      if (is_one) continue;
      for (const Span code : all_code) check_code(code);
    }
    if (!is_one) return;
    for (const Span code : outline.inner_code) check_code(code);
  }

 private:
  using Names = std::set<std::string_view>;

  void enter(FileId file, const Rule* rule) {
    file_ = file;
    rule_ = rule;
    labels_.clear();
    symbols_.clear();
  }

  void see_labels(std::span<const Label> labels) {
    labels_.clear();
    for (const Label& label : labels) labels_.try_emplace(review_.text(file_, label.name), &label);
  }

  bool declares(FileId file, Span list, std::string_view name, char separator = ',') {
    if (list.empty()) return false;
    const auto [names, is_new] = declared_.try_emplace({file, list});
    if (is_new) {
      for (const Span one : declared_names(review_.syntax.files[file]->text(), list, separator))
        names->second.insert(review_.text(file, one));
    }
    return names->second.contains(name);
  }

  bool declares(const Rule& rule, Span RuleOutline::*list, std::string_view name) {
    return declares(rule.where().file, review_.outline.of(rule).*list, name, list == &RuleOutline::scope ? ';' : ',');
  }

  bool is_built_in(const Rule& rule, std::string_view name) const {
    if (review_.is_four) return has_word(kRuleAttributes, name);
    return has_word(rule.kind == Rule::Kind::Rule ? kRuleAttributesInThree : kLexerAttributesInThree, name);
  }

  /// What a caller can ask of the rule.
  bool gives(const Rule& rule, std::string_view name) {
    return declares(rule, &RuleOutline::returns, name) || is_built_in(rule, name);
  }

  /// What the rule's own code can name.
  bool owns(const Rule& rule, std::string_view name) {
    return gives(rule, name) || declares(rule, &RuleOutline::parameters, name) ||
           declares(rule, &RuleOutline::locals, name);
  }

  const Label* label_named(std::string_view name) const {
    const auto found = labels_.find(name);
    return found == labels_.end() ? nullptr : found->second;
  }

  bool names_token(std::string_view name) const {
    const Label* label = label_named(name);
    return (symbols_.contains(name) && is_token_name(name)) ||
           (label != nullptr && !label->is_list && label->target != Label::Target::Rule);
  }

  /// The name of the rule that `name` calls or labels here, or nothing.
  std::string_view rule_behind(std::string_view name) const {
    if (symbols_.contains(name) && !is_token_name(name)) return name;
    const Label* label = label_named(name);
    const bool labels_rule = label != nullptr && !label->is_list && label->target == Label::Target::Rule;
    return labels_rule ? review_.text(file_, label->element) : std::string_view();
  }

  void refuse(ErrorNumber number, const AttributeUse& use, std::string_view cause, std::string_view advice = {}) {
    review_.refuse(number, {file_, use.whole}, cause, advice);
  }

  void check_code(Span code) {
    const std::string_view text = review_.syntax.files[file_]->text();
    for (const AttributeUse& use : attribute_uses(text, code, review_.outline.version)) {
      if (use.is_scoped) {
        if (review_.is_whole) check_scoped(use);
      } else if (review_.is_four) {
        check_in_four(use);
      } else if (text[use.whole.end] != '[' || rule_ != nullptr) {
        check_in_three(use);
      }
    }
    if (!review_.is_four) check_percent_signs(text.substr(0, code.end), code.begin);
  }

  /// In ANTLR 3's actions, `%` starts a template.
  void check_percent_signs(std::string_view text, size_t at) {
    while ((at = text.find_first_of("%\\", at)) < text.size()) {
      const auto sign = static_cast<uint32_t>(at);
      at += text[at] == '\\' ? 2 : 1;
      if (text[sign] == '\\') continue;
      const size_t name = attribute_name_at(text, at).size();
      const char next = text[std::min(at + name, text.size() - 1)];
      if (next == '(' || next == (name == 0 ? '{' : '.')) continue;
      review_.refuse({0, 146}, {file_, {sign, sign + 1}}, "In an action, `%` starts a template", "Write `\\%`.")
          .fixes.push_back({"Write `\\%`", {{{file_, {sign, sign}}, "\\"}}});
    }
  }

  /// ANTLR 3's `scope name { }`.
  std::optional<Location> global_scope(std::string_view name) const {
    for (const FileId file : review_.files()) {
      for (const NamedCode& scope : review_.outline.files[file].global_scopes) {
        if (review_.text(file, scope.name) == name) return Location{file, scope.code};
      }
    }
    return std::nullopt;
  }

  std::optional<Location> dynamic_scope(std::string_view name) const {
    const Rule* rule = review_.find(name);
    if (rule == nullptr || review_.outline.of(*rule).scope.empty()) return global_scope(name);
    return Location{rule->where().file, review_.outline.of(*rule).scope};
  }

  void check_scoped(const AttributeUse& use) {
    const Rule* rule = review_.find(use.name);
    const std::optional<Location> scope = dynamic_scope(use.name);
    if (review_.is_four ? rule == nullptr || (rule->kind == Rule::Kind::Rule) == in_lexer_ : !scope) {
      refuse({57, 140}, use, fmt::format("There is no {} `{}`", review_.is_four ? "rule" : "scope", use.name));
    } else if (scope ? !declares(scope->file, scope->span, use.member, ';') : !owns(*rule, use.member)) {
      refuse({65, 141}, use, fmt::format("`{}` has no attribute `{}`", use.name, use.member));
    }
  }

  void check_in_four(const AttributeUse& use) {
    if (in_lexer_) {
      return refuse({128}, use, "A lexer's action cannot use `$`",
                    use.name == "channel" ? "Write the command `-> channel(…)`."
                    : use.name == "type"  ? "Write the command `-> type(…)`."
                                          : "Call the lexer's own methods, such as `getText()`.");
    }
    if (rule_ != nullptr && owns(*rule_, use.name)) return;
    const Label* label = label_named(use.name);
    const bool is_list = label != nullptr && label->is_list;
    if (use.member.empty() && use.is_assigned) {
      if (label == nullptr && !symbols_.contains(use.name)) return refuse_unknown(use);
      return refuse({static_cast<uint16_t>(is_list ? 135 : 63)}, use,
                    fmt::format("`${}` cannot be given a value", use.name));
    }
    if (names_token(use.name)) {
      if (use.member.empty() || has_word(kTokenAttributes, use.member)) return;
      return refuse({66}, use, fmt::format("A token has no attribute `{}`", use.member),
                    "It has `text`, `type`, `line`, `pos`, `index`, `channel` and `int`.");
    }
    if (is_list && !use.member.empty() && rule_behind(use.name).empty()) {
      return refuse({63}, use, fmt::format("`${}` is a list, which has no attribute `{}`", use.name, use.member));
    }
    if (!is_list || !use.member.empty()) check_rule_use(use);
  }

  void check_in_three(const AttributeUse& use) {
    if (rule_ == nullptr) {
      if (!dynamic_scope(use.name)) refuse_unknown(use);
      return;
    }
    const auto symbol = symbols_.find(use.name);
    const bool is_label = label_named(use.name) != nullptr;
    const Rule* called = review_.find(rule_behind(use.name));
    const bool is_asked = called != nullptr && !use.member.empty() && gives(*called, use.member);
    if (use.name == rule_->name && !use.member.empty() && owns(*rule_, use.member)) {
      if (symbol == symbols_.end()) return;
      refuse({0, 132}, use, fmt::format("`${}` could be this rule, or its call in this alternative", use.name),
             "Label the call.");
    } else if (is_asked || names_token(use.name)) {
      if (!is_label && symbol->second > 1) {
        refuse({0, 127}, use, fmt::format("This alternative has several `{}`", use.name),
               "Label the one that is meant.");
      } else if (use.is_assigned && (is_asked || has_word(kTokenAttributesInThree, use.member)) && !in_lexer_) {
        refuse({0, 151}, use, fmt::format("`${}.{}` cannot be given a value", use.name, use.member));
      }
    } else if (!(is_label && called == nullptr) && !owns(*rule_, use.name) && !dynamic_scope(use.name)) {
      check_rule_use(use);
    }
  }

  /// For a name that is no token and no attribute of the rule in hand.
  void check_rule_use(const AttributeUse& use) {
    const std::string_view name = rule_behind(use.name);
    const bool is_own_name = name.empty() && rule_ != nullptr && use.name == rule_->name;
    const Rule* rule = is_own_name ? rule_ : review_.find(name);
    // ANTLR 3 leaves such a name to the target's compiler.
    if (name.empty() && !use.member.empty() && !review_.is_four) return;
    if (name.empty() && !is_own_name) return refuse_unknown(use);
    if (use.member.empty()) {
      refuse({67, 117}, use, fmt::format("`${}` is a rule, and needs an attribute", use.name),
             fmt::format("Write `${0}.text` or `${0}.{1}`, for example.", use.name, review_.is_four ? "ctx" : "start"));
    } else if (is_own_name && review_.is_four) {
      refuse({65}, use, fmt::format("This alternative does not call `{}`", use.name),
             fmt::format("For the rule's own attribute, write `${}`.", use.member));
    } else if (rule != nullptr && !gives(*rule, use.member)) {
      const bool is_parameter = declares(*rule, &RuleOutline::parameters, use.member);
      refuse(is_parameter ? ErrorNumber{64, 115} : ErrorNumber{65, 116}, use,
             fmt::format("`{}` does not return `{}`", rule->name, use.member));
    }
  }

  void refuse_unknown(const AttributeUse& use) {
    if (rule_ == nullptr)
      return refuse({63, 111}, use, "Outside a rule, `$` has nothing to refer to", "For a dollar sign, write `\\$`.");
    refuse({63, 114}, use, fmt::format("`${}` is no label, symbol or attribute here", use.name),
           "An action sees its own alternative, and `@init` and `@after` see only labels. For a dollar sign, write "
           "`\\$`.");
  }

  Review& review_;
  FileId file_ = kMainFile;
  /// Null in a named action.
  const Rule* rule_ = nullptr;
  bool in_lexer_ = false;
  /// What the code in hand can see. A symbol has the number of its uses.
  std::map<std::string_view, const Label*> labels_;
  std::map<std::string_view, uint32_t> symbols_;
  std::map<Location, Names> declared_;
};

}  // namespace

void check_attributes(Review& review) {
  AttributeChecker checker(review);
  for (const FileId file : review.files()) checker.check_named_actions(file);
  for (const Rule& rule : review.syntax.rules) checker.check_rule(rule);
}

}  // namespace earley::antlr
