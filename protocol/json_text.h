// Writes values straight to JSON text. A reply can have a hundred thousand ranges, and a tree of Json takes several
// allocations for each.
#pragma once

#include <concepts>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace earley::lsp {

using Json = nlohmann::json;

/// A value of any type, written out.
struct JsonText {
  std::string text = "null";
};
void to_json(Json& json, const JsonText& value);
void from_json(const Json& json, JsonText& value);

class JsonWriter {
 public:
  JsonText finish() && { return {std::move(text_)}; }

  void write(const Json& tree);
  void write(const JsonText& written) { text_ += written.text; }
  void write(const std::string& string);
  void write(uint32_t number);

  template <typename Value>
  void write(const std::optional<Value>& value) {
    value ? write(*value) : write(JsonText());
  }

  template <typename Value>
  void write(const std::vector<Value>& values) {
    text_ += '[';
    for (const Value& value : values) {
      write(value);
      text_ += ',';
    }
    close(']');
  }

  template <typename Value>
  void write(const Value& value) {
    if constexpr (requires { write_fields(*this, value); }) {
      text_ += '{';
      write_fields(*this, value);
      close('}');
    } else {
      write(Json(value));
    }
  }

  /// `key` has its quotes and its colon.
  template <typename Value>
  void field(std::string_view key, const Value& value) {
    text_ += key;
    write(value);
    text_ += ',';
  }

  template <typename Value>
  void field(std::string_view key, const std::optional<Value>& value) {
    if (value) field(key, *value);
  }

 private:
  /// In place of the last comma.
  void close(char bracket);

  std::string text_;
};

template <typename Value>
JsonText json_text(const Value& value) {
  JsonWriter writer;
  writer.write(value);
  return std::move(writer).finish();
}

}  // namespace earley::lsp
