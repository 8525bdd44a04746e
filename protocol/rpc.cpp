#include "protocol/rpc.h"

#include <utf8.h>

#include <charconv>
#include <utility>
#include <vector>

namespace earley::lsp {
namespace {

/// Stands for a stray byte. It is one byte and one UTF-16 unit itself, so the client's columns stay right.
constexpr uint32_t kStrayByteMark = 0x7F;
constexpr size_t kUnitEscapeSize = 6;

/// The UTF-16 unit of a \uXXXX escape at `offset`, or 0.
uint32_t escaped_unit_at(std::string_view json, size_t offset) {
  const std::string_view escape = json.substr(offset, kUnitEscapeSize);
  uint32_t unit = 0;
  if (escape.size() < kUnitEscapeSize || !escape.starts_with("\\u")) return unit;
  std::from_chars(escape.data() + 2, escape.data() + escape.size(), unit, 16);
  return unit;
}

/// An editor may hold half a surrogate pair, which the JSON parser would refuse along with the whole edit.
void replace_lone_surrogates(std::string& json) {
  const auto is_high = [](uint32_t unit) { return unit >> 10 == 0xD800 >> 10; };
  const auto is_low = [](uint32_t unit) { return unit >> 10 == 0xDC00 >> 10; };
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const uint32_t unit = escaped_unit_at(json, at);
    if (is_high(unit) && is_low(escaped_unit_at(json, at + kUnitEscapeSize))) {
      at += kUnitEscapeSize;
    } else if (is_high(unit) || is_low(unit)) {
      json.replace(at, kUnitEscapeSize, "\\ufffd");
    }
  }
}

bool is_nested_too_deeply(const Json& root) {
  std::vector<std::pair<const Json*, size_t>> open{{&root, 1}};
  while (!open.empty()) {
    const auto [value, depth] = open.back();
    open.pop_back();
    if (depth > kMaxJsonDepth) return true;
    for (const Json& child : *value) {
      if (child.is_structured()) open.emplace_back(&child, depth + 1);
    }
  }
  return false;
}

Message invalid_message(Json id, ErrorCode code, const std::string& problem) {
  return {.kind = Message::Kind::Invalid, .id = std::move(id), .problem = Error(code, problem)};
}

Message classify_message(Json json) {
  const Json& given_id = member(json, {"id"});
  Json id = given_id.is_number_integer() || given_id.is_string() ? given_id : Json();
  if (is_nested_too_deeply(json))
    return invalid_message(id, ErrorCode::InvalidRequest, "the JSON is nested too deeply");
  if (!json.contains("method") && (json.contains("result") || json.contains("error"))) {
    Message response{.kind = Message::Kind::Response, .id = std::move(id)};
    if (member(json, {"error"}).is_null()) response.result.emplace(std::move(json["result"]));
    return response;
  }
  if (!member(json, {"method"}).is_string()) {
    return invalid_message(id, ErrorCode::InvalidRequest, "a message is an object with a method");
  }
  if (id.is_null() && !given_id.is_null()) {
    return invalid_message(id, ErrorCode::InvalidRequest, "an id is an integer or a string");
  }
  const Message::Kind kind = id.is_null() ? Message::Kind::Notification : Message::Kind::Request;
  return {.kind = kind, .id = std::move(id), .method = json["method"], .params = std::move(json["params"])};
}

struct OutgoingMessage {
  std::string jsonrpc = "2.0";
  std::optional<Json> id;
  std::optional<std::string> method;
  std::optional<JsonText> params;
  std::optional<JsonText> result;
  std::optional<Json> error;
};
EARLEY_JSON(OutgoingMessage, jsonrpc, id, method, params, result, error)

}  // namespace

Message decode_message(std::string_view body) {
  std::string text;
  text.reserve(body.size());
  utf8::replace_invalid(body.begin(), body.end(), std::back_inserter(text), kStrayByteMark);
  replace_lone_surrogates(text);
  Json json = Json::parse(text, nullptr, false);
  if (json.is_discarded()) return invalid_message(nullptr, ErrorCode::ParseError, "the message is not JSON");
  return classify_message(std::move(json));
}

std::string encode_request(const Json& id, std::string_view method, JsonText params) {
  OutgoingMessage message{.method = std::string(method)};
  if (!id.is_null()) message.id.emplace(id);
  if (params.text != JsonText().text) message.params = std::move(params);
  return json_text(message).text;
}

std::string encode_notification(std::string_view method, JsonText params) {
  return encode_request(nullptr, method, std::move(params));
}

std::string encode_result(const Json& id, JsonText result) {
  return json_text(OutgoingMessage{.id = std::make_optional(id), .result = std::move(result)}).text;
}

std::string encode_error(const Json& id, const Error& error) {
  const Json problem{{"code", error.code}, {"message", error.what()}};
  return json_text(OutgoingMessage{.id = std::make_optional(id), .error = std::make_optional(problem)}).text;
}

Reply::~Reply() {
  if (send_) fail(Error(ErrorCode::InternalError, "the request was dropped"));
}

void Reply::succeed(JsonText result) { send(encode_result(id_, std::move(result))); }

void Reply::fail(const Error& error) { send(encode_error(id_, error)); }

void Reply::answer_with(const std::function<JsonText()>& compute) {
  try {
    succeed(compute());
  } catch (const Error& error) {
    fail(error);
  } catch (const std::exception& failure) {
    fail(Error(ErrorCode::InternalError, failure.what()));
  }
}

void Reply::send(std::string body) {
  if (send_) std::exchange(send_, nullptr)(std::move(body));
}

}  // namespace earley::lsp
