#pragma once

#include <string>
#include <vector>

namespace earley::bench {

/// One sentence twice: as a character for each token, which the bison parsers read, and as text.
struct Sentence {
  std::string tokens;
  std::string text;
};

// Seeded, and a little longer than `tokens` where brackets must close.
Sentence expression_of(size_t tokens);
Sentence json_of(size_t tokens);
Sentence repeated(std::string_view tokens, size_t times, std::string_view last);

/// Fifty different lines of Python.
std::vector<std::string> python_statements();

}  // namespace earley::bench
