#include "server/render/json.h"

#include <fmt/format.h>

#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "protocol/json_text.h"

namespace earley::inline render {
namespace {

template <typename NodeAt>
nlohmann::json json_array_of(size_t count, NodeAt node_at) {
  nlohmann::json array = nlohmann::json::array();
  for (uint32_t id = 0; id < count; ++id) array.push_back(node_at(id));
  return array;
}

template <typename NodeAt>
std::string json_nodes_line(size_t count, NodeAt node_at) {
  std::string line = R"({"nodes":[)";
  for (uint32_t id = 0; id < count; ++id) line += (id == 0 ? "" : ",") + json_line(node_at(id));
  return line + "]}";
}

}  // namespace

std::string json_line(const nlohmann::json& value) { return lsp::json_text(value).text; }

void append_json_member(std::string& object, std::string_view key, std::string_view value) {
  object.pop_back();
  fmt::format_to(std::back_inserter(object), R"(,"{}":{}}})", key, value);
}

nlohmann::json location_json(const Syntax& syntax, Location where) {
  const SourceFile& file = *syntax.files[where.file];
  const Position position = file.position_of(where.span.begin, ColumnUnit::Character);
  return {{"file", file.path()}, {"line", position.line + 1}, {"column", position.column + 1}};
}

JsonExporter::JsonExporter(const Language& language, std::string_view text, Locate locate)
    : language_(&language), text_(text), locate_(std::move(locate)), characters_before_(character_offsets(text)) {}

nlohmann::json JsonExporter::tree(const TreeView& view) {
  nlohmann::json tree{{"nodes", json_array_of(view.nodes.size(), [&](uint32_t id) { return tree_node(view, id); })}};
  if (!view.reading.empty()) tree["reading"] = view.reading;
  if (!view.standing.empty()) tree["standing"] = view.standing;
  return tree;
}

nlohmann::json JsonExporter::forest(const ForestView& view) {
  return {{"nodes", json_array_of(view.nodes.size(), [&](uint32_t id) { return forest_node(view, id); })},
          {"truncated", view.truncated}};
}

std::string JsonExporter::tree_line(const TreeView& view) {
  std::string line = json_nodes_line(view.nodes.size(), [&](uint32_t id) { return tree_node(view, id); });
  if (!view.reading.empty()) append_json_member(line, "reading", json_line(view.reading));
  return line;
}

std::string JsonExporter::forest_line(const ForestView& view) {
  std::string line = json_nodes_line(view.nodes.size(), [&](uint32_t id) { return forest_node(view, id); });
  append_json_member(line, "truncated", json_line(view.truncated));
  return line;
}

nlohmann::json JsonExporter::tree_node(const TreeView& view, uint32_t id) {
  const ViewNode& shown = view.nodes[id];
  const Symbol& symbol = language_->grammar().symbol(shown.symbol);
  nlohmann::json json =
      node(id, symbol.is_helper() || (shown.kind == ViewNode::Kind::Rule && !shown.differs) ? shown.label : symbol.name,
           shown.span);
  if (symbol.is_helper()) json["part"] = true;
  if (!shown.head_word.empty()) json["head"] = shown.head_word;
  if (shown.differs) json["differs"] = true;
  if (shown.kind == ViewNode::Kind::Folded) {
    if (shown.label.empty()) json["symbol"] = "";
    json["folded"] = true;
    return json;
  }
  if (shown.kind == ViewNode::Kind::Token) {
    json["text"] = shown.text;
    return json;
  }
  json.update(alternative(shown.production));
  nlohmann::json& children = json["children"] = nlohmann::json::array();
  for (uint32_t child = id + 1; child < shown.end; child = view.nodes[child].end) children.push_back(child);
  return json;
}

nlohmann::json JsonExporter::forest_node(const ForestView& view, uint32_t id) {
  const ForestViewNode& shown = view.nodes[id];
  nlohmann::json json = node(id, language_->grammar().symbol(shown.symbol).name, shown.span);
  if (shown.is_token) {
    json["text"] = shown.span.in(text_);
    return json;
  }
  json["ambiguous"] = shown.is_ambiguous();
  if (shown.truncated) json["truncated"] = true;
  if (!shown.below.empty()) json["below"] = shown.below;
  json["families"] = json_array_of(shown.families.size(), [&](uint32_t index) {
    const ForestFamily& family = shown.families[index];
    nlohmann::json written = alternative(family.production);
    written["children"] = family.children;
    if (family.ways > 1) written["ways"] = family.ways;
    return written;
  });
  return json;
}

nlohmann::json JsonExporter::node(size_t id, std::string_view symbol, Span span) const {
  nlohmann::json json;
  json["id"] = id;
  json["symbol"] = symbol;
  json["span"] = {characters_before_.at(span.begin), characters_before_.at(span.end)};
  return json;
}

const nlohmann::json& JsonExporter::alternative(ProductionId production) {
  nlohmann::json& json = alternatives_[production];
  if (json.is_null()) {
    json["alternative"] = alternative_spelling(language_->syntax(), language_->grammar(), production);
    json["location"] = locate_(alternative_location(language_->syntax(), language_->grammar(), production));
  }
  return json;
}

}  // namespace earley::inline render
