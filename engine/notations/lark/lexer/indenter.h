// Lark's Indenter, which a program adds to a grammar that declares _INDENT and _DEDENT. It is set up as for Python.
#pragma once

#include "engine/lexer/speller.h"
#include "engine/lexer/stand_ins.h"

namespace earley::lark {

struct Indentation {
  /// All kNone in a grammar that has none.
  IndentationTokens tokens;
  /// By terminal: 1 for an opening bracket, -1 for a closing one. Line ends inside brackets are dropped.
  std::vector<int8_t> bracket_steps;

  bool exists() const { return tokens.newline != kNone; }
};

Indentation indentation_of(const Syntax& syntax, const Grammar& grammar, const LexerTags& tags);

/// Appends one text's tokens to a stream, with those of its indentation.
class Indenter {
 public:
  Indenter(const Indentation& indentation, std::string_view text, TokenStream& stream)
      : indentation_(indentation), text_(text), stream_(stream) {}

  void add(Token token) {
    if (indentation_.exists()) return add_with_layout(token);
    stream_.tokens.push_back(token);
  }
  /// Closes the blocks that are open at the end of the text.
  void finish();

 private:
  void add_with_layout(Token token);

  const Indentation& indentation_;
  std::string_view text_;
  TokenStream& stream_;
  int64_t open_brackets_ = 0;
  std::vector<size_t> columns_{0};
};

}  // namespace earley::lark
