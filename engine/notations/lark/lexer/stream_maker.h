#pragma once

#include "engine/lexer/utf8_lexer.h"
#include "engine/notations/lark/lexer/cutter.h"
#include "engine/notations/lark/lexer/indenter.h"

namespace earley::lark {

/// Cuts one text into ready tokens, with those of its indentation. Refers to all that it is given.
class StreamMaker {
 public:
  StreamMaker(const Terminals& terminals, const Indentation& indentation, const Utf8Lexer::Source& source);

  /// False at the end of the text, or once the stream has an error.
  bool add_next(Expected allowed);
  void add_rest(Expected allowed);
  /// Among all terminals. Gives up, and returns false, where two of them match at one place.
  bool add_rest_unless_contested();

  TokenStream& stream() { return stream_; }

 private:
  bool add_some(Expected allowed);

  const Utf8Lexer::Source& source_;
  bool has_indentation_;
  TokenStream stream_;
  Cutter cutter_;
  Indenter indenter_;
  uint32_t offset_;
};

}  // namespace earley::lark
