// Trees and forests as JSON, in the shapes of docs/command-line.md.
#pragma once

#include <nlohmann/json.hpp>

#include "server/render/forest_view.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

/// On one line, and safe for a terminal. Stray bytes in strings become U+FFFD.
std::string json_line(const nlohmann::json& value);

/// Adds a member, given as JSON text, to an object that is JSON text and has members.
void append_json_member(std::string& object, std::string_view key, std::string_view value);

/// `{file, line, column}`, counting from 1.
nlohmann::json location_json(const Syntax& syntax, Location where);

/// Writes the trees and the forest of one text. It refers to the language and the text.
class JsonExporter {
 public:
  /// Gives an alternative's `location`.
  using Locate = std::function<nlohmann::json(Location)>;

  JsonExporter(const Language& language, std::string_view text, Locate locate);

  nlohmann::json tree(const TreeView& view);
  nlohmann::json forest(const ForestView& view);

  /// The same as text, without holding all nodes as values.
  std::string tree_line(const TreeView& view);
  std::string forest_line(const ForestView& view);

 private:
  nlohmann::json tree_node(const TreeView& view, uint32_t id);
  nlohmann::json forest_node(const ForestView& view, uint32_t id);
  nlohmann::json node(size_t id, std::string_view symbol, Span span) const;
  const nlohmann::json& alternative(ProductionId production);

  const Language* language_;
  std::string_view text_;
  Locate locate_;
  /// By byte offset.
  std::vector<uint32_t> characters_before_;
  std::map<ProductionId, nlohmann::json> alternatives_;
};

}  // namespace earley::inline render
