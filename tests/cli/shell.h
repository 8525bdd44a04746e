#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "server/cli/command.h"
#include "server/cli/command_line.h"
#include "tests/support/scratch_folder.h"

namespace earley::testing {

struct CommandResult {
  int status;
  std::string out;
  std::string err;

  /// One for each line of `out`.
  std::vector<nlohmann::json> rows() const {
    std::vector<nlohmann::json> rows;
    std::istringstream lines(out);
    for (std::string line; std::getline(lines, line);) rows.push_back(nlohmann::json::parse(line));
    return rows;
  }
  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs the command line in this process, with a scratch folder as its working folder.
class Shell : public ScratchFolder {
 public:
  Shell() { std::filesystem::current_path(path()); }
  ~Shell() { std::filesystem::current_path(previous_); }

  CommandResult run(std::vector<std::string> arguments, const std::string& input = "") const {
    std::ostringstream out;
    std::ostringstream err;
    const auto read_input = [&](size_t) { return LoadedFile{std::make_shared<const SourceFile>("<stdin>", input)}; };
    const int status =
        run_command_line(std::move(arguments), {out, err, read_input, Colour::Off, Colour::Off, shows_progress});
    return {status, out.str(), err.str()};
  }

  bool shows_progress = false;

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
};

}  // namespace earley::testing
