#include "protocol/json_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace earley::lsp {

void to_json(Json& json, const JsonText& value) { json = Json::parse(value.text); }

void from_json(const Json& json, JsonText& value) { value = json_text(json); }

void JsonWriter::write(const Json& tree) { text_ += tree.dump(-1, ' ', false, Json::error_handler_t::replace); }

void JsonWriter::write(const std::string& string) {
  const auto stands_for_itself = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  if (!std::ranges::all_of(string, stands_for_itself)) return write(Json(string));
  text_ += '"';
  text_ += string;
  text_ += '"';
}

void JsonWriter::write(uint32_t number) {
  const fmt::format_int digits(number);
  text_.append(digits.data(), digits.size());
}

void JsonWriter::close(char bracket) {
  if (text_.back() == ',') text_.pop_back();
  text_ += bracket;
}

}  // namespace earley::lsp
