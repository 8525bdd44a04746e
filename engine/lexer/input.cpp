#include "engine/lexer/input.h"

namespace earley::inline lexer {

TokenStream TokenStream::of(std::span<const SymbolId> terminals) {
  TokenStream stream;
  stream.tokens.reserve(terminals.size() + 1);  // The parser appends the end of the input.
  for (const SymbolId terminal : terminals) {
    stream.tokens.push_back({terminal, {stream.end, stream.end + 1}});
    ++stream.end;
  }
  return stream;
}

}  // namespace earley::inline lexer
