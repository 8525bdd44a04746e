#include "tests/bench/table.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>

#include "tests/bench/process.h"

namespace earley::bench {

void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * static_cast<double>(values.size()))];
}

Reading run_peer(std::vector<std::string> command) {
  const std::string script = command[1];
  const Finished finished = run_to_end(std::move(command));
  require(finished.status == 0, script + " failed");
  return {std::stod(finished.output), finished.peak_megabytes};
}

void Table::measure(const std::string& name, int repetitions, std::function<Reading()> measure) {
  const auto run = [this, name, measure = std::move(measure)](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        const Reading reading = readings_[name].emplace_back(measure());
        state.SetIterationTime(reading.seconds);
        if (reading.megabytes > 0) state.counters["MB"] = reading.megabytes;
      } catch (const std::exception& error) {
        state.SkipWithError(error.what());
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->UseManualTime()
      ->Iterations(1)
      ->Repetitions(repetitions)
      ->DisplayAggregatesOnly()
      ->Unit(benchmark::kMillisecond);
}

void Table::compare_time(const std::string& ours, const std::string& peer) {
  rows_.push_back({ours, peer, &Reading::seconds});
}

void Table::compare_memory(const std::string& ours, const std::string& peer) {
  rows_.push_back({ours, peer, &Reading::megabytes});
}

void Table::show_memory(const std::string& ours) { compare_memory(ours, ""); }

void Table::print() const {
  fmt::print("\n| work | ours | against | its figure | ratio |\n|---|---|---|---|---|\n");
  for (const Row& row : rows_) {
    const auto median = [&](const std::string& name) {
      std::vector<double> values;
      if (const auto found = readings_.find(name); found != readings_.end()) {
        for (const Reading& reading : found->second) values.push_back(reading.*row.quantity);
      }
      return values.empty() ? 0 : percentile(values, 0.5);
    };
    const auto figure = [&](double value) {
      return row.quantity == &Reading::seconds ? fmt::format("{:.4g} ms", value * 1000)
                                               : fmt::format("{:.0f} MB", value);
    };
    const auto ratio = [](double value) {
      return value < 0.2 ? fmt::format("1/{:.0f}", 1 / value) : fmt::format("{:.2f}×", value);
    };
    const double ours = median(row.ours);
    if (ours == 0) continue;
    std::string comparison = "| |";
    if (!row.peer.empty()) {
      const double peer = median(row.peer);
      if (peer == 0) continue;
      comparison = fmt::format("{} | {} | {}", row.peer, figure(peer), ratio(ours / peer));
    }
    fmt::print("| {} | {} | {} |\n", row.ours, figure(ours), comparison);
  }
}

}  // namespace earley::bench
