#include "engine/notations/lark/lexer/terminals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "engine/lexer/token_checks.h"
#include "engine/lexer/token_patterns.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::lark {

struct TerminalDraft {
  TokenPattern pattern;
  Location where;
  /// Lark's own name for it, which settles ties.
  std::string name;
  const Rule* rule = nullptr;
  SymbolId symbol = kNone;
  bool is_ignored = false;
  // Set by `compile`.
  Pattern read;
  std::optional<Regex> regex;
  Width width;
  size_t length = 0;

  int priority() const { return rule == nullptr ? 0 : rule->priority.value_or(0); }
};

namespace {

bool goes_before(const TerminalDraft* one, const TerminalDraft* other) {
  return std::forward_as_tuple(other->priority(), other->width.most, other->length, one->name) <
         std::forward_as_tuple(one->priority(), one->width.most, one->length, other->name);
}

std::string generated_name(const TokenPattern& pattern, SymbolId terminal) {
  std::string name = pattern.value;
  if (pattern.kind != TokenPattern::Kind::Literal || !is_name_start(name[0]) ||
      !std::ranges::all_of(name, is_name_part)) {
    return fmt::format("__ANON_{:010}", terminal);
  }
  for (char& c : name) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

/// What `@token` gives a declared terminal, or for kNone what `@skip` gives.
std::optional<Expression> tagged_pattern(const LexerTags& tags, SymbolId terminal) {
  Expression choice{.kind = Expression::Kind::Choice};
  for (const LexerTags::Pattern& pattern : tags.patterns) {
    if (pattern.terminal == terminal) choice.children.push_back(pattern.expression);
  }
  if (choice.children.empty()) return std::nullopt;
  choice.where = choice.children.front().where;
  return choice.children.size() == 1 ? choice.children.front() : choice;
}

void add_ignored(std::span<const Expression> all, TokenPatterns& patterns, std::vector<TerminalDraft>& drafts) {
  // A named terminal is found by its name. In a rule, the spelling of an ignored pattern means that pattern.
  using Key = std::tuple<std::optional<TokenPattern::Kind>, std::string, std::string>;
  const auto key_of = [](const TokenPattern& pattern) { return Key{pattern.kind, pattern.value, pattern.flags}; };
  std::map<Key, size_t> known;
  for (size_t index = 0; index < drafts.size(); ++index) {
    const TerminalDraft& draft = drafts[index];
    known.emplace(draft.rule != nullptr ? Key{std::nullopt, draft.name, ""} : key_of(draft.pattern), index);
  }
  for (const Expression& ignored : all) {
    TokenPattern pattern = patterns.of(ignored);
    const bool is_name = ignored.kind == Expression::Kind::Name;
    const auto [entry, is_new] =
        known.emplace(is_name ? Key{std::nullopt, ignored.text, ""} : key_of(pattern), drafts.size());
    if (is_new) drafts.push_back({std::move(pattern), ignored.where});
    TerminalDraft& draft = drafts[entry->second];
    if (draft.rule == nullptr) draft.name = fmt::format("__IGNORE_{:010}", ignored.where.span.begin);
    draft.is_ignored = true;
  }
}

std::vector<TerminalDraft> draft_terminals(const Syntax& syntax, const Grammar& grammar, const LexerTags& tags) {
  TokenPatterns patterns(syntax);
  std::vector<TerminalDraft> drafts;
  drafts.reserve(grammar.terminal_count() + syntax.ignored.size());
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (symbol.rule != kNone) {
      const Rule& rule = syntax.rules[symbol.rule];
      const std::optional<Expression> tagged =
          rule.alternatives.empty() ? tagged_pattern(tags, terminal) : std::nullopt;
      drafts.push_back({tagged ? patterns.of(*tagged) : patterns.of(rule), rule.where(), rule.name, &rule, terminal});
    } else if (symbol.expression != nullptr) {
      TokenPattern pattern = patterns.of(*symbol.expression);
      std::string name = generated_name(pattern, terminal);
      drafts.push_back({std::move(pattern), symbol.expression->where, std::move(name), nullptr, terminal});
    }
  }
  std::vector<Expression> ignored = syntax.ignored;
  if (std::optional<Expression> skipped = tagged_pattern(tags, kNone)) ignored.push_back(std::move(*skipped));
  add_ignored(ignored, patterns, drafts);
  return drafts;
}

/// A mistake is reported at the regex that has it, rather than at each terminal that this is a part of.
void blame(const TerminalDraft& draft, std::vector<Diagnostic> of_whole, std::vector<Diagnostic>& diagnostics) {
  const size_t known = diagnostics.size();
  bool has_names = false;
  if (draft.rule != nullptr) {
    walk_rule(*draft.rule, [&](const Expression& part) {
      has_names |= part.kind == Expression::Kind::Name;
      if (part.kind == Expression::Kind::Regex)
        compile_pattern(read_pattern(part.text, part.flags), part.where, diagnostics);
    });
  }
  if (diagnostics.size() == known && (!has_names || known == 0)) diagnostics.push_back(std::move(of_whole[0]));
}

/// Equal for terminals that the lexer treats alike, apart from their rank.
uint32_t traits_of(const TerminalDraft& draft, const Indentation& indentation) {
  uint32_t traits = draft.regex ? 0 : 1;
  for (const char flag : std::string_view("imslux"))
    traits = 2 * traits + (draft.pattern.flags.find(flag) == std::string::npos ? 0 : 1);
  if (!indentation.exists() || draft.symbol == kNone) return 4 * traits;
  const auto step = indentation.bracket_steps[draft.symbol];
  return 4 * traits + (draft.symbol == indentation.tokens.newline ? 1 : step > 0 ? 2 : step < 0 ? 3 : 0);
}

/// Returns whether it can be matched.
bool compile(TerminalDraft& draft, std::vector<Diagnostic>& diagnostics) {
  const TokenPattern& pattern = draft.pattern;
  draft.length = character_count(pattern.value);
  draft.width = {draft.length, draft.length};
  if (pattern.kind == TokenPattern::Kind::TooLarge &&
      std::ranges::count(diagnostics, "limit", &Diagnostic::code) == 0) {
    diagnostics.push_back({draft.where, Severity::Warning, "limit",
                           fmt::format("Written out, this terminal passes the limit of {} bytes or {} levels.",
                                       kMaxPatternBytes, 2 * kMaxNesting)});
  }
  if (pattern.kind != TokenPattern::Kind::Regex) return pattern.is_usable() && draft.length > 0;

  draft.read = read_pattern(pattern.value, pattern.flags);
  std::vector<Diagnostic> mistakes;
  draft.regex = compile_pattern(draft.read, draft.where, mistakes);
  draft.width = width_of(draft.read.shape);
  if (mistakes.empty()) return true;
  blame(draft, std::move(mistakes), diagnostics);
  return false;
}

}  // namespace

Terminals::Terminals(const Syntax& syntax, const Grammar& grammar, const LexerTags& tags,
                     const Indentation& indentation, std::vector<Diagnostic>& diagnostics) {
  const std::vector<bool> used = used_terminals(grammar);
  std::vector<TerminalDraft> drafts = draft_terminals(syntax, grammar, tags);
  std::vector<TerminalDraft*> ranked;
  for (TerminalDraft& draft : drafts) {
    const bool is_used = draft.is_ignored || used[draft.symbol] || draft.symbol == indentation.tokens.newline;
    is_over_limit_ |= is_used && draft.pattern.kind == TokenPattern::Kind::TooLarge;
    if (!compile(draft, diagnostics) || !is_used) continue;
    ranked.push_back(&draft);
    if (draft.width.least > 0) continue;
    diagnostics.push_back({draft.where, Severity::Warning, "empty-token",
                           "This terminal can match the empty text, so Lark refuses the grammar."});
  }
  std::ranges::sort(ranked, goes_before);
  report_undefined_in_tokens(syntax, grammar, diagnostics);
  AutomatonBuilder builder(syntax, grammar, {.contest = TokenAutomaton::Contest::First}, diagnostics);
  for (TerminalDraft* draft : ranked) add(*draft, indentation, builder);
  std::vector<RuleId> left_recursive;
  machine_.emplace(std::move(builder).build(left_recursive));
  find_covers(ranked);
  find_openings(ranked);
}

void Terminals::add(TerminalDraft& draft, const Indentation& indentation, AutomatonBuilder& builder) {
  terminals_.push_back({draft.symbol, draft.is_ignored, !draft.regex, {}, draft.width.most, draft.length});
  TokenEntry entry{.terminal = draft.symbol,
                   .where = draft.where,
                   .traits = traits_of(draft, indentation),
                   .priority = draft.priority(),
                   .is_ignored = draft.is_ignored};
  if (draft.regex) {
    const std::bitset<256> first_bytes = draft.regex->first_bytes();
    entry.takes_first_way = true;
    return regexes_.add(builder.add_pattern(entry, draft.read, std::move(*draft.regex)), first_bytes);
  }
  const std::string& value = draft.pattern.value;
  const bool ignores_case = !draft.pattern.flags.empty();
  const Rank rank = builder.add_literal(entry, value, ignores_case);
  has_caseless_literals_ |= ignores_case;
  if (!ignores_case) {
    literals_.add(value, rank);
  } else if (std::ranges::all_of(value, is_ascii)) {
    caseless_literals_.add(value, rank);
  } else {
    wide_caseless_literals_.add(rank);
  }
}

std::string Terminals::why_before(Rank first, Rank later) const {
  const int priority = automaton().entries[first].priority;
  const int lower = automaton().entries[later].priority;
  if (priority != lower)
    return fmt::format("Lark tries the higher priority first, here {} against {}", priority, lower);
  if (terminals_[first].greatest_width != terminals_[later].greatest_width) {
    return "at equal priority, Lark first tries the terminal that can match the longer text";
  }
  if (terminals_[first].length != terminals_[later].length) {
    return "at equal priority and width, Lark first tries the terminal whose pattern is written longer";
  }
  return "at equal priority, width and pattern length, Lark tries terminals in the order of their names";
}

void Terminals::find_covers(std::span<TerminalDraft* const> ranked) {
  TokenMatcher matcher(*machine_);
  for (Rank rank = 0; rank < ranked.size() && !matcher.is_over_limit(); ++rank) {
    const TerminalDraft& literal = *ranked[rank];
    if (literal.regex) continue;
    const std::string& value = literal.pattern.value;
    for (const Rank other : regexes_.starting_with(value[0])) {
      if (ranked[other]->priority() != literal.priority() || matcher.end_of(other, value) != value.size()) continue;
      terminals_[rank].covers.push_back(
          {other, std::ranges::includes(ranked[other]->pattern.flags, literal.pattern.flags)});
    }
  }
}

void Terminals::find_openings(std::span<TerminalDraft* const> ranked) {
  std::array<std::vector<Rank>, 256> literals;
  for (Rank rank = 0; rank < ranked.size(); ++rank) {
    if (ranked[rank]->regex) continue;
    const char first = ranked[rank]->pattern.value[0];
    literals[static_cast<unsigned char>(first)].push_back(rank);
    if (!ranked[rank]->pattern.flags.empty() && (is_lower(first) || is_upper(first)))
      literals[first ^ 0x20].push_back(rank);
  }
  for (char byte = 0; byte < 0x7F; ++byte) {
    const auto regexes = regexes_.starting_with(byte);
    if (regexes.size() + literals[byte].size() != 1) continue;
    const Rank rank = regexes.empty() ? literals[byte][0] : regexes[0];
    if (regexes.empty() && ranked[rank]->pattern.value.size() > 1) continue;
    openings_[byte] = {regexes.empty() ? Opening::Kind::OneByte : Opening::Kind::Regex, terminals_[rank].is_ignored,
                       terminals_[rank].symbol, rank};
  }
}

}  // namespace earley::lark
