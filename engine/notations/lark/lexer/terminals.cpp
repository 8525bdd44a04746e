#include "engine/notations/lark/lexer/terminals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "engine/lexer/token_checks.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/lark/lexer/token_patterns.h"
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
  std::optional<Regex> regex;
  Width width;
  size_t length = 0;
  bool is_run = false;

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

void add_ignored(const Syntax& syntax, TokenPatterns& patterns, std::vector<TerminalDraft>& drafts) {
  // A named terminal is found by its name. In a rule, the spelling of an ignored pattern means that pattern.
  using Key = std::tuple<std::optional<TokenPattern::Kind>, std::string, std::string>;
  const auto key_of = [](const TokenPattern& pattern) { return Key{pattern.kind, pattern.value, pattern.flags}; };
  std::map<Key, size_t> known;
  for (size_t index = 0; index < drafts.size(); ++index) {
    const TerminalDraft& draft = drafts[index];
    known.emplace(draft.rule != nullptr ? Key{std::nullopt, draft.name, ""} : key_of(draft.pattern), index);
  }
  for (const Expression& ignored : syntax.ignored) {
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

std::vector<TerminalDraft> draft_terminals(const Syntax& syntax, const Grammar& grammar) {
  TokenPatterns patterns(syntax);
  std::vector<TerminalDraft> drafts;
  drafts.reserve(grammar.terminal_count() + syntax.ignored.size());
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (symbol.rule != kNone) {
      const Rule& rule = syntax.rules[symbol.rule];
      drafts.push_back({patterns.of(rule), rule.where(), rule.name, &rule, terminal});
    } else if (symbol.expression != nullptr) {
      TokenPattern pattern = patterns.of(*symbol.expression);
      std::string name = generated_name(pattern, terminal);
      drafts.push_back({std::move(pattern), symbol.expression->where, std::move(name), nullptr, terminal});
    }
  }
  add_ignored(syntax, patterns, drafts);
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

bool is_run_of_one_set(const Expression& shape) {
  if (shape.kind != Expression::Kind::Repeat || shape.least != 1 || shape.most != kUnbounded || shape.lazy)
    return false;
  bool is_set = true;
  walk_expressions(shape.children, [&](const Expression& part) {
    is_set &= part.kind == Expression::Kind::CharacterSet || part.kind == Expression::Kind::Literal ||
              part.kind == Expression::Kind::Choice;
  });
  return is_set;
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

  const Pattern read = read_pattern(pattern.value, pattern.flags);
  std::vector<Diagnostic> mistakes;
  draft.regex = compile_pattern(read, draft.where, mistakes);
  draft.width = width_of(read.shape);
  draft.is_run = is_run_of_one_set(read.shape);
  if (mistakes.empty()) return true;
  blame(draft, std::move(mistakes), diagnostics);
  return false;
}

}  // namespace

Terminals::Terminals(const Syntax& syntax, const Grammar& grammar, SymbolId also_used,
                     std::vector<Diagnostic>& diagnostics) {
  const std::vector<bool> used = used_terminals(grammar);
  std::vector<TerminalDraft> drafts = draft_terminals(syntax, grammar);
  std::vector<TerminalDraft*> ranked;
  for (TerminalDraft& draft : drafts) {
    const bool is_used = draft.is_ignored || used[draft.symbol] || draft.symbol == also_used;
    is_over_limit_ |= is_used && draft.pattern.kind == TokenPattern::Kind::TooLarge;
    if (!compile(draft, diagnostics) || !is_used) continue;
    ranked.push_back(&draft);
    if (draft.width.least > 0) continue;
    diagnostics.push_back({draft.where, Severity::Warning, "empty-token",
                           "This terminal can match the empty text, so Lark refuses the grammar."});
  }
  std::ranges::sort(ranked, goes_before);
  report_undefined_in_tokens(syntax, grammar, diagnostics);
  file_by_spelling(ranked);
  find_covers(ranked);
  find_openings(ranked);
}

void Terminals::file_by_spelling(std::span<TerminalDraft* const> ranked) {
  for (Rank rank = 0; rank < ranked.size(); ++rank) {
    TerminalDraft& draft = *ranked[rank];
    const std::string& value = draft.pattern.value;
    terminals_.push_back({draft.symbol, draft.is_ignored});
    has_caseless_literals_ |= !draft.regex && !draft.pattern.flags.empty();
    if (draft.regex) {
      regexes_.add(std::move(*draft.regex), rank);
    } else if (draft.pattern.flags.empty()) {
      literals_.add(value, rank);
    } else if (std::ranges::all_of(value, is_ascii)) {
      caseless_literals_.add(value, rank);
    } else {
      wide_caseless_literals_.add(Regex("(?i)" + regex_escape(value)), rank);
    }
  }
}

void Terminals::find_covers(std::span<TerminalDraft* const> ranked) {
  RegexMatcher matcher;
  for (Rank rank = 0; rank < ranked.size() && !matcher.over_limit(); ++rank) {
    const TerminalDraft& literal = *ranked[rank];
    if (literal.regex) continue;
    const std::string& value = literal.pattern.value;
    for (const auto& [regex, other] : regexes_.starting_with(value[0])) {
      if (ranked[other]->priority() != literal.priority() || matcher.match(*regex, value) != value.size()) continue;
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
  RegexMatcher matcher;
  std::map<Rank, std::bitset<128>> runs;
  for (char byte = 0; byte < 0x7F; ++byte) {
    const auto regexes = regexes_.starting_with(byte);
    if (regexes.size() + literals[byte].size() != 1) continue;
    const Rank rank = regexes.empty() ? literals[byte][0] : regexes[0].value;
    Opening& opening = openings_[byte] = {Opening::Kind::OneByte, terminals_[rank].is_ignored, terminals_[rank].symbol};
    if (regexes.empty()) {
      if (ranked[rank]->pattern.value.size() > 1) opening.kind = Opening::Kind::Contested;
      continue;
    }
    opening.regex = regexes[0].regex;
    opening.kind = ranked[rank]->is_run ? Opening::Kind::Run : Opening::Kind::Regex;
    if (!ranked[rank]->is_run) continue;
    const auto [run, is_new] = runs.try_emplace(rank);
    for (size_t member = 0; is_new && member < run->second.size(); ++member) {
      run->second[member] = matcher.match(*opening.regex, std::string(1, static_cast<char>(member))) == 1;
    }
    opening.run = run->second;
  }
}

}  // namespace earley::lark
