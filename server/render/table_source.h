#pragma once

#include <memory>
#include <stop_token>
#include <string>

#include "engine/analysis/language.h"

namespace earley::inline render {

/// The tables that are shown for a grammar: those of its tool, or else LALR(1)'s. It refers to the language.
class TableSource {
 public:
  /// With kNone, for the file's own start.
  TableSource(const Language& language, SymbolId start, const std::stop_token& stop = {});

  /// False over the limit, and when stopped.
  bool has_tables() const { return tables_ != nullptr; }
  const Language& language() const { return language_; }
  const Tool& tool() const { return textbook_ ? *textbook_ : language_.tool(); }
  const ParserTables& tables() const { return *tables_; }

  /// "bison's LALR(1) tables have 1 shift/reduce conflict".
  std::string summary() const;

 private:
  const Language& language_;
  std::unique_ptr<const Tool> textbook_;
  std::shared_ptr<const ParserTables> tables_;
};

/// Whether that kind of parser does without tables.
inline bool needs_no_tables(ParserKind parser) { return parser == ParserKind::Earley || parser == ParserKind::Antlr; }

}  // namespace earley::inline render
