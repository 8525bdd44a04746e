#include "engine/notations/lark/lexer/cutter.h"

#include <algorithm>

#include "engine/lexer/inquiry.h"
#include "engine/text/characters.h"

namespace earley::lark {

Cutter::Cut Cutter::next(uint32_t offset, Expected allowed) {
  while (offset < text_.size()) {
    const Match match = first_match(offset, allowed);
    if (matcher_.is_over_limit()) return {Cut::Kind::OverLimit, {kNone, {offset, offset}}};
    if (inquiry_ != nullptr && inquiry_->overruled_at == offset) {
      const Rank rank = inquiry_->overruling;
      const Token token{terminals_[rank].symbol, {offset, matcher_.end_of(rank, text_, offset)}};
      if (rank == match.rank || !terminals_[rank].is_ignored) return {Cut::Kind::Token, token};
      offset = token.span.end;
      continue;
    }
    if (inquiry_ != nullptr) record_choice(offset, match, allowed);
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
  for (size_t count = 0; count < kBatch && inquiry_ == nullptr && offset < text.size(); ++count) {
    const Opening& opening = terminals_.opening(text[offset]);
    if (opening.kind == Opening::Kind::Contested || !(opening.is_ignored || allowed.contains(opening.symbol))) break;
    const uint32_t end =
        opening.kind == Opening::Kind::OneByte ? offset + 1 : matcher_.end_of(opening.rank, text, offset);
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
  for (const Rank rank : terminals_.regexes_starting_with(text_[offset])) {
    if (rank > first.rank && !watches_rivals_) break;
    const uint32_t end = is_allowed(rank, allowed) ? matcher_.end_of(rank, text_, offset) : kNone;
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

void Cutter::record_choice(uint32_t offset, Match match, Expected allowed) {
  // Where nothing that the parser can take matches, Lark names the token by all its terminals.
  const bool has_winner = match.rank != kNone;
  if (!has_winner) match = first_match(offset, all_terminals());
  if (match.rank == kNone) return;
  const bool is_ignored = terminals_[match.rank].is_ignored;
  const Rank winner = is_ignored ? match.rank : retyped(match);
  LexerChoice* const choice = inquiry_->record(winner, {offset, match.end});
  if (choice == nullptr || !has_winner) return;
  if (is_ignored && terminals_[winner].symbol != kNone) {
    choice->fate = RelatedLocation{terminals_.automaton().entries[winner].where, "is ignored"};
  }
  const auto add_loser = [&](uint32_t end, Rank rank) {
    if (rank != winner && end != kNone && end > offset && is_allowed(rank, allowed)) {
      choice->losers.push_back({rank, end, why_lost({rank, end}, match)});
    }
  };
  terminals_.for_each_literal(text_, offset, matcher_, add_loser);
  for (const Rank rank : terminals_.regexes_starting_with(text_[offset]))
    add_loser(matcher_.end_of(rank, text_, offset), rank);
}

std::string Cutter::why_lost(Match loser, Match match) const {
  if (loser.rank == match.rank) return std::string(kWhyStringWins);
  const std::vector<Terminal::Cover>& covers = terminals_[loser.rank].covers;
  const bool is_covered = std::ranges::count(covers, match.rank, &Terminal::Cover::regex) > 0;
  if (is_covered && loser.end < match.end)
    return "a string that a pattern matches too counts only where it is all of the pattern's match";
  if (is_covered && !terminals_[match.rank].is_ignored) return terminals_.why_before(retyped(match), loser.rank);
  if (loser.rank < match.rank) return "Lark looks for that string only in the matches of a pattern that matches it too";
  return terminals_.why_before(match.rank, loser.rank);
}

std::vector<uint64_t> no_terminals(const Grammar& grammar) {
  return std::vector<uint64_t>(std::bit_ceil(words_for(grammar.terminal_count())));
}

Expected all_terminals() {
  static constexpr uint64_t kAll = ~uint64_t{0};
  return {{&kAll, 1}};
}

}  // namespace earley::lark
