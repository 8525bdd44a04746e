// Runs the cases of cases/index.jsonl. Each is a small input that was once answered wrongly, with the right answer as
// the real tool gives it. The files are model-written.
#include <doctest/doctest.h>

#include <fstream>

#include "tests/cli/shell.h"

namespace earley::testing {
namespace {

/// By a path such as "rules.0.name". `length` is a list's.
nlohmann::json value_at(nlohmann::json value, const std::string& path) {
  std::istringstream keys(path);
  for (std::string key; std::getline(keys, key, '.');) {
    if (key == "length" && value.is_array()) return value.size();
    const nlohmann::json::json_pointer pointer('/' + key);
    value = value.is_structured() && value.contains(pointer) ? nlohmann::json(value[pointer]) : nlohmann::json();
  }
  return value;
}

void check_case(const nlohmann::json& row, const CommandResult& result) {
  REQUIRE(result.status < 2);
  CHECK(result.status == row.value("status", result.status));
  const nlohmann::json answer = result.rows().at(0);
  std::string said = row["run"][0] == "check" ? "" : result.out;
  bool has_code = !row.contains("code");
  for (const nlohmann::json& diagnostic : answer.value("diagnostics", nlohmann::json::array())) {
    has_code = has_code || diagnostic["code"] == row["code"];
    said += diagnostic["message"];
    for (const nlohmann::json& note : diagnostic.value("related", nlohmann::json::array())) said += note["message"];
  }
  CHECK(has_code);
  for (const std::string& word : row.value("mentions", std::vector<std::string>())) CHECK(said.find(word) != said.npos);
  for (const std::string& word : row.value("never", std::vector<std::string>())) CHECK(said.find(word) == said.npos);
  for (const auto& [path, value] : row.value("is", nlohmann::json::object_t())) CHECK(value_at(answer, path) == value);
  for (const auto& [path, value] : row.value("isNot", nlohmann::json::object_t()))
    CHECK(value_at(answer, path) != value);
}

TEST_CASE("each case gets its right answer") {
  const std::filesystem::path cases = std::filesystem::absolute("tests/cli/cases");
  std::ifstream index(cases / "index.jsonl");
  size_t count = 0;
  for (std::string line; std::getline(index, line); ++count) {
    const auto row = nlohmann::json::parse(line);
    INFO(line);
    const Shell shell;
    std::filesystem::copy(cases / row["case"].get<std::string>(), shell.path(),
                          std::filesystem::copy_options::recursive);
    std::vector<std::string> arguments = row["run"];
    arguments.emplace_back("--json");
    check_case(row, shell.run(arguments));
  }
  CHECK(count > 50);
}

}  // namespace
}  // namespace earley::testing
