// What an author waits for, through the real server's pipes, beside loading the grammar in its own tool.
#include <fmt/format.h>

#include "tests/bench/inputs.h"
#include "tests/bench/lsp_process.h"
#include "tests/bench/table.h"

namespace earley::bench {
namespace {

uint32_t offset_after(const LspProcess& editor, std::string_view text) {
  const size_t found = editor.text().find(text);
  require(found != std::string_view::npos, fmt::format("the grammar has no {}", text));
  return static_cast<uint32_t>(found + text.size());
}

/// Types at `offset` and deletes again, a letter at a time. Each edit changes the grammar itself.
std::vector<double> time_keystrokes(LspProcess& editor, uint32_t offset, int keystrokes) {
  std::vector<double> times;
  for (int stroke = 0; stroke < keystrokes; ++stroke) {
    const bool types = stroke % 10 < 5;
    const std::string letter(1, static_cast<char>('a' + stroke % 26));
    const Stopwatch watch;
    editor.replace({offset, types ? offset : offset + 1}, types ? letter : "");
    editor.wait_for_diagnostics();
    editor.request("textDocument/codeLens");
    times.push_back(watch.seconds());
    editor.wait_until_idle();
  }
  return times;
}

void add_python_edits(const Setup& setup, Table& table) {
  const std::string path = setup.corpus / "lark/lark-python/python.lark";
  const auto type = [=](int keystrokes) {
    const std::string samples = fmt::format("// @sample {}\n", fmt::join(python_statements(), "\n// @sample "));
    LspProcess editor(setup.binary, path, "// @start file_input\n" + samples + "\n" + read_whole(path), 1);
    editor.wait_until_idle();
    require(editor.status().at("samples") == 50 && editor.status().at("failedSamples") == 0, "a sample fails");
    const std::vector<double> times = time_keystrokes(editor, offset_after(editor, "\"nonlocal"), keystrokes);
    return Reading{percentile(times, 0.95), editor.resident_megabytes()};
  };
  table.measure("edit python.lark, 95th percentile", 9, [=] { return type(200); });
  table.measure("python.lark after 1,000 edits", 1, [=] { return type(1000); });
  table.measure("python.lark after 10,000 edits", 1, [=] { return type(10'000); });
  table.measure("load python.lark, Lark", 9, [=] {
    return run_peer({"python3", setup.folder / "peers/lark_python.py", path});
  });
  table.compare_time("edit python.lark, 95th percentile", "load python.lark, Lark");
  table.compare_memory("python.lark after 10,000 edits", "python.lark after 1,000 edits");
}

void add_postgresql_edits(const Setup& setup, Table& table) {
  const std::string path = setup.corpus / "yacc/postgresql/gram.bare.y";
  const std::string peer = "PostgreSQL, bison";
  const std::string rule = "\nCheckPointStmt:";
  table.measure("edit PostgreSQL, median", 5, [=] {
    LspProcess editor(setup.binary, path, read_whole(path), 1);
    const uint32_t offset = offset_after(editor, rule);
    editor.replace({offset, offset}, " \"key\"");
    editor.wait_until_idle();
    return Reading{percentile(time_keystrokes(editor, offset + 2, 40), 0.5)};
  });
  table.measure("save PostgreSQL", 5, [=] {
    LspProcess editor(setup.binary, path, read_whole(path), 1);
    editor.wait_until_idle();
    const uint32_t offset = offset_after(editor, rule);
    const Stopwatch watch;
    editor.replace({offset, offset}, " CHECKPOINT");
    editor.save();
    editor.wait_until_idle();
    require(editor.status().at("verdict") == "resolved", "the grammar is not resolved");
    return Reading{watch.seconds()};
  });
  table.measure(peer, 5, [=] {
    const Finished finished = run_to_end({"bison", "-o", scratch_file("gram.c", ""), path});
    require(finished.status == 0, "bison failed");
    return Reading{finished.seconds};
  });
  table.compare_time("edit PostgreSQL, median", peer);
  table.compare_time("save PostgreSQL", peer);
}

Reading time_request(const Setup& setup, const std::string& method, bool searching) {
  const std::string path = setup.corpus / "antlr4/java8/Java8Parser.g4";
  LspProcess editor(setup.binary, path, read_whole(path), 0);
  editor.wait_until_idle();
  if (searching) editor.search(60);
  const LspProcess::Json place{{"position", editor.position(offset_after(editor, ": numeric"))}};
  std::vector<double> times;
  for (int round = 0; round < 100; ++round) {
    const Stopwatch watch;
    require(!editor.request(method, place).is_null(), "no answer");
    times.push_back(watch.seconds());
  }
  require(editor.status().at("searching") == searching, "the search is not as it should be");
  return {percentile(times, 0.5)};
}

Reading time_actions_for_whole_file(const Setup& setup, const std::string& path, const std::string& text) {
  LspProcess editor(setup.binary, path, text, 1);
  editor.wait_until_idle();
  const LspProcess::Json whole{{"start", editor.position(0)}, {"end", editor.position(text.size())}};
  const Stopwatch watch;
  const LspProcess::Json actions =
      editor.request("textDocument/codeAction", {{"range", whole}, {"context", {{"triggerKind", 1}}}});
  require(actions.size() >= 200, "the flaws have no actions");
  return {watch.seconds()};
}

void add_wide_selections(const Setup& setup, Table& table) {
  std::string start = "S -> n";
  std::string rules;
  for (int rule = 0; rule < 200; ++rule) {
    start += fmt::format(" | k{0} E{0}", rule);
    rules += fmt::format("E{0} -> E{0} + E{0} | n\n", rule);
  }
  table.measure("code actions for a whole file, 200 flaws", 5, [=] {
    const std::string text = start + "\n" + rules;
    return time_actions_for_whole_file(setup, scratch_file("flaws.g", text), text);
  });
  table.measure("code actions for all of CommandTalk", 3, [=] {
    const std::string path = setup.corpus / "cfg/commandtalk/commandtalk.cfg";
    return time_actions_for_whole_file(setup, path, read_whole(path));
  });
}

}  // namespace

void add_editor_rows(const Setup& setup, Table& table) {
  add_python_edits(setup, table);
  add_postgresql_edits(setup, table);
  add_wide_selections(setup, table);
  for (const std::string name : {"hover", "completion"}) {
    table.measure(name + ", idle", 5, [=] { return time_request(setup, "textDocument/" + name, false); });
    table.measure(name + ", during the search", 5, [=] { return time_request(setup, "textDocument/" + name, true); });
    table.compare_time(name + ", during the search", name + ", idle");
  }
}

}  // namespace earley::bench
