#pragma once

#include <nlohmann/json.hpp>

#include "server/cli/arguments.h"

namespace earley::inline cli {

/// A grammar with the tables that `conflicts` and `table` are about: those of its tool, or else LALR(1)'s.
class TabledGrammar {
 public:
  TabledGrammar(const GrammarArguments& arguments, const Console& console);

  const Language& language() const { return *language_; }
  const Tool& tool() const { return textbook_ ? *textbook_ : language_->tool(); }
  const ParserTables& tables() const { return *tables_; }

  /// Two lines: the file with its conflicts, and its classes.
  std::string heading() const;
  /// `file`, `tool`, `parser`, the counts and `classes`.
  nlohmann::json json() const;

 private:
  std::shared_ptr<const Language> language_;
  std::unique_ptr<const Tool> textbook_;
  std::shared_ptr<const ParserTables> tables_;
};

Command conflicts_command();
Command table_command();

}  // namespace earley::inline cli
