#pragma once

#include "engine/earley/parser.h"

namespace earley::inline parsing {

/// Either kind of Input as tokens at positions. A position is a token's index in a stream, or a scanner's byte offset.
class TokenSource {
 public:
  /// The tokens go to the forest.
  TokenSource(Input input, Forest& forest) : tokens_(&forest.tokens), origins_(&forest.token_origins) {
    std::vector<Token>& tokens = forest.tokens;
    if (auto* stream = std::get_if<TokenStream>(&input)) {
      tokens = std::move(stream->tokens);
      error_ = std::move(stream->error);
      end_ = static_cast<uint32_t>(tokens.size());
      tokens.push_back({kEndOfInput, {stream->end, stream->end}});
    } else {
      scanner_ = std::move(std::get<std::unique_ptr<Scanner>>(input));
    }
  }

  /// Null for a stream.
  Scanner* scanner() const { return scanner_.get(); }
  /// The position after a stream's last token.
  uint32_t end() const { return end_; }
  const std::optional<LexError>& error() const { return scanner_ ? scanner_->error : error_; }

  /// Indices into the tokens. A stream ignores `expected`.
  IdRange<> read(uint32_t position, Expected expected) {
    if (!scanner_) return {position, position + 1};
    const auto first = static_cast<uint32_t>(tokens_->size());
    scanner_->scan(position, expected, *tokens_);
    origins_->resize(tokens_->size(), position);
    return {first, static_cast<uint32_t>(tokens_->size())};
  }
  uint32_t position_after(uint32_t token) const { return scanner_ ? (*tokens_)[token].span.end : token + 1; }

  /// The lexer's error, if a parse that got to `position` has met it.
  const LexError* error_at(uint32_t position) const {
    const std::optional<LexError>& met = error();
    return met && (scanner_ || position == end_) ? &*met : nullptr;
  }

  /// Of a parse that got no further than `position`, without what was expected.
  Rejection rejection_at(uint32_t position) const {
    if (const LexError* met = error_at(position)) return {.span = met->span, .message = met->message};
    return {.span = scanner_ ? scanner_->unexpected_at(position) : (*tokens_)[position].span};
  }

  /// For another pass.
  void rewind() {
    if (!scanner_) return;
    tokens_->clear();
    origins_->clear();
  }

 private:
  std::vector<Token>* tokens_;
  std::vector<uint32_t>* origins_;
  std::unique_ptr<Scanner> scanner_;
  std::optional<LexError> error_;
  uint32_t end_ = kNone;
};

}  // namespace earley::inline parsing
