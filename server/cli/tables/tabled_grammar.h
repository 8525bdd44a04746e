#pragma once

#include <nlohmann/json.hpp>

#include "server/cli/arguments.h"
#include "server/render/table_source.h"

namespace earley::inline cli {

/// A grammar with the tables that `conflicts` and `table` are about: those of its tool, or else LALR(1)'s.
class TabledGrammar {
 public:
  TabledGrammar(const GrammarArguments& arguments, const Console& console);

  const Language& language() const { return *language_; }
  const TableSource& source() const { return source_; }
  const Tool& tool() const { return source_.tool(); }
  const ParserTables& tables() const { return source_.tables(); }

  /// Two lines: the file with its conflicts, and its classes.
  std::string heading() const;
  /// `file`, `tool`, `parser`, the counts and `classes`.
  nlohmann::json json() const;

 private:
  std::shared_ptr<const Language> language_;
  TableSource source_;
};

Command conflicts_command();
Command table_command();
Command diagram_command();

}  // namespace earley::inline cli
