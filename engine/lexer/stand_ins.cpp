#include "engine/lexer/stand_ins.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <unordered_map>

#include "engine/base/hash_index.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/examples.h"
#include "engine/lexer/token_checks.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline lexer {

namespace {

/// Patterns that run on PCRE2 are kept out of the first mode, which one DFA matches.
constexpr uint32_t kIrregularMode = 1;

bool is_literal_tag(const LexerTags::Pattern& pattern) { return pattern.expression.kind == Expression::Kind::Literal; }

LexerTags with_literals_first(LexerTags tags) {
  std::ranges::stable_sort(tags.patterns, std::greater(), is_literal_tag);
  return tags;
}

TokenAutomaton automaton_of_tags(const LexerTags& tags, const Syntax& syntax, const Grammar& grammar,
                                 std::vector<Diagnostic>& diagnostics) {
  AutomatonBuilder builder(syntax, grammar, {.contest = TokenAutomaton::Contest::Longest}, diagnostics);
  builder.mode_number("irregular");
  for (const auto& [terminal, expression] : tags.patterns) {
    TokenEntry entry{.terminal = terminal, .where = expression.where, .is_ignored = terminal == kNone};
    if (expression.kind == Expression::Kind::Literal) {
      builder.add_literal(entry, expression.text, expression.flags == "i");
      continue;
    }
    const Pattern pattern = read_pattern(expression.text, expression.flags);
    entry.takes_first_way = true;
    entry.mode = pattern.is_regular ? 0 : kIrregularMode;
    builder.add_pattern(entry, pattern, compile_pattern(pattern, expression.where, diagnostics));
  }
  std::vector<RuleId> left_recursive;
  return std::move(builder).build(left_recursive);
}

}  // namespace

bool LexerTags::make(SymbolId terminal) const {
  return indentation.contain(terminal) || std::ranges::count(patterns, terminal, &Pattern::terminal) > 0;
}

LexerTags lexer_tags_of(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
  // Few files have one, and some have thousands of samples.
  const auto has = [&](std::string_view keyword) {
    return syntax.files[kMainFile]->text().find(keyword) != std::string_view::npos;
  };
  if (!has("@token") && !has("@skip") && !has("@indent")) return {};
  std::unordered_map<std::string_view, SymbolId> terminals;
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    terminals.emplace(symbol.name, terminal);
    if (symbol.expression != nullptr && symbol.expression->kind == Expression::Kind::Name)
      terminals.emplace(symbol.expression->text, terminal);
  }
  const auto terminal_of = [&](const Mention& token) -> SymbolId {
    if (const auto found = terminals.find(token.name); found != terminals.end() && found->second != kEndOfInput)
      return found->second;
    diagnostics.push_back(
        {token.where, Severity::Information, "unclear-notation",
         fmt::format("The grammar has no token {}, so this is read as a plain comment.", quoted_excerpt(token.name))});
    return kNone;
  };
  Tags tags = read_tags(syntax);
  LexerTags found;
  for (TokenTag& tag : tags.tokens) {
    const SymbolId terminal = tag.token ? terminal_of(*tag.token) : SymbolId(kNone);
    if (!tag.token || terminal != kNone) found.patterns.push_back({terminal, std::move(tag.pattern)});
  }
  if (tags.indent) {
    const IndentationTokens named{terminal_of(tags.indent->newline), terminal_of(tags.indent->indent),
                                  terminal_of(tags.indent->dedent)};
    if (named.indent != kNone && named.dedent != kNone && named.exist()) found.indentation = named;
  }
  return found;
}

std::vector<SymbolId> tokens_left_to_code(const Syntax& syntax, const Grammar& grammar,
                                          const std::function<bool(SymbolId)>& is_made) {
  std::vector<bool> is_named(grammar.terminal_count());
  for (const ProductionId id : grammar.productions()) {
    const Expression* group = grammar.symbol(grammar.production(id).lhs).expression;
    if (group != nullptr && (group->kind == Expression::Kind::Any || group->kind == Expression::Kind::Not)) continue;
    for (const SymbolId symbol : grammar.rhs(id)) {
      if (grammar.is_terminal(symbol)) is_named[symbol] = true;
    }
  }
  std::vector<SymbolId> left;
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    const bool is_written = symbol.rule == kNone ? symbol.expression != nullptr : !syntax.rules[symbol.rule].implicit;
    if (is_named[terminal] && is_written && !is_made(terminal)) left.push_back(terminal);
  }
  return left;
}

std::string token_tag_for(std::string_view name) { return fmt::format("@token {} PATTERN", excerpt(name)); }

StandIns::Match StandIns::Matcher::at(uint32_t offset) {
  const std::string_view text = text_.view();
  if (offset >= text.size() || is_continuation_byte(text[offset])) return {};
  TokenMatch best = matcher_.match_in_mode(0, text, offset);
  if (best.entry == kNone) best.end = offset;
  for (const EntryId entry : stand_ins_.automaton().modes[kIrregularMode].entries) {
    const uint32_t end = matcher_.end_of(entry, text, offset);
    if (end != kNone && (end > best.end || (end == best.end && entry < best.entry))) best = {entry, end};
  }
  if (best.end == offset) return {};
  const LexerTags::Pattern& pattern = stand_ins_.tags_.patterns[best.entry];
  return {best.entry, pattern.terminal, best.end, is_literal_tag(pattern)};
}

std::optional<LexError> StandIns::Matcher::limit_at(uint32_t offset) const {
  if (matcher_.has_steps_left() && !matcher_.is_over_limit()) return std::nullopt;
  return matcher_.limit_at(offset);
}

StandIns::StandIns(LexerTags tags, const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
    : tags_(with_literals_first(std::move(tags))), machine_(automaton_of_tags(tags_, syntax, grammar, diagnostics)) {}

uint32_t StandIns::fingerprint() const {
  uint64_t hash = tags_.indentation.exist() ? tags_.indentation.newline + 1 : 0;
  for (const auto& [terminal, expression] : tags_.patterns) {
    hash = mix_hash(mix_hash(hash, terminal), std::hash<std::string>()(expression.text + '/' + expression.flags));
  }
  return static_cast<uint32_t>(hash);
}

std::vector<std::string> StandIns::with_examples(std::span<const SymbolId> terminals,
                                                 std::span<const std::string> texts, uint64_t seed) const {
  std::vector<std::string> all(texts.begin(), texts.end());
  if (tags_.patterns.empty()) return all;
  all.resize(terminals.size());
  ExampleMaker maker(automaton());
  for (size_t index = 0; index < terminals.size(); ++index) {
    const auto entry = std::ranges::find(automaton().entries, terminals[index], &TokenEntry::terminal);
    if (!all[index].empty() || entry == automaton().entries.end()) continue;
    const std::vector<std::string> examples = maker.examples_of(entry->node);
    if (!examples.empty()) all[index] = examples[seed == 0 ? 0 : mix_hash(seed, index) % examples.size()];
  }
  return all;
}

}  // namespace earley::inline lexer
