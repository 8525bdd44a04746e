#include "engine/notations/abnf/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "engine/lexer/character_atoms.h"
#include "engine/lexer/character_lexer.h"
#include "engine/notations/abnf/body.h"
#include "engine/notations/abnf/core_rules.h"
#include "engine/syntax/walk.h"

namespace earley::abnf {

namespace {

/// Besides the first rule. Each costs a search among the rules.
constexpr size_t kMostEntries = 500;

std::string folded(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

bool are_alike(const std::vector<Expression>& ones, const std::vector<Expression>& others) {
  return std::ranges::equal(ones, others, [](const Expression& one, const Expression& other) {
    return std::tie(one.kind, one.least, one.most, one.text, one.flags) ==
               std::tie(other.kind, other.least, other.most, other.text, other.flags) &&
           are_alike(one.children, other.children);
  });
}

/// The rules of one file.
struct RuleList {
  std::vector<Rule> rules;
  /// By name in lower case.
  std::unordered_map<std::string, RuleId> ids;

  Rule* find(std::string_view name) {
    const auto found = ids.find(folded(name));
    return found == ids.end() ? nullptr : &rules[found->second];
  }

  Rule& find_or_add(std::string_view name) {
    const auto [found, is_new] = ids.try_emplace(folded(name), rules.size());
    if (is_new) rules.push_back({.name = std::string(name)});
    return rules[found->second];
  }
};

class FileReader {
 public:
  FileReader(Syntax& syntax, FileId file)
      : cursor_(syntax, file, kComments), layout_(cursor_), body_(cursor_, layout_) {}

  RuleList read() && {
    for (layout_.skip_gap(); !cursor_.at_end(); layout_.skip_gap()) {
      const uint32_t indent = layout_.indent().value_or(0);
      if (const std::optional<Head> head = layout_.take_head()) {
        read_rule(*head, indent);
        if (!body_.failed()) continue;
      } else {
        cursor_.error(cursor_.next_word(),
                      fmt::format("Expected a rule's name and `=`, found {}.{}", cursor_.describe_next(),
                                  list_.rules.empty() ? "" : " To go on with the rule above, indent this line."));
      }
      skip_to_rule();
    }
    return std::move(list_);
  }

 private:
  void read_rule(Head head, uint32_t indent) {
    Rule& rule = list_.find_or_add(head.name.in(cursor_.text()));
    const auto first = std::ranges::find(rule.definitions, 1U, [](const Definition& each) { return each.mark.size(); });
    const std::optional<Definition> earlier =
        head.mark.size() == 1 && first != rule.definitions.end() ? std::optional(*first) : std::nullopt;
    const size_t count = rule.alternatives.size();
    const Span body = body_.read(rule, indent);
    const std::span<const Alternative> all = rule.alternatives;
    if (earlier &&
        std::ranges::equal(all.first(count), all.subspan(count), are_alike, &Alternative::items, &Alternative::items)) {
      // An RFC gives its rules in the text, and then again in an appendix.
      cursor_.syntax().mentions.push_back({cursor_.at(head.name), rule.name});
      for (const Alternative& repeated : all.subspan(count)) {
        walk_expressions(repeated.items, [&](const Expression& item) {
          if (item.kind == Expression::Kind::Name && item.flags.empty())
            cursor_.syntax().mentions.push_back({item.where, item.text});
        });
      }
      return rule.alternatives.resize(count);
    }
    rule.definitions.push_back({cursor_.at(head.name), {head.name.begin, body.end}, body, head.mark});
    if (!earlier) return;
    rule.damaged = true;
    cursor_.syntax().diagnostics.push_back(
        {cursor_.at(head.name),
         Severity::Error,
         "syntax",
         fmt::format("`{}` is defined already, and case does not tell names apart. To add alternatives, write `=/`.",
                     rule.name),
         {{earlier->name, "It is first defined here."}},
         {{"Add these alternatives with `=/`", {TextEdit::replace(head.mark, "=/")}}}});
  }

  void skip_to_rule() {
    for (layout_.skip_gap(); !cursor_.at_end(); layout_.skip_gap()) {
      const uint32_t begin = cursor_.offset();
      if (layout_.indent() && layout_.take_head()) return cursor_.seek(begin);
      cursor_.advance();
      cursor_.skip_rest_of_line();
    }
  }

  Cursor cursor_;
  Layout layout_;
  BodyParser body_;
  RuleList list_;
};

/// Gives each name its rule, which may be a core rule, and each terminal its characters.
class Resolver {
 public:
  explicit Resolver(Syntax& syntax) : syntax_(syntax), list_(FileReader(syntax, kMainFile).read()) {}

  void resolve() && {
    const size_t own_count = list_.rules.size();
    for (size_t id = 0; id < own_count; ++id) complete_extension(list_.rules[id]);
    for (size_t id = 0; id < list_.rules.size(); ++id) {
      // Moved out, since a core rule may join the list meanwhile.
      std::vector<Alternative> alternatives = std::move(list_.rules[id].alternatives);
      user_ = list_.rules[id].name;
      for (Alternative& alternative : alternatives) {
        walk_expressions(alternative.items, [&](Expression& item) { resolve_item(item); });
      }
      list_.rules[id].alternatives = std::move(alternatives);
    }
    for (Mention& mention : syntax_.mentions) {
      if (const Rule* rule = list_.find(mention.name)) mention.name = rule->name;
    }
    for (const Rule& rule : std::span(list_.rules).first(own_count)) {
      if (!syntax_.start) {
        syntax_.start = {rule.where(), rule.name};
      } else if (!used_.contains(rule.name) && syntax_.further_starts.size() < kMostEntries) {
        syntax_.further_starts.push_back({rule.where(), rule.name});
      }
    }
    syntax_.rules = std::move(list_.rules);
    std::move(characters_).finish(syntax_);
  }

 private:
  const Rule* core_rule(std::string_view name) {
    if (!core_) {
      syntax_.files.push_back(core_rules());
      core_ = FileReader(syntax_, static_cast<FileId>(syntax_.files.size() - 1)).read();
    }
    return core_->find(name);
  }

  /// A rule with only `=/` adds to a core rule, or to one in another document.
  void complete_extension(Rule& rule) {
    if (std::ranges::any_of(rule.definitions, [](const Definition& each) { return each.mark.size() == 1; })) return;
    if (const Rule* core = core_rule(rule.name)) {
      rule.alternatives.insert(rule.alternatives.end(), core->alternatives.begin(), core->alternatives.end());
      return;
    }
    warn_undefined(rule.where(),
                   fmt::format("`=/` adds to `{}`, which this file does not define with `=`.", rule.name));
    const Expression rest{.kind = Expression::Kind::Regex, .where = rule.where(), .text = rule.name};
    rule.alternatives.push_back({.where = rule.where(), .items = {rest}});
  }

  void resolve_item(Expression& item) {
    if (item.kind == Expression::Kind::Name && resolve_name(item)) return;
    if (item.text.empty() || characters_.has(item)) return;
    if (item.kind == Expression::Kind::CharacterSet) return characters_.add(item, {characters_of(item)});
    if (item.kind != Expression::Kind::Literal) return characters_.add(item, {{}}, Refinement::Doubt::Prose);
    std::vector<CharacterRanges> sets;
    for (const char32_t character : code_units_of(item.text, CodeUnit::Character)) {
      const char lower = character < 0x80 ? to_lower(static_cast<char>(character)) : '\0';
      const auto small = static_cast<char32_t>(lower);
      const char32_t capital = small - ('a' - 'A');
      sets.push_back(item.flags == "i" && is_lower(lower) ? CharacterRanges{{capital, capital}, {small, small}}
                                                          : CharacterRanges{{character, character}});
    }
    characters_.add(item, sets);
  }

  /// Returns whether it has a rule. Otherwise its text is unknown.
  bool resolve_name(Expression& name) {
    const bool is_prose = std::exchange(name.flags, "") == kProseFlag;
    const Rule* rule = list_.find(name.text);
    if (const Rule* core = rule == nullptr ? core_rule(name.text) : nullptr)
      rule = &(list_.find_or_add(core->name) = *core);
    // `host = <host>` says that the rule is in another document.
    if (rule != nullptr && !(is_prose && rule->name == user_)) {
      name.text = rule->name;
      if (rule->name != user_) used_.insert(rule->name);
      return true;
    }
    if (is_prose) {
      name = {.kind = Expression::Kind::Regex, .where = name.where, .text = "<" + name.text + ">"};
    } else if (!characters_.has(name)) {
      warn_undefined(name.where, fmt::format("`{}` is not defined.", name.text));
    }
    return false;
  }

  void warn_undefined(Location where, std::string message) {
    syntax_.diagnostics.push_back({where, Severity::Warning, "undefined-symbol", std::move(message)});
  }

  Syntax& syntax_;
  RuleList list_;
  std::optional<RuleList> core_;
  CharacterRefiner characters_;
  /// The rule in hand.
  std::string user_;
  /// By another rule.
  std::unordered_set<std::string> used_;
};

}  // namespace

void read(Syntax& syntax, const Imports& /*imports*/) { Resolver(syntax).resolve(); }

}  // namespace earley::abnf
