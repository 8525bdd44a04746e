#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "engine/lexer/scanner/definition.h"

namespace earley::yacc {

// flex's patterns. Their characters are bytes.

/// All the patterns of one scanner, with their definitions written out.
inline constexpr size_t kMaxFlexPatternBytes = size_t{2} << 20;

/// Where the pattern that starts at `begin` ends: at white space that is in no quotes, set or `(?x:` group.
size_t end_of_flex_pattern(std::string_view text, size_t begin);

class FlexPatterns {
 public:
  /// Of the definitions section, by name.
  std::map<std::string_view, std::string_view> definitions;
  bool ignore_case = false;

  /// Sets the rule's pattern, trailing context and anchor. Returns what is wrong, as a sentence, or nothing.
  std::string read(std::string_view written, ScannerRule& rule);
  bool is_over_limit() const { return bytes_in_all_ > kMaxFlexPatternBytes; }

 private:
  std::string expand(std::string_view written, size_t depth, std::string& pattern);

  size_t bytes_in_all_ = 0;
};

}  // namespace earley::yacc
