#pragma once

#include <map>

#include "engine/ambiguity/baseline/baseline.h"
#include "server/cli/command.h"

namespace earley::inline cli {

/// The baselines of one run of `check`.
class CheckBaselines {
 public:
  struct Arguments {
    std::optional<std::string> read;
    std::optional<std::string> write;
    bool ignores = false;

    std::vector<CommandOption> options();
  };

  /// A baseline that cannot be used is a CommandError, here and below.
  explicit CheckBaselines(const Arguments& arguments);

  /// What the grammar's baseline leaves of its findings, or nothing if it has none. One that is being written takes
  /// them all in first.
  std::optional<NewFindings> apply(const AllFindings& findings);
  /// Writes the baseline, if that was asked for.
  void finish(const Console& console) const;

 private:
  const BaselineFile* baseline_for(const std::string& grammar_path);

  const Arguments& arguments_;
  std::optional<BaselineFile> named_;
  /// By a grammar's folder.
  std::map<std::string, std::optional<BaselineFile>> nearest_;
};

}  // namespace earley::inline cli
