#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/lexer/scanner/definition.h"

namespace earley::inline lexer {

// A scanner's C, C++ or JavaScript as words, with its macros written out.

struct CodeWord {
  enum class Kind : uint8_t {
    Name,
    Number,
    /// C's 'c', with its quotes.
    Character,
    /// A string, with its quotes.
    Text,
    Mark,
    /// Of the preprocessor. Its text is "#if", "#if 0", "#elif", "#else" or "#endif".
    Conditional,
    /// A value that is not read, such as a regex.
    Other,
  };

  Kind kind = Kind::Mark;
  std::string_view text;
  /// For a name that `##` has put together: the place of its last part.
  Location where;

  bool is(std::string_view word) const { return text == word; }
};

using CodeWords = std::vector<CodeWord>;

/// Words that the macros of one scanner may add in all.
inline constexpr size_t kMaxExpandedWords = 2'000'000;

/// The words refer to it, and to the syntax.
class WordReader {
 public:
  WordReader(const Syntax& syntax, ScannerDefinition::Family family)
      : syntax_(syntax), is_javascript_(family == ScannerDefinition::Family::Jison) {}

  /// As written. It learns the macros that are defined there; of several with one name, the last.
  CodeWords read(Location code);
  /// Nothing past the limit.
  std::optional<CodeWords> expanded(std::span<const CodeWord> words);

  /// Null if there is no such macro.
  const CodeWords* body_of(std::string_view macro) const;
  /// The words of all macros, with nothing written out.
  CodeWords words_of_macros() const;

 private:
  struct Macro {
    bool takes_arguments = false;
    std::vector<std::string_view> parameters;
    CodeWords body;
  };

  using Arguments = std::vector<std::span<const CodeWord>>;

  CodeWords split(Location code, bool has_directives);
  CodeWord word_at(Location rest, const CodeWords& before) const;
  void read_directive(Location line, CodeWords& words);
  bool expand(std::span<const CodeWord> words, std::vector<std::string_view>& active, CodeWords& result);
  CodeWords substituted(const Macro& macro, const Arguments& arguments);

  const Syntax& syntax_;
  bool is_javascript_;
  std::unordered_map<std::string_view, Macro> macros_;
  std::deque<std::string> pasted_;
  size_t words_added_ = 0;
};

/// After the bracket that closes the one at `open`, or the end of the words.
size_t end_of_brackets(std::span<const CodeWord> words, size_t open);

}  // namespace earley::inline lexer
