#include "protocol/json_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/display.h"

namespace earley::lsp {

void to_json(Json& json, const JsonText& value) { json = Json::parse(value.text); }

void from_json(const Json& json, JsonText& value) { value = json_text(json); }

/// JSON may go to a terminal, where U+009B starts a command and U+202E turns the line round. So what a message would
/// not show as it is gets an escape, which a reader of JSON undoes.
void JsonWriter::write(const Json& tree) {
  const std::string dumped = tree.dump(-1, ' ', false, Json::error_handler_t::replace);
  for (std::string_view rest = dumped; !rest.empty();) {
    const size_t plain = std::ranges::find_if(rest, [](unsigned char byte) { return byte > '~'; }) - rest.begin();
    text_ += rest.substr(0, plain);
    if (plain == rest.size()) return;
    const std::string_view character = rest.substr(plain, shown_character_end(rest, plain) - plain);
    if (printable(character) == character) {
      text_ += character;
    } else {
      const std::string quoted = Json(character).dump(-1, ' ', /*ensure_ascii=*/true);
      text_.append(quoted, 1, quoted.size() - 2);
    }
    rest.remove_prefix(plain + character.size());
  }
}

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
