#include "engine/lexer/cutter.h"

#include <algorithm>

#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline lexer {

namespace {

constexpr uint32_t kTabStop = 8;
constexpr size_t kWordsOfCutter = 7;

int bracket_step(std::string_view match) {
  if (match == "(" || match == "[" || match == "{") return 1;
  return match == ")" || match == "]" || match == "}" ? -1 : 0;
}

/// Dropped text ends a line unless a backslash joins that to the next, or a comment goes on in the next.
bool ends_a_line(std::string_view dropped) {
  const size_t first = dropped.find_first_not_of(" \t\f");
  return first != std::string_view::npos && dropped[first] != '\\' &&
         is_line_end(dropped[dropped.find_last_not_of(" \t\f")]);
}

/// How far the line of `offset` is indented.
uint32_t margin_at(std::string_view text, uint32_t offset) {
  std::string_view line = text.substr(0, offset);
  line = without_byte_order_mark(line.substr(line.find_last_of("\r\n") + 1));
  uint32_t column = 0;
  for (const char c : line) {
    if (!is_blank(c)) break;
    column = c == '\f' ? 0 : c == '\t' ? column + kTabStop - column % kTabStop : column + 1;
  }
  return column;
}

}  // namespace

Cutter::Cutter(const Utf8Lexer::Source& source, const StandIns& stand_ins, IndentationTokens indentation)
    : text_(source.text), offset_(source.begin), indentation_(indentation) {
  if (!stand_ins.tags().patterns.empty()) tag_matcher_.emplace(stand_ins, source);
}

Cutter::Step Cutter::step(Token& token) {
  if (held_.terminal != kNone) return release(token);
  const Step step = cut(token);
  if (!indentation_.exist() || step == Step::Failed) return step;
  if (step == Step::End) return end_text(token);
  const std::string_view match = token.span.in(text_);
  if (step == Step::Dropped) return ends_a_line(match) ? end_line(token) : step;
  if (token.terminal == indentation_.newline)
    return std::ranges::any_of(match, is_line_end) ? end_line(token) : Step::Dropped;
  open_brackets_ = std::max(0, static_cast<int>(open_brackets_) + bracket_step(match));
  if (std::exchange(line_has_tokens_, true)) return step;
  held_ = token;
  return release(token);
}

Cutter::Step Cutter::end_line(Token& token) {
  if (open_brackets_ > 0 || !std::exchange(line_has_tokens_, false)) return Step::Dropped;
  token.terminal = indentation_.newline;
  return Step::Token;
}

/// A file's last line ends with or without a line end, but a sample may also be less than a line.
Cutter::Step Cutter::end_text(Token& token) {
  const auto end = static_cast<uint32_t>(text_.size());
  held_ = {kEndOfInput, {end, end}};
  const bool is_file = text_.find_first_of("\r\n") != std::string_view::npos;
  if (!std::exchange(line_has_tokens_, false) || is_file == takes_free_detour()) return release(token);
  token = {indentation_.newline, held_.span};
  return Step::Token;
}

Cutter::Step Cutter::release(Token& token) {
  const uint32_t column = held_.terminal == kEndOfInput ? 0 : margin_at(text_, held_.span.begin);
  const Span here{held_.span.begin, held_.span.begin};
  if (column == stacks_.top(columns_)) {
    token = std::exchange(held_, {kNone});
    return token.terminal == kEndOfInput ? Step::End : Step::Token;
  }
  const bool is_deeper = column > stacks_.top(columns_);
  columns_ = is_deeper ? stacks_.pushed(columns_, column) : stacks_.popped(columns_);
  if (column > stacks_.top(columns_)) return fail({held_.span, std::string(kMisalignedLine)});
  token = {is_deeper ? indentation_.indent : indentation_.dedent, here};
  return Step::Token;
}

std::vector<uint32_t> Cutter::place() const {
  std::vector<uint32_t> words{offset_,        columns_,         open_brackets_, line_has_tokens_ ? 1U : 0U,
                              held_.terminal, held_.span.begin, held_.span.end};
  save(words);
  return words;
}

void Cutter::go_to(std::span<const uint32_t> place, Ways& ways) {
  offset_ = place[0];
  columns_ = place[1];
  open_brackets_ = place[2];
  line_has_tokens_ = place[3] != 0;
  held_ = {place[4], {place[5], place[6]}};
  restore(place.subspan(kWordsOfCutter));
  ways_ = &ways;
}

std::optional<Cutter::Step> Cutter::cut_by_tags(Token& token, uint32_t end, bool is_literal) {
  if (!tag_matcher_) return std::nullopt;
  const StandIns::Match match = tag_matcher_->at(offset_);
  if (std::optional<LexError> limit = tag_matcher_->limit_at(offset_)) return fail(std::move(*limit));
  if (!match.beats(end, is_literal)) return std::nullopt;
  token = {match.terminal, {std::exchange(offset_, match.end), match.end}};
  return match.terminal == kNone ? Step::Dropped : Step::Token;
}

void Cutter::finish(TokenStream& stream) {
  stream.doubts = std::move(doubts_);
  if (!has_failed_) return;
  // Tokens that match nothing may have gone round for a long time.
  const Span nothing{error_.span.begin, error_.span.begin};
  while (!error_.message.empty() && !stream.tokens.empty() && stream.tokens.back().span == nothing)
    stream.tokens.pop_back();
  stream.error = std::move(error_);
}

bool is_layout(std::string_view match) { return bracket_step(match) != 0 || std::ranges::all_of(match, is_space); }

}  // namespace earley::inline lexer
