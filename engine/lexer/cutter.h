#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/base/sequence_set.h"
#include "engine/lexer/stand_ins.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/lexer/ways.h"

namespace earley::inline lexer {

// Lexers that go from token to token on their own, and in which code may decide. Left alone, such a lexer takes the
// likeliest outcome each time, and so makes the first cut. If the parser rejects that, CutSearch leads it down the
// other ways.

/// Stacks that share their lower parts, so that each is one number. 0 is the empty one.
class SharedStacks {
 public:
  SharedStacks() { cells_.add(std::array<uint32_t, 3>{}); }

  uint32_t pushed(uint32_t stack, uint32_t value) { return cells_.add(std::array{value, stack, depth(stack) + 1}).id; }
  /// 0 for the empty stack.
  uint32_t top(uint32_t stack) const { return cells_[stack][0]; }
  uint32_t popped(uint32_t stack) const { return cells_[stack][1]; }
  uint32_t depth(uint32_t stack) const { return cells_[stack][2]; }

 private:
  SequenceSet cells_;
};

/// Cuts one text. It also turns line ends and margins into the tokens of indentation, as Python does.
class Cutter {
 public:
  enum class Step : uint8_t { Token, Dropped, End, Failed };

  /// Refers to the text and to `stand_ins`.
  Cutter(const Utf8Lexer::Source& source, const StandIns& stand_ins, IndentationTokens indentation);
  Cutter(const Cutter&) = delete;
  virtual ~Cutter() = default;

  /// Makes a `Kind` from the source and `parts`, which must outlive the stream.
  template <typename Kind, typename Parts>
  static TokenStream first_cut(const Utf8Lexer::Source& source, const Parts& parts) {
    Kind cutter(source, parts);
    TokenStream stream = empty_stream_for(source);
    const bool has_layout = cutter.indentation_.exist();
    for (Token token; !stream.error;) {
      const Step step = has_layout ? cutter.step(token) : cutter.cut(token);
      if (step == Step::End || step == Step::Failed) break;
      if (step == Step::Token) stream.tokens.push_back(token);
      if (stream.tokens.size() >= kMaxTokens) stream.error = token_limit_at(token.span.end);
    }
    cutter.finish(stream);
    if (cutter.has_met_choice_ && source.inquiry == nullptr) {
      stream.other_cuts = [source, &parts]() -> std::unique_ptr<Cutter> {
        return std::make_unique<Kind>(source, parts);
      };
    }
    return stream;
  }

  /// Sets `token` for Token, and its span for Dropped.
  Step step(Token& token);

  // For CutSearch.

  /// All that the rest of the cut depends on. The offset comes first.
  std::vector<uint32_t> place() const;
  /// The next step starts at `place`, and asks `ways` wherever it has a choice.
  void go_to(std::span<const uint32_t> place, Ways& ways);
  std::string_view text() const { return text_; }
  const LexerDoubts& doubts() const { return doubts_; }
  /// After Failed.
  const LexError& error() const { return error_; }

 protected:
  /// One match, or several that make one token.
  virtual Step cut(Token& token) = 0;
  virtual void save(std::vector<uint32_t>& /*words*/) const {}
  virtual void restore(std::span<const uint32_t> /*words*/) {}

  /// Whether to leave the likeliest outcome of `code`, which has a say at `offset`.
  bool takes_detour(const CodeInPlay& code, uint32_t offset) {
    note_guess(code, offset);
    return takes_free_detour();
  }

  void note_guess(const CodeInPlay& code, uint32_t offset) { note(doubts_.guessed, code, offset); }

  /// `code` may have outcomes that are not tried.
  void pass_unfollowed(const CodeInPlay& code, uint32_t offset) { note(doubts_.unfollowed, code, offset); }

  Step fail(LexError error) {
    error_ = std::move(error);
    has_failed_ = true;
    return Step::Failed;
  }

  bool has_tag_patterns() const { return tag_matcher_.has_value(); }
  /// Cuts by `@token` and `@skip`, if one of them beats the lexer's own match, which ends at `end`.
  std::optional<Step> cut_by_tags(Token& token, uint32_t end, bool is_literal);

  std::string_view text_;
  uint32_t offset_;
  SharedStacks stacks_;

 private:
  static void note(std::optional<CodeInPlay>& first, const CodeInPlay& code, uint32_t offset) {
    if (!first || first->offset > offset) first.emplace(code).offset = offset;
  }

  bool takes_free_detour() {
    has_met_choice_ = true;
    return ways_ != nullptr && ways_->takes_detour();
  }

  void finish(TokenStream& stream);
  Step end_line(Token& token);
  Step end_text(Token& token);
  Step release(Token& token);

  std::optional<StandIns::Matcher> tag_matcher_;
  Ways* ways_ = nullptr;
  bool has_met_choice_ = false;
  LexerDoubts doubts_;
  LexError error_;
  bool has_failed_ = false;

  IndentationTokens indentation_;
  /// The columns of the open blocks.
  uint32_t columns_ = 0;
  uint32_t open_brackets_ = 0;
  bool line_has_tokens_ = false;
  /// The first token of a line, or the end, while the tokens of its indentation go before it.
  Token held_{kNone};
};

/// Whether a match is white space or one bracket. Those are what code for indentation looks at.
bool is_layout(std::string_view match);

}  // namespace earley::inline lexer
