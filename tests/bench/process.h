#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace earley::bench {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }

 private:
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// A child with pipes to its standard input and output.
class Process {
 public:
  explicit Process(const std::vector<std::string>& command);
  Process(const Process&) = delete;
  ~Process() { wait(); }

  double resident_megabytes() const;
  FILE* input() const { return input_; }
  FILE* output() const { return output_; }
  /// Closes the pipes, and returns the exit status.
  int wait();

 private:
  pid_t id_ = 0;
  FILE* input_ = nullptr;
  FILE* output_ = nullptr;
};

struct Finished {
  int status = 0;
  std::string output;
  double seconds = 0;
  double peak_megabytes = 0;
};

/// Runs the command under GNU time: a child of this large process would report our peak memory as its own.
Finished run_to_end(std::vector<std::string> command);

std::string read_whole(const std::filesystem::path& path);
/// A new file in a folder that is removed at exit.
std::filesystem::path scratch_file(const std::string& name, std::string_view text);

}  // namespace earley::bench
