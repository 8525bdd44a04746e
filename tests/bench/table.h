#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace earley::bench {

struct Setup {
  std::string binary;
  /// tests/bench.
  std::filesystem::path folder;
  std::filesystem::path corpus;
};

struct Reading {
  double seconds = 0;
  /// 0 where it is not measured.
  double megabytes = 0;
};

/// Registers measurements with Google Benchmark, and afterwards sets their medians against the targets.
class Table {
 public:
  /// `measure` throws if the work gave the wrong result.
  void measure(const std::string& name, int repetitions, std::function<Reading()> measure);
  /// `ours` may take `most` times the time, or the memory, of `peer`.
  void limit_time(const std::string& ours, const std::string& peer, double most);
  void limit_memory(const std::string& ours, const std::string& peer, double most);
  void limit_megabytes(const std::string& ours, double most);

  /// In Markdown.
  void print() const;

 private:
  struct Target {
    std::string ours;
    std::string peer;
    double Reading::*quantity;
    double most;
  };

  std::map<std::string, std::vector<Reading>> readings_;
  std::vector<Target> targets_;
};

void require(bool holds, const std::string& what);
double percentile(std::vector<double> values, double share);
/// Runs a script of peers/ that prints the seconds of its own work, so that starting an interpreter is not counted.
Reading run_peer(std::vector<std::string> command);

void add_parser_rows(const Setup& setup, Table& table);
void add_editor_rows(const Setup& setup, Table& table);

}  // namespace earley::bench
