// A command of the command line, described as plain data so that only command_line.cpp compiles the argument parser.
#pragma once

#include <functional>
#include <ostream>
#include <stdexcept>
#include <variant>

#include "engine/notations/registry.h"
#include "server/render/terminal.h"

namespace earley::inline cli {

inline constexpr int kExitClean = 0;
/// A warning, an error or a rejection.
inline constexpr int kExitFindings = 1;
inline constexpr int kExitCouldNotRun = 2;

struct Console {
  std::ostream& out;
  std::ostream& err;
  std::function<LoadedFile(size_t most_bytes)> read_input;
  /// Of `out`, and of `err`.
  Colour colour = Colour::Off;
  Colour err_colour = Colour::Off;
  /// Whether `err` is a terminal.
  bool shows_progress = false;
  /// If set, it is given each grammar that a command holds to its end, so that the process can exit without freeing it.
  std::function<void(std::shared_ptr<const void>)> keep_until_exit;

  /// "earley-ls: message" on `err`.
  void complain(std::string_view message) const;
  /// On `err`. Its locations index `files`.
  void report(std::span<const SharedFile> files, const Diagnostic& diagnostic) const;
};

/// Ends a command with its message and kExitCouldNotRun.
struct CommandError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CommandOption {
  /// "--flag", or for a positional argument its name in capitals.
  std::string name;
  /// What it holds at first is the default. Numbers cannot be negative.
  std::variant<bool*, std::string*, std::optional<std::string>*, std::vector<std::string>*, uint64_t*,
               std::optional<uint64_t>*, double*>
      target;
  std::string help;
  /// What the help calls a flag's value.
  std::string value_name;
  /// If there are any, the value must be one of them.
  std::vector<std::string> choices;
  /// For a list: the flag is given again for each value, so that it does not swallow the arguments after it.
  bool takes_one_value = false;
  /// For a positional list: it may be left out.
  bool may_be_empty = false;
};

/// A positional argument is required unless its target is an optional.
struct Command {
  std::string name;
  std::string summary;
  std::vector<CommandOption> options;
  /// Returns the exit status. It keeps the options' targets alive.
  std::function<int(const Console&)> run;
};

Command check_command();
Command parse_command();

}  // namespace earley::inline cli
