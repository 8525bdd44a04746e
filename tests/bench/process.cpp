#include "tests/bench/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>
#include <utility>

#include "tests/support/scratch_folder.h"

namespace earley::bench {

Process::Process(const std::vector<std::string>& command) {
  std::array<int, 2> to_child{};
  std::array<int, 2> from_child{};
  if (pipe2(to_child.data(), O_CLOEXEC) != 0 || pipe2(from_child.data(), O_CLOEXEC) != 0) {
    throw std::runtime_error("cannot make a pipe");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, to_child[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, from_child[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> arguments(command.size() + 1);
  for (size_t index = 0; index < command.size(); ++index) arguments[index] = const_cast<char*>(command[index].c_str());
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(to_child[0]);
  close(from_child[1]);
  if (error != 0) throw std::runtime_error("cannot run " + command[0]);
  input_ = fdopen(to_child[1], "w");
  output_ = fdopen(from_child[0], "r");
}

double Process::resident_megabytes() const {
  double size = 0;
  double resident_pages = 0;
  std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> size >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

int Process::wait() {
  int status = 0;
  if (id_ == 0) return status;
  std::fclose(input_);
  std::fclose(output_);
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

Finished run_to_end(std::vector<std::string> command) {
  const std::filesystem::path report = scratch_file("peak", "");
  command.insert(command.begin(), {"time", "--quiet", "--format=%M", "--output=" + report.string()});
  Finished finished;
  const Stopwatch watch;
  Process process(command);
  std::array<char, 1 << 16> buffer{};
  while (const size_t size = std::fread(buffer.data(), 1, buffer.size(), process.output())) {
    finished.output.append(buffer.data(), size);
  }
  finished.status = process.wait();
  finished.seconds = watch.seconds();
  finished.peak_megabytes = std::stod(read_whole(report)) * 1024 / 1e6;
  return finished;
}

std::string read_whole(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::filesystem::path scratch_file(const std::string& name, std::string_view text) {
  static const testing::ScratchFolder folder;
  return folder.write(name, text);
}

}  // namespace earley::bench
