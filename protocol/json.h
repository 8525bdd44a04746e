// Plain structs as JSON objects. A std::optional field may be absent or null, and is left out when it is empty. Any
// other field is required.
#pragma once

#include <concepts>
#include <optional>
#include <stdexcept>
#include <string>

#include "protocol/json_text.h"

namespace earley::lsp {

enum class ErrorCode : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801,
  /// The request was well formed, but cannot be done. Editors show the message.
  RequestFailed = -32803,
};

/// Thrown to answer a request with an error.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode error_code, const std::string& message) : std::runtime_error(message), code(error_code) {}

  ErrorCode code;
};

/// The value at a path of keys, or null where there is none.
const Json& member(const Json& object, std::initializer_list<const char*> path);

template <typename Value>
void read_value(const Json& json, Value& value) {
  json.get_to(value);
}

/// Refuses a negative number or a fraction, and clamps a huge one.
void read_value(const Json& json, uint32_t& value);

template <typename Value>
void read_value(const Json& json, std::optional<Value>& value) {
  if (!json.is_null()) read_value(json, value.emplace());
}

/// Throws InvalidParams, which names the field.
template <typename Value>
void read_field(const Json& object, const char* name, Value& value) {
  try {
    read_value(member(object, {name}), value);
  } catch (const Error& inner) {
    throw Error(ErrorCode::InvalidParams, name + ("." + std::string(inner.what())));
  } catch (const std::exception&) {
    throw Error(ErrorCode::InvalidParams, name + std::string(" is missing or has the wrong type"));
  }
}

}  // namespace earley::lsp

#define EARLEY_JSON_READ(field) ::earley::lsp::read_field(json, #field, value.field);
#define EARLEY_JSON_WRITE(name) writer.field("\"" #name "\":", value.name);

/// Goes after a struct, in its namespace. JsonWriter does all the writing: a tree is made by reading its text.
/// They are templates, so that a file compiles only the conversions that it uses.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EARLEY_JSON(Type, ...)                                                   \
  template <std::same_as<::earley::lsp::Json> AnyJson, std::same_as<Type> Value> \
  void from_json(const AnyJson& json, Value& value) {                            \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(EARLEY_JSON_READ, __VA_ARGS__))     \
  }                                                                              \
  template <std::same_as<::earley::lsp::Json> AnyJson, std::same_as<Type> Value> \
  void to_json(AnyJson& json, const Value& value) {                              \
    json = ::earley::lsp::json_text(value);                                      \
  }                                                                              \
  template <std::same_as<Type> Value>                                            \
  void write_fields(::earley::lsp::JsonWriter& writer, const Value& value) {     \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(EARLEY_JSON_WRITE, __VA_ARGS__))    \
  }
// NOLINTEND(bugprone-macro-parentheses)
