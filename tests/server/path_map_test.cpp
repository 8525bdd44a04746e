#include "server/workspace/path_map.h"

#include <doctest/doctest.h>

#include <map>
#include <random>
#include <vector>

namespace earley::testing {

TEST_CASE("a copy of a path map keeps what it had, in order") {
  using Entries = std::vector<std::pair<std::string, int>>;
  std::mt19937 random(18);
  PathMap<int> paths;
  std::map<std::string, int> expected;
  std::vector<std::pair<PathMap<int>, Entries>> copies;
  for (int step = 0; step < 400; ++step) {
    const std::string path = "/" + std::to_string(random() % 40);
    CHECK(paths.contains(path) == expected.contains(path));
    if (random() % 3 == 0) {
      paths.erase(path);
      expected.erase(path);
    } else {
      paths.set(path, expected[path] = step);
    }
    copies.emplace_back(paths, Entries(expected.begin(), expected.end()));
  }
  for (const auto& [copy, entries] : copies) {
    Entries found;
    copy.for_each([&found](const std::string& path, int value) { found.emplace_back(path, value); });
    CHECK(found == entries);
  }
}

}  // namespace earley::testing
