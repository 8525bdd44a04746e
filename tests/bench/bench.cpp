#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "tests/bench/table.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 4) {
    fmt::print(stderr, "usage: bench BINARY BENCH_FOLDER CORPUS [--benchmark_filter=REGEX]\n");
    return 2;
  }
  const earley::bench::Setup setup{argv[1], argv[2], argv[3]};
  earley::bench::Table table;
  add_parser_rows(setup, table);
  add_treebank_rows(setup, table);
  add_editor_rows(setup, table);
  benchmark::RunSpecifiedBenchmarks();
  table.print();
}
