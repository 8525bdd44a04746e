#include "server/cli/command_line.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <utility>

#include "engine/text/display.h"
#include "engine/text/numbers.h"
#include "server/cli/command.h"
#include "server/cli/profile.h"
#include "server/cli/tables/tabled_grammar.h"
#include "server/cli/workbench/commands.h"
#include "server/native/disk.h"
#include "server/native/serve.h"

namespace earley::inline cli {
namespace {

std::vector<Command> all_commands() {
  return {
      check_command(),   parse_command(), profile_command(), conflicts_command(), table_command(),
      diagram_command(), chart_command(), cnf_command(),     generate_command(),  compare_command(),
      induce_command(),  train_command(), eval_command(),
  };
}

template <typename Number>
Number read_option_number(const CommandOption& option, const std::string& text) {
  const std::optional<Number> number = number_in<Number>(text);
  if (!number || text.starts_with('-')) {
    throw CommandError(fmt::format("{} takes a {}number from 0 up, not {}", option.name,
                                   std::is_integral_v<Number> ? "whole " : "", quoted_excerpt(text)));
  }
  return *number;
}

void store_option(const CommandOption& option, const std::string& text) {
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    throw CommandError(
        fmt::format("{} takes {}, not {}", option.name, listed(option.choices, "or"), quoted_excerpt(text)));
  }
  std::visit(
      [&]<typename Target>(Target* target) {
        if constexpr (std::is_same_v<Target, double>) {
          *target = read_option_number<double>(option, text);
        } else if constexpr (std::is_assignable_v<Target&, std::string>) {
          *target = text;
        } else if constexpr (std::is_same_v<Target, std::vector<std::string>>) {
          target->push_back(text);
        } else if constexpr (!std::is_same_v<Target, bool>) {
          *target = read_option_number<uint64_t>(option, text);
        }
      },
      option.target);
}

void declare_option(CLI::App& app, const CommandOption& option) {
  if (bool* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag(option.name, **flag, option.help);
    return;
  }
  const auto store_all = [option](const CLI::results_t& values) {
    for (const std::string& value : values) store_option(option, value);
    return true;
  };
  const std::string choices = option.choices.empty() ? "" : fmt::format(" One of {}.", fmt::join(option.choices, ", "));
  CLI::Option* const declared =
      app.add_option(option.name, CLI::callback_t(store_all), option.help + choices)->type_name(option.value_name);
  if (std::holds_alternative<std::vector<std::string>*>(option.target))
    declared->expected(1, -1)->allow_extra_args(!option.takes_one_value);
  declared->required(declared->get_positional() && !option.may_be_empty &&
                     !std::holds_alternative<std::optional<std::string>*>(option.target));
}

std::string unknown_command(const std::string& word, std::span<const Command> commands) {
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  return fmt::format("there is no command {}; use {}", quoted_excerpt(word), listed(names, "or", names.size()));
}

int parse_and_run(std::vector<std::string> arguments, Console& console) {
  CLI::App app("A language server and checker for grammars in " + listed_notations("and") + ".", "earley-ls");
  app.footer(
      "Exit status: 0 for clean or accepted, 1 for a warning, an error or a rejection, 2 if the command could not "
      "run.");
  app.set_version_flag("--version", "earley-ls " EARLEY_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  bool stdio = false;
  std::optional<std::string> socket;
  std::optional<uint64_t> client_process;
  std::string colour = "auto";
  declare_option(app, {"--stdio", &stdio, "Serve one editor on standard input and output. The default."});
  declare_option(app, {"--listen", &socket, "Serve several editors on a Unix socket.", "SOCKET"});
  declare_option(
      app, {"--clientProcessId", &client_process, "With --stdio: exit when this process, the editor, ends.", "PID"});
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary)->group("Commands");
    for (const CommandOption& option : command.options) declare_option(subcommand, option);
    declare_option(subcommand, {"--color", &colour, "When to use colour.", "WHEN", {"auto", "always", "never"}});
  }
  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::Success& request) {
    return app.exit(request, console.out, console.err);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    if (const std::vector<std::string> rest = app.remaining();
        chosen.empty() && !rest.empty() && !rest[0].starts_with('-')) {
      throw CommandError(unknown_command(rest[0], commands));
    }
    throw CommandError(
        fmt::format("{}; see `earley-ls {}--help`", error.what(), chosen.empty() ? "" : chosen[0]->get_name() + ' '));
  }
  if (app.get_subcommands().size() + (stdio || client_process ? 1 : 0) + app.count("--listen") > 1) {
    throw CommandError("give one of --stdio, --listen and a command");
  }
  if (colour != "auto") console.colour = console.err_colour = colour == "always" ? Colour::On : Colour::Off;
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name)) return command.run(console);
  }
  return socket ? serve_socket(*socket) : serve_stdio(client_process);
}

bool is_capable_terminal(int descriptor) {
  const char* const term = std::getenv("TERM");
  return isatty(descriptor) != 0 && (term == nullptr || std::string_view(term) != "dumb");
}

Colour colour_for(int descriptor) {
  const char* const no_colour = std::getenv("NO_COLOR");
  return is_capable_terminal(descriptor) && (no_colour == nullptr || *no_colour == '\0') ? Colour::On : Colour::Off;
}

/// A second reading would find nothing, and take that for an empty file.
void allow_one_reading(Console& console) {
  console.read_input = [read = std::move(console.read_input), was_read = false](size_t most_bytes) mutable {
    if (std::exchange(was_read, true)) throw CommandError("only one file can be -");
    return read(most_bytes);
  };
}

}  // namespace

void Console::complain(std::string_view message) const {
  out.flush();
  err << "earley-ls: " << printable(message) << '\n';
}

void Console::report(std::span<const SharedFile> files, const Diagnostic& diagnostic) const {
  out.flush();
  err << diagnostic_text(files, diagnostic, err_colour);
}

int run_command_line(std::vector<std::string> arguments, Console console) {
  allow_one_reading(console);
  try {
    const int status = parse_and_run(std::move(arguments), console);
    if (console.out.flush()) return status;
    console.complain("the output could not be written");
  } catch (const std::bad_alloc&) {
    console.complain("out of memory");
  } catch (const std::exception& error) {
    console.complain(error.what());
  }
  return kExitCouldNotRun;
}

int run_command_line(int argc, const char* const* argv) {
  std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
  if (arguments.empty() && isatty(STDIN_FILENO) != 0) arguments = {"--help"};
  // Never freed: taking a large grammar apart takes longer than the process has left to live.
  static auto& kept = *new std::vector<std::shared_ptr<const void>>;
  return run_command_line(std::move(arguments),
                          {std::cout, std::cerr, read_standard_input, colour_for(STDOUT_FILENO),
                           colour_for(STDERR_FILENO), is_capable_terminal(STDERR_FILENO),
                           [](std::shared_ptr<const void> value) { kept.push_back(std::move(value)); }});
}

}  // namespace earley::inline cli
