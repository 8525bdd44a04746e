#include <doctest/doctest.h>
#include <sys/stat.h>

#include "server/native/disk.h"
#include "tests/support/scratch_folder.h"

namespace earley::testing {
namespace {

/// A workspace, `work`, with neighbours that it must not see.
struct LinkedWorkspace : ScratchFolder {
  LinkedWorkspace() {
    for (const char* name :
         {"work/a.txt", "work/.hidden.txt", "work/in/b.txt", "work/in/deep/c.md", "work-other/d.txt"})
      write(name, name);
    std::filesystem::create_symlink("../work-other/d.txt", *this / "work/out.txt");
    std::filesystem::create_directory_symlink("../work-other", *this / "work/away");
    std::filesystem::create_directory_symlink("..", *this / "work/in/up");
    std::filesystem::create_symlink("a.txt", *this / "work/alias");
    std::filesystem::create_symlink("loop", *this / "work/loop");
    REQUIRE(mkfifo((*this / "work/pipe.txt").c_str(), 0600) == 0);
  }

  std::string load(const std::string& name) const {
    const LoadedFile loaded = confined_loader({*this / "work"})(*this / name);
    return loaded.file ? std::string(loaded.file->text()) : loaded.problem;
  }

  std::string find(const std::string& pattern) const {
    const FoundFiles found = confined_finder({*this / "work"})(*this / "work", pattern);
    std::string names = found.problem;
    for (const std::string& each : found.paths)
      names += (names.empty() ? "" : " ") + each.substr((*this / "work/").size());
    return names;
  }
};

TEST_CASE_FIXTURE(LinkedWorkspace, "only regular files inside the workspace are loaded") {
  CHECK(load("work/in/../a.txt") == "work/a.txt");
  CHECK(load("work/alias") == "work/a.txt");
  CHECK(load("work/none") == "does not exist");
  CHECK(load("work/in") == "is a folder");
  CHECK(load("work/pipe.txt") == "is not a regular file");
  CHECK(load(std::string("work/a.txt\0x", 12)) == "does not exist");
  for (const char* name :
       {"work-other/d.txt", "work-other/none", "work/out.txt", "work/away/d.txt", "work/../work-other/d.txt"}) {
    CHECK(load(name) == "is outside the workspace");
  }
  CHECK(load("work/none/../out.txt") == "does not exist");
  CHECK(!confined_loader({*this / "work"})(*this / "work/loop").file);
  CHECK(!confined_loader({})(*this / "work/a.txt").file);
}

TEST_CASE_FIXTURE(LinkedWorkspace, "globs find regular files inside the workspace") {
  CHECK(find("*.txt") == "a.txt");
  CHECK(find("**/*.txt") == "a.txt in/b.txt");
  CHECK(find("in/**") == "in/b.txt in/deep/c.md");
  CHECK(find("**/**/**/[b-c].??") == "in/deep/c.md");
  CHECK(find("../work/a.txt") == "a.txt");
  CHECK(find("*.json").empty());
  for (const std::string& pattern : {std::string("away/*"), std::string("../*/d.txt"), *this / "work-other/d.txt"}) {
    CHECK(find(pattern) == "is outside the workspace");
  }
}

TEST_CASE_FIXTURE(ScratchFolder, "a file past the limit is refused") {
  CHECK(read_file(write("large", std::string((1 << 20) + 1, 'a')), 1 << 20).problem ==
        "is larger than the limit of 1 MiB");
}

}  // namespace
}  // namespace earley::testing
