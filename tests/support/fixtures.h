#pragma once

#include <map>
#include <random>

#include "engine/analysis/language.h"
#include "engine/notations/antlr/front_end.h"
#include "engine/notations/bnf/front_end.h"
#include "engine/notations/lark/front_end.h"
#include "engine/notations/registry.h"

namespace earley::testing {

/// `files` are what imports find, by path.
std::shared_ptr<const Language> load(std::string_view text, const std::string& path = "test.g",
                                     const std::map<std::string, std::string>& files = {});

/// The count as the command line prints it.
std::string parses(const Language& language, std::string_view text, std::optional<LexerKind> lexer = {});

/// "line:column code" for each, counting from 1.
std::vector<std::string> summary(const Language& language, const std::vector<Diagnostic>& diagnostics);

struct GrammarShape {
  uint32_t terminals = 2;
  uint32_t rules = 4;
  uint32_t alternatives = 3;
  uint32_t length = 3;
};

/// Up to the shape's sizes, with empty rules, cycles and useless rules. Terminals are a, b, …; rules A, B, ….
Grammar random_grammar(std::mt19937& random, GrammarShape shape = {});

/// In textbook bnf.
std::string to_text(const Grammar& grammar);

/// Every sequence of the grammar's terminals up to that length, shortest first.
std::vector<std::vector<SymbolId>> all_sequences(const Grammar& grammar, size_t longest);

/// Counts trees over spans, sharing nothing with the engine. Digits, or "infinite".
std::string brute_force_count(const Grammar& grammar, SymbolId start, std::span<const SymbolId> sentence);

}  // namespace earley::testing
