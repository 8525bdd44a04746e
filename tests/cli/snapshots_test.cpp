#include <doctest/doctest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "server/native/disk.h"
#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

struct SnapshotShell : Shell {
  void write_sums(const std::string& options, const std::string& levels = "%left '+'\n%left '*'\n") const {
    write("sum.y", "%token N\n" + levels + "%%\n/* @sample(" + options + ") */\ne: e '+' e | e '*' e | N ;\n");
  }
  std::string text_of(const std::string& name) const {
    const LoadedFile loaded = read_file(*this / name);
    return loaded.file ? std::string(loaded.file->text()) : loaded.problem;
  }
  CommandResult update(const std::string& grammar = "sum.y") const {
    return run({"check", "-q", "--budget", "0", "--update-snapshots", grammar});
  }
  nlohmann::json checked(const std::string& grammar = "sum.y") const {
    return run({"check", "--json", "--budget", "0", grammar}).json();
  }
  std::vector<std::string> sample_files() const {
    std::vector<std::string> files;
    const nlohmann::json result = checked();
    for (const nlohmann::json& sample : result["samples"]) files.push_back(sample.value("file", "none"));
    return files;
  }
};

constexpr std::string_view kSumSnapshot =
    "earley-ls snapshot 1\ne\n  e \"N\"\n  \"+\"\n  e\n    e \"N\"\n    \"*\"\n    e \"N\"\n";

TEST_CASE_FIXTURE(SnapshotShell, "except= leaves files out by name, by path and by folder") {
  for (const char* name : {"in/a.txt", "in/a.bad", "in/old/b.txt", "in/new/c.txt", "in/new/c.bad"}) write(name, "N");
  using Files = std::vector<std::string>;
  write_sums("file=in/**, except=*.bad");
  CHECK(sample_files() == Files{"in/a.txt", "in/new/c.txt", "in/old/b.txt"});
  write_sums("file=in/**, except=in/old, except=in/new/*.bad, except=./in/a.*");
  CHECK(sample_files() == Files{"in/new/c.txt"});
  write_sums("file=in/**, except=in");
  CHECK(checked()["diagnostics"][0]["message"] == "`in/**` matches only files that are left out.");
}

TEST_CASE_FIXTURE(SnapshotShell, "a snapshot is written by the flag alone, and then pins the tree") {
  write("in/a.txt", "N + N * N\n");
  write_sums("file=in/a.*, snapshot");
  CHECK(checked()["diagnostics"][0]["code"] == "missing-snapshot");
  CHECK(text_of("in/a.txt.snap") == "does not exist");
  const CommandResult first = update();
  CHECK(first.status == 0);
  CHECK(first.err == "earley-ls: wrote in/a.txt.snap\n");
  CHECK(text_of("in/a.txt.snap") == kSumSnapshot);
  CHECK(update().err.empty());
  CHECK(sample_files().size() == 1);

  write_sums("file=in/a.*, snapshot", "%left '*'\n%left '+'\n");
  CHECK(checked()["samples"][0]["ok"] == false);
  CHECK(checked()["diagnostics"][0]["message"] ==
        "in/a.txt:1:1: The tree differs from its snapshot.\nLine 3 of in/a.txt.snap has `e \"N\"`, where the tree has "
        "`e`. If that is meant, run `earley-ls check --update-snapshots`.");
  CHECK(update().status == 0);
  CHECK(checked()["diagnostics"].empty());
}

TEST_CASE_FIXTURE(SnapshotShell, "a snapshot holds however it and its sample are saved") {
  write("g.lark",
        "// @sample(file=a.txt, snapshot)\nstart: \"(\" word NL -> line\n?word: W\nW: /\\w/\nNL: /\\r?\\n/\n");
  write("a.txt", "(x\n");
  update("g.lark");
  CHECK(text_of("a.txt.snap") == "earley-ls snapshot 1\nline\n  \"x\"\n  \"\\n\"\n");
  write("a.txt", "\xEF\xBB\xBF(x\r\n");
  write("a.txt.snap",
        "\xEF\xBB\xBF"
        "earley-ls snapshot 1\r\nline\r\n  \"x\"\r\n  \"\\n\"");
  CHECK(checked("g.lark")["diagnostics"].empty());
}

TEST_CASE_FIXTURE(SnapshotShell, "snapshots can have a folder, which no two samples may clash in") {
  write("in/deep/a.txt", "N + N * N");
  write_sums("file=in/**, snapshot=trees");
  update();
  CHECK(text_of("trees/deep/a.txt.snap") == kSumSnapshot);
  write("other/deep/a.txt", "N");
  write_sums("file=in/**, snapshot=trees) */\n/* @sample(file=other/**, snapshot=trees");
  CHECK(update().out.find("is the snapshot of another sample") != std::string::npos);
  CHECK(text_of("trees/deep/a.txt.snap") == kSumSnapshot);
}

TEST_CASE_FIXTURE(SnapshotShell, "an update destroys nothing that it does not understand") {
  write("a.txt", "N");
  write_sums("file=a.txt, snapshot");
  for (const std::string text : {"my notes\n", "earley-ls snapshot 2\ne\n"}) {
    write("a.txt.snap", text);
    CHECK(update().status == kExitFindings);
    CHECK(text_of("a.txt.snap") == text);
  }
  write("a.txt.snap", kSumSnapshot);
  write("a.txt", "N +");
  CHECK(update().status == kExitFindings);
  CHECK(text_of("a.txt.snap") == kSumSnapshot);

  write("work/g.g", "# @sample(file=a.txt, snapshot=../out)\nS -> a\n");
  write("work/a.txt", "a");
  CHECK(update("work/g.g").out.find("is outside the workspace") != std::string::npos);
  CHECK(!std::filesystem::exists(*this / "out"));
}

TEST_CASE_FIXTURE(SnapshotShell, "a snapshot has the tool's reading, and none is guessed") {
  write("a.txt", "a");
  write("G.g4", "grammar G;\n// @sample(file=a.txt, parses=any, snapshot)\ns: (x | y) EOF;\nx: 'a';\ny: 'a';\n");
  update("G.g4");
  CHECK(text_of("a.txt.snap") == "earley-ls snapshot 1\ns > x \"a\"\n");
  write("g.g", "# @sample(file=a.txt, parses=any, snapshot=trees)\nS -> X | Y\nX -> a\nY -> a\n");
  CHECK(update("g.g").out.find("No snapshot can be taken") != std::string::npos);
}

TEST_CASE_FIXTURE(SnapshotShell, "the snapshot of a long list grows in proportion to it") {
  std::string sum = "N";
  for (int term = 0; term < 1000; ++term) sum += " + N";
  write("a.txt", sum);
  write_sums("file=a.txt, snapshot");
  CHECK(update().status == 0);
  CHECK(text_of("a.txt.snap").size() < 300'000);
  CHECK(checked()["diagnostics"].empty());
}

TEST_CASE_FIXTURE(SnapshotShell, "a file is replaced whole, and keeps its link and its permissions") {
  namespace fs = std::filesystem;
  fs::permissions(write("real", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real", *this / "link");
  CHECK(replace_file(*this / "link", "new").empty());
  CHECK(text_of("real") == "new");
  CHECK(fs::status(*this / "real").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(replace_file(*this / "real/below", "").starts_with("cannot be written"));
  CHECK(std::distance(fs::directory_iterator(path()), fs::directory_iterator()) == 2);
}

}  // namespace
}  // namespace earley::testing
