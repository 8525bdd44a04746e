#pragma once

#include "engine/lexer/scanner/definition.h"

namespace earley::yacc {

inline constexpr size_t kMaxStartConditions = 1000;

struct FlexFile {
  ScannerDefinition definition;
  /// `%option prefix`, which stands for `yy` in the name of its function. Empty where there is none.
  std::string prefix;
};

/// Reads one of the syntax's files as flex 2.6 does. It reports errors there, and goes on at the next line.
FlexFile read_flex_file(Syntax& syntax, FileId file);

}  // namespace earley::yacc
