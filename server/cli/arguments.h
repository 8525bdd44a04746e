// The arguments that commands share. What cannot be read or found is a CommandError.
#pragma once

#include "engine/analysis/language.h"
#include "server/cli/command.h"

namespace earley::inline cli {

CommandOption json_option(bool& json);

/// What the user says about a grammar from outside its file.
struct LoadArguments {
  std::optional<std::string> lexer;
  std::optional<std::string> parser;
  std::optional<std::string> scanner;
  std::vector<std::string> import_folders;
  uint64_t limit_factor = 1;

  /// --lexer, --parser, --scanner, --limit-factor and --import-folder.
  std::vector<CommandOption> options();
};

/// A file, or for "-" standard input, which a command can read once.
SharedFile read_argument(const std::string& path, const Console& console, size_t most_bytes);

/// Whatever the file holds. Imports are read from its workspace and from the import folders.
std::unique_ptr<const Language> load_language(const SharedFile& file, const LoadArguments& arguments);

/// A grammar that a command works with.
struct GrammarArguments : LoadArguments {
  enum class Needs : uint8_t { Rules, RulesOrTokens };

  std::string path;
  std::optional<std::string> start;

  /// GRAMMAR, --start and those of LoadArguments.
  std::vector<CommandOption> options();
  /// It has what is needed and no syntax error: such errors are printed.
  std::shared_ptr<const Language> load(const Console& console, Needs needs = Needs::Rules) const;
  SymbolId start_in(const Language& language) const;
};

/// A text that a command parses.
struct InputArguments {
  std::optional<std::string> path;
  std::optional<std::string> text;

  /// INPUT and --text.
  std::vector<CommandOption> options();
  /// Without a byte order mark.
  SharedFile read(const Console& console) const;
};

/// One list after the other.
std::vector<CommandOption> all_of_options(std::initializer_list<std::vector<CommandOption>> lists);

}  // namespace earley::inline cli
