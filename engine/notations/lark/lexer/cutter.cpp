#include "engine/notations/lark/lexer/cutter.h"

#include <algorithm>

#include "engine/text/characters.h"

namespace earley::lark {

Cutter::Cut Cutter::next(uint32_t offset, Expected allowed) {
  while (offset < text_.size()) {
    const Match match = first_match(offset, allowed);
    if (matcher_.over_limit()) return {Cut::Kind::OverLimit, {kNone, {offset, offset}}};
    if (match.rank == kNone) return {Cut::Kind::NoMatch, {kNone, {offset, offset}}};
    if (!terminals_[match.rank].is_ignored) {
      const SymbolId symbol = terminals_[covered_.empty() ? match.rank : retyped(match)].symbol;
      return {symbol == kNone ? Cut::Kind::NoMatch : Cut::Kind::Token, {symbol, {offset, match.end}}};
    }
    offset = match.end;
  }
  return {Cut::Kind::End, {kEndOfInput, {offset, offset}}};
}

uint32_t Cutter::append_uncontested(uint32_t offset, Expected allowed, std::vector<Token>& tokens) {
  constexpr size_t kBatch = 256;
  const std::string_view text = text_;
  for (size_t count = 0; count < kBatch && offset < text.size(); ++count) {
    const Opening& opening = terminals_.opening(text[offset]);
    if (opening.kind == Opening::Kind::Contested || !(opening.is_ignored || allowed.contains(opening.symbol))) break;
    uint32_t end = offset + (opening.kind == Opening::Kind::OneByte ? 1 : 0);
    if (opening.kind == Opening::Kind::Run) {
      while (end < text.size() && is_ascii(text[end]) && opening.run[text[end]]) ++end;
      if (end < text.size() && !is_ascii(text[end])) break;
    } else if (opening.kind == Opening::Kind::Regex) {
      end = matcher_.match(*opening.regex, text, offset);
    }
    if (end == kNone || end == offset) break;
    if (!opening.is_ignored) tokens.emplace_back() = {opening.symbol, {offset, end}};
    offset = end;
  }
  return offset;
}

Cutter::Match Cutter::first_match(uint32_t offset, Expected allowed) {
  Match first;
  uint32_t match_count = 0;
  covered_.clear();
  terminals_.for_each_literal(text_, offset, matcher_, [&](uint32_t end, Rank rank) {
    if (!is_allowed(rank, allowed)) return;
    ++match_count;
    for (const Terminal::Cover& cover : terminals_[rank].covers) {
      if (covered_.empty() || covered_.back().rank != rank) covered_.push_back({rank, end});
      if (cover.replaces_it && is_allowed(cover.regex, allowed)) return;
    }
    if (rank < first.rank) first = {rank, end};
  });
  for (const auto& [regex, rank] : terminals_.regexes_starting_with(text_[offset])) {
    if (rank > first.rank && !watches_rivals_) break;
    const uint32_t end = is_allowed(rank, allowed) ? matcher_.match(*regex, text_, offset) : kNone;
    if (end == kNone || end == offset) continue;
    ++match_count;
    if (rank < first.rank) first = {rank, end};
  }
  has_met_rivals_ |= match_count > 1 || !covered_.empty();
  return first;
}

/// A keyword is matched as a name, and then gets its own type.
Rank Cutter::retyped(Match match) const {
  Rank type = kNone;
  for (const Match& literal : covered_) {
    const bool is_covered =
        std::ranges::count(terminals_[literal.rank].covers, match.rank, &Terminal::Cover::regex) > 0;
    if (literal.end == match.end && is_covered) type = std::min(type, literal.rank);
  }
  return type == kNone ? match.rank : type;
}

std::vector<uint64_t> no_terminals(const Grammar& grammar) {
  return std::vector<uint64_t>(std::bit_ceil(words_for(grammar.terminal_count())));
}

Expected all_terminals() {
  static constexpr uint64_t kAll = ~uint64_t{0};
  return {{&kAll, 1}};
}

}  // namespace earley::lark
