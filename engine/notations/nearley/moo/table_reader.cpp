#include "engine/notations/nearley/moo/table_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include "engine/frontend/refusals.h"
#include "engine/lexer/character_lexer.h"
#include "engine/lexer/javascript_pattern.h"
#include "engine/lexer/token_patterns.h"
#include "engine/notations/nearley/moo/skipping.h"
#include "engine/text/display.h"

namespace earley::nearley {

namespace {

/// The one text of a shape that has only plain characters, or else nothing.
std::string only_text_of(const Expression& shape) {
  const auto is_plain = [](const Expression& part) {
    return part.kind == Expression::Kind::Literal && part.flags.empty();
  };
  if (is_plain(shape)) return shape.text;
  if (shape.kind != Expression::Kind::Sequence || !std::ranges::all_of(shape.children, is_plain)) return {};
  std::string text;
  for (const Expression& part : shape.children) text += part.text;
  return text;
}

class MooTableReader {
 public:
  explicit MooTableReader(std::span<const TokenTag> tags) {
    for (const TokenTag& tag : tags) add_stand_in(tag.token, tag.pattern);
  }

  MooReading add_literals(std::span<const Expression* const> literals) && {
    for (const Expression* literal : literals) add_stand_in(Mention{literal->where, "\"" + literal->text}, *literal);
    table_.takes_longest = true;
    table_.states.emplace_back();
    parts_.emplace_back();
    fill_state(0);
    return result();
  }

  MooReading read(const Value& lexer, Constants& constants) && {
    const std::span<const Value> arguments = lexer.items();
    has_states_ = lexer.text == "moo.states";
    if (lexer.kind != Kind::Moo || (!has_states_ && lexer.text != "moo.compile")) {
      give_up(lexer.where);
    } else if (has_states_) {
      read_states(arguments);
    } else {
      table_.states.emplace_back();
      parts_.push_back(read_rules(arguments[0]));
    }
    for (uint32_t state = 0; state < table_.states.size() && !code_; ++state) fill_state(state);
    if (!code_) read_changes(lexer, constants);
    return result();
  }

 private:
  using Kind = Value::Kind;

  /// A rule, or else the inclusion of a state.
  struct Part {
    uint32_t rule = kNone;
    uint32_t included = kNone;
  };

  MooReading result() {
    return code_ ? MooReading{.code = *code_} : MooReading{std::move(table_), {}, std::move(refusals_)};
  }

  void give_up(Location where) { code_ = code_.value_or(where); }

  void refuse(Location where, std::string_view reason) {
    if (refused_.insert(where).second) refusals_.push_back(refusal(where, fmt::format("moo refuses {}", reason)));
  }

  void read_states(std::span<const Value> arguments) {
    const Value& states = arguments[0];
    for (const Value& state : states.items()) {
      if (state.key == "$all") continue;
      state_numbers_.emplace(state.key, table_.states.size());
      table_.states.emplace_back();
    }
    if (states.kind != Kind::Record || table_.states.empty()) return give_up(states.where);
    const std::vector<Part> common =
        states.find("$all") != nullptr ? read_rules(*states.find("$all")) : std::vector<Part>();
    for (const Value& state : states.items()) {
      if (state.key == "$all") continue;
      parts_.push_back(read_rules(state));
      if (!has_room_for(common.size(), state.where)) return;
      parts_.back().insert(parts_.back().end(), common.begin(), common.end());
    }
    if (arguments.size() > 1) table_.start = state_named(arguments[1]);
  }

  bool has_room_for(size_t count, Location where) {
    if ((size_ += count) > 3 * kMaxMooPatterns) give_up(where);
    return !code_;
  }

  uint32_t state_named(const Value& name) {
    if (const auto found = state_numbers_.find(name.text); name.kind == Kind::Text && found != state_numbers_.end())
      return found->second;
    if (name.kind != Kind::Text) give_up(name.where);
    refuse(name.where, has_states_ ? fmt::format("this, since it has no state {}.", quoted_excerpt(name.text))
                                   : "states in `moo.compile`. Use `moo.states`.");
    return 0;
  }

  static std::span<const Value> one_or_many(const Value& value) {
    return value.kind == Kind::List ? value.items() : std::span(&value, 1);
  }

  std::vector<Part> read_rules(const Value& rules) {
    if (rules.kind != Kind::Record && rules.kind != Kind::List) give_up(rules.where);
    std::vector<Part> parts;
    for (const Value& entry : rules.items()) {
      if (!has_room_for(1, entry.where)) break;
      const bool is_listed = rules.kind == Kind::List;
      const Value* const type = is_listed ? entry.find("type") : nullptr;
      if (const Value* included = is_listed ? entry.find("include") : entry.key == "include" ? &entry : nullptr) {
        for (const Value& name : one_or_many(*included)) parts.push_back({.included = state_named(name)});
      } else if (!is_listed) {
        read_named_rules(entry, parts);
      } else if (type != nullptr && type->kind == Kind::Text) {
        parts.push_back({add_rule_with_options(type->text, type->where, entry)});
      } else {
        give_up(entry.where);
      }
    }
    return parts;
  }

  /// Each record is a rule, and so is each run of patterns between them.
  void read_named_rules(const Value& entry, std::vector<Part>& parts) {
    for (std::span<const Value> rest = one_or_many(entry); !rest.empty();) {
      const auto run = static_cast<size_t>(std::ranges::find(rest, Kind::Record, &Value::kind) - rest.begin());
      parts.push_back({run == 0 ? add_rule_with_options(entry.key, entry.key_where, rest[0])
                                : add_rule(entry.key, entry.key_where, rest.first(run))});
      rest = rest.subspan(std::max<size_t>(run, 1));
    }
  }

  uint32_t type_named(const std::string& name, Location where) {
    const auto [found, is_new] = type_numbers_.try_emplace(name, table_.types.size());
    if (is_new) table_.types.push_back({name});
    if (defined_.emplace(found->second, where).second) table_.types[found->second].definitions.push_back(where);
    return found->second;
  }

  uint32_t add_rule(const std::string& name, Location where, std::span<const Value> patterns) {
    const auto rule = static_cast<uint32_t>(table_.rules.size());
    const auto first = static_cast<uint32_t>(table_.matches.size());
    // Texts come first, and of those the longest.
    std::vector<const Value*> order;
    for (const Value& pattern : patterns.first(has_room_for(patterns.size(), where) ? patterns.size() : 0))
      order.push_back(&pattern);
    std::ranges::stable_sort(order, std::greater(), [](const Value* pattern) {
      return pattern->kind == Kind::Text ? code_units_of(pattern->text, CodeUnit::Utf16).size() : 0;
    });
    for (const Value* pattern : order) add_match(rule, *pattern);
    table_.rules.push_back({type_named(name, where), where, {first, static_cast<uint32_t>(table_.matches.size())}});
    has_line_breaks_.push_back(false);
    return rule;
  }

  uint32_t add_rule_with_options(const std::string& name, Location where, const Value& options) {
    const Value* const patterns = options.find("match");
    const uint32_t number =
        add_rule(name, where, patterns == nullptr ? std::span<const Value>() : one_or_many(*patterns));
    MooRule& rule = table_.rules.back();
    const auto given = [&](std::string_view key) {
      const Value* const value = options.find(key);
      if (value != nullptr && value->kind == Kind::Unknown) give_up(value->where);
      return value != nullptr && value->is_true() ? value : nullptr;
    };
    if (given("error") != nullptr) rule.catches = MooRule::Catches::Rest;
    if (given("fallback") != nullptr) rule.catches = MooRule::Catches::Gap;
    rule.throws = given("shouldThrow") != nullptr;
    has_line_breaks_.back() = given("lineBreaks") != nullptr || rule.catches != MooRule::Catches::Nothing;
    if (const Value* pop = given("pop")) {
      rule.move = MooRule::Move::Pop;
      if (!has_states_) refuse(pop->where, "states in `moo.compile`. Use `moo.states`.");
    } else if (const Value* target = given("push") != nullptr ? given("push") : given("next")) {
      rule.move = target->key == "push" ? MooRule::Move::Push : MooRule::Move::Next;
      rule.target = state_named(*target);
    }
    // Only moo 0.4 has this option, and the file does not say which version it is for.
    if (const Value* keywords = given("keywords")) give_up(keywords->key_where);
    if (const Value* type = given("type"); type != nullptr && (type->kind != Kind::Text || type->text != name))
      read_keywords(*type, rule);
    return number;
  }

  void read_keywords(const Value& function, MooRule& rule) {
    if (function.kind != Kind::Moo || function.text != "moo.keywords" || function.items()[0].kind != Kind::Record)
      return give_up(function.where);
    rule.folding = function.flags;
    for (const Value& entry : function.items()[0].items()) {
      const uint32_t type = type_named(entry.key, entry.key_where);
      if (!has_room_for(one_or_many(entry).size(), entry.where)) return;
      for (const Value& word : one_or_many(entry)) {
        if (word.kind != Kind::Text) give_up(word.where);
        rule.keywords[word.text] = {type, word.where};
      }
    }
  }

  void add_match(uint32_t rule, const Value& pattern) {
    constexpr std::string_view kEmpty =
        "a pattern that matches the empty text. Use `+` for `*`, and make the token optional in the rules.";
    if (pattern.kind == Kind::Text) {
      if (pattern.text.empty()) return refuse(pattern.where, kEmpty);
      table_.matches.push_back({rule, pattern.where, pattern.text});
      return;
    }
    if (pattern.kind != Kind::Regex) return give_up(pattern.where);
    const bool is_unicode = pattern.flags.find('u') != std::string::npos;
    const JavaScriptPattern source = read_javascript_pattern(pattern.text, is_unicode ? "mu" : "m");
    if (!source.error.empty()) {
      refusals_.push_back(refusal(pattern.where, fmt::format("JavaScript refuses this regex: {}.", source.error)));
      return;
    }
    MooMatch& match = add_regex(rule, pattern.where, source.python, "");
    if (source.has_guard) match.unguarded.emplace(read_pattern(source.unguarded).pcre);
    match.looks_around = source.looks_around;
    if (const size_t flag = pattern.flags.find_first_of("igmy"); flag != std::string::npos) {
      refuse(pattern.where, pattern.flags[flag] == 'i'
                                ? "the flag `i`. Write both cases, as in `[aA]`."
                                : fmt::format("the flag `{}`, which it sets itself.", pattern.flags[flag]));
    }
    if (source.captures) refuse(pattern.where, "a group that captures. Write `(?:…)` for `(…)`.");
    if (matcher_.match(*match.regex, "") != kNone) refuse(pattern.where, kEmpty);
    is_unicode_.resize(table_.matches.size());
    is_unicode_.back() = is_unicode;
  }

  MooMatch& add_regex(uint32_t rule, Location where, const std::string& python, std::string_view flags) {
    MooMatch& match = table_.matches.emplace_back(MooMatch{rule, where, "", python, read_pattern(python, flags)});
    match.regex.emplace(match.pattern.pcre);
    match.text = only_text_of(match.pattern.shape);
    if (!match.pattern.error.empty() || !match.regex->error().empty()) give_up(where);
    return match;
  }

  /// With no `token`, the pattern is skipped.
  void add_stand_in(const std::optional<Mention>& token, const Expression& pattern) {
    const uint32_t rule = stand_in_count_++;
    const bool is_regex = pattern.kind == Expression::Kind::Regex;
    const std::string python = is_regex ? pattern.text : TokenPattern{.value = pattern.text}.as_regex();
    add_regex(rule, pattern.where, python, pattern.flags);
    const Location where = token ? token->where : pattern.where;
    const uint32_t type = type_named(token ? token->name.substr(token->name.starts_with('%') ? 1 : 0) : "", where);
    table_.rules.push_back({type, where, {rule, rule + 1}});
    if (!token) table_.types[type].skipped = where;
    has_line_breaks_.push_back(true);
  }

  /// An included state stands for its rules, each of which comes once.
  std::vector<uint32_t> rules_of(uint32_t state) {
    std::vector<uint32_t> rules;
    std::set<uint32_t> own;
    std::set<uint32_t> included{state};
    for (const Part& part : parts_[state]) own.insert(part.rule);
    for (std::vector<Part> pending(parts_[state].rbegin(), parts_[state].rend()); !pending.empty();) {
      const Part part = pending.back();
      pending.pop_back();
      if (part.rule != kNone) rules.push_back(part.rule);
      if (part.rule != kNone || !included.insert(part.included).second) continue;
      const std::vector<Part>& more = parts_[part.included];
      if (!has_room_for(more.size(), table_.rules.empty() ? Location() : table_.rules.front().where)) break;
      std::copy_if(more.rbegin(), more.rend(), std::back_inserter(pending),
                   [&](const Part& each) { return each.rule == kNone || own.insert(each.rule).second; });
    }
    return rules;
  }

  void fill_state(uint32_t number) {
    MooState& state = table_.states[number];
    const std::vector<uint32_t> rules = rules_of(number);
    const auto catches_gap = [&](uint32_t rule) { return table_.rules[rule].catches == MooRule::Catches::Gap; };
    const auto is_one_unit = [&](uint32_t match) {
      return table_.matches[match].python.empty() &&
             code_units_of(table_.matches[match].text, CodeUnit::Utf16).size() == 1;
    };
    // moo looks up the single characters that come first in a table, in which a later rule replaces an earlier one.
    bool is_in_table = std::ranges::none_of(rules, catches_gap);
    std::optional<bool> is_unicode;
    for (const uint32_t rule : rules) {
      if (table_.rules[rule].catches != MooRule::Catches::Nothing && std::exchange(state.catcher, rule) != kNone)
        refuse(table_.rules[rule].where, "a second `error` or `fallback` rule in one state.");
      for (const uint32_t match : table_.rules[rule].matches) {
        const MooMatch& added = table_.matches[match];
        is_in_table = is_in_table && is_one_unit(match);
        const auto place = is_in_table ? std::ranges::find(state.matches, added.text,
                                                           [&](uint32_t each) { return table_.matches[each].text; })
                                       : state.matches.end();
        state.matches.insert(place, match);
        if (!is_in_table && !has_line_breaks_[rule] && table_.end_of(match, "\n", 0, matcher_) != kNone)
          refuse(added.where,
                 "a pattern that matches a line end, unless its rule says so: `{match: …, lineBreaks: true}`.");
        if (added.python.empty() || catches_gap(rule)) continue;
        if (is_unicode.value_or(is_unicode_[match]) != is_unicode_[match])
          refuse(added.where, "a mix of regexes with the flag `u` and without it.");
        is_unicode = is_unicode.value_or(is_unicode_[match]);
      }
    }
    state.matches.insert(state.matches.begin(), stand_in_count_, 0);
    std::iota(state.matches.begin(), state.matches.begin() + stand_in_count_, 0);
    if ((pattern_count_ += state.matches.size()) > kMaxMooPatterns)
      return give_up(table_.matches[state.matches.back()].where);
    for (const uint32_t match : state.matches) {
      const MooMatch& each = table_.matches[match];
      state.buckets.add(match, !each.text.empty() ? std::bitset<256>().set(static_cast<unsigned char>(each.text[0]))
                                                  : each.regex->first_bytes());
    }
  }

  void read_changes(const Value& lexer, Constants& constants) {
    const Skipping skipping = skipping_of(lexer, constants);
    if (skipping.code && stand_in_count_ == 0) give_up(*skipping.code);
    for (const Value& name : skipping.types) {
      const auto type = type_numbers_.find(name.text);
      if (type != type_numbers_.end()) table_.types[type->second].skipped = name.where;
    }
  }

  MooTable table_;
  std::optional<Location> code_;
  std::vector<Diagnostic> refusals_;
  std::set<Location> refused_;
  bool has_states_ = false;
  std::map<std::string, uint32_t> state_numbers_;
  std::map<std::string, uint32_t> type_numbers_;
  std::set<std::pair<uint32_t, Location>> defined_;
  /// By state, as written.
  std::vector<std::vector<Part>> parts_;
  /// By rule.
  std::vector<bool> has_line_breaks_;
  /// By match, up to the last regex.
  std::vector<bool> is_unicode_;
  /// The first rules and matches stand for tags.
  uint32_t stand_in_count_ = 0;
  size_t size_ = 0;
  size_t pattern_count_ = 0;
  RegexMatcher matcher_;
};

}  // namespace

MooReading read_moo_table(const Value& lexer, Constants& constants, std::span<const TokenTag> tags) {
  return MooTableReader(tags).read(lexer, constants);
}

MooReading table_of_tags(std::span<const TokenTag> tags, std::span<const Expression* const> literals) {
  return MooTableReader(tags).add_literals(literals);
}

}  // namespace earley::nearley
