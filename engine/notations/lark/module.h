// One Lark file as it is written, before its imports are followed.
#pragma once

#include "engine/syntax/syntax.h"

namespace earley::lark {

struct Statement {
  enum class Kind : uint8_t { Define, Override, Extend };

  Kind kind = Kind::Define;
  /// With no alternatives, it comes from %declare.
  Rule rule;
};

struct ImportedName {
  /// As the other file spells it.
  Mention original;
  /// As this file does: the same, or what follows `->`.
  Mention local;
};

struct ImportStatement {
  /// The module's dotted path.
  Location where;
  std::vector<std::string> path;
  bool is_relative = false;
  std::vector<ImportedName> names;
};

struct Module {
  FileId file = kMainFile;
  std::vector<Statement> statements;
  std::vector<ImportStatement> imports;
  std::vector<Expression> ignored;
};

/// Adds the file's comments and syntax errors to `syntax`.
Module read_module(Syntax& syntax, FileId file);

}  // namespace earley::lark
