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

/// Registers measurements with Google Benchmark, and afterwards sets their medians side by side.
class Table {
 public:
  /// `measure` throws if the work gave the wrong result.
  void measure(const std::string& name, int repetitions, std::function<Reading()> measure);
  /// Each adds a row to the table.
  void compare_time(const std::string& ours, const std::string& peer);
  void compare_memory(const std::string& ours, const std::string& peer);
  void show_memory(const std::string& ours);

  /// In Markdown.
  void print() const;

 private:
  struct Row {
    std::string ours;
    std::string peer;
    double Reading::*quantity;
  };

  std::map<std::string, std::vector<Reading>> readings_;
  std::vector<Row> rows_;
};

void require(bool holds, const std::string& what);
double percentile(std::vector<double> values, double share);
/// Runs a script of peers/ that prints the seconds of its own work, so that starting an interpreter is not counted.
Reading run_peer(std::vector<std::string> command);

void add_parser_rows(const Setup& setup, Table& table);
void add_treebank_rows(const Setup& setup, Table& table);
void add_editor_rows(const Setup& setup, Table& table);

}  // namespace earley::bench
