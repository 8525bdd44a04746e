#include "engine/notations/nearley/javascript/constants.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "engine/text/characters.h"
#include "engine/text/regex.h"

namespace earley::nearley {

namespace {

using ValueKind = Value::Kind;

constexpr size_t kDeepestConstant = 60;

Value holding(ValueKind kind, std::vector<Value> items) {
  return {.kind = kind, .shared_items = std::make_shared<const std::vector<Value>>(std::move(items))};
}

/// A key that comes again keeps its place, and takes the later value.
Value record_of(std::vector<Value> entries) {
  std::vector<Value> unique;
  std::unordered_map<std::string, size_t> places;
  for (Value& entry : entries) {
    const auto [place, is_new] = places.try_emplace(entry.key, unique.size());
    (is_new ? unique.emplace_back() : unique[place->second]) = std::move(entry);
  }
  return holding(ValueKind::Record, std::move(unique));
}

Value keyed(Value value, std::string key, Location where) {
  value.key = std::move(key);
  value.key_where = where;
  return value;
}

bool all_are(std::span<const Value> values, ValueKind kind) {
  return std::ranges::count(values, kind, &Value::kind) == std::ssize(values);
}

/// For the body `const type = moo.keywords(map); return text => type(text.toLowerCase())`.
Value folding_keywords(const Program& program, Code body, std::span<const Value> arguments) {
  static const Regex idiom(R"((?:const|let|var) (\w+) = moo \. keywords \( \w+ \) (?:; )?return (?:\( )?(\w+) )"
                           R"((?:: string )?(?:\) )?=> \1 \( \2 \. to(?:Lower|Upper)Case \( \) \) (?:; )?$)");
  std::string words;
  for (uint32_t index = body.begin; index < body.end; ++index) (words += program.at(body, index).text) += ' ';
  if (arguments.size() != 1 || RegexMatcher().match(idiom, words) == kNone) return {};
  Value keywords = holding(ValueKind::Moo, {arguments[0]});
  keywords.text = "moo.keywords";
  keywords.flags = words.find("toLowerCase") == std::string::npos ? "toUpperCase" : "toLowerCase";
  return keywords;
}

}  // namespace

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(items(), name, &Value::key);
  return kind != Kind::Record || found == items().end() ? nullptr : &*found;
}

bool Value::is_true() const {
  return kind == Kind::Text
             ? !text.empty()
             : kind != Kind::Scalar || (text != "0" && text != "false" && text != "null" && text != "undefined");
}

Value Constants::of(Code expression) {
  if (expression.empty() || depth_ == kDeepestConstant || !spend(1)) return {};
  const Location where = program_.where(expression);
  if (const auto function = program_.function_at(expression); function && function->body.end == expression.end)
    return {.kind = ValueKind::Function, .where = where, .code = expression};
  ++depth_;
  Value value = read_operand(expression);
  while (value.kind == ValueKind::Text && program_.first(expression).is("+")) {
    ++expression.begin;
    const Value next = read_operand(expression);
    value.text += next.text;
    value.where = where;
    if (next.kind != ValueKind::Text || !spend(next.text.size())) value = {};
  }
  --depth_;
  if (!expression.empty() && !program_.first(expression).is_any_of({"as", "satisfies", ";"})) value = {};
  if (value.kind == ValueKind::Unknown || value.where == Location()) value.where = where;
  return value;
}

/// Takes it off `code`.
Value Constants::read_operand(Code& code) {
  const Code whole = code;
  if (program_.first(code).is("new")) ++code.begin;
  Value value = read_primary(code);
  const auto take_arguments = [&] {
    Value arguments = read_list(program_.inside(code, code.begin));
    code.begin = program_.first(code).last + 1;
    return arguments;
  };
  while (value.kind != ValueKind::Unknown && spend(1 + value.text.size())) {
    const CodeToken& next = program_.first(code);
    if (next.is("(")) {
      value = call(value, take_arguments());
    } else if (next.is(".")) {
      const std::string_view name = program_.at(code, code.begin + 1).text;
      code.begin += 2;
      const bool is_method =
          (value.kind == ValueKind::List || value.kind == ValueKind::Text) && program_.first(code).is("(");
      value = is_method ? call_method(value, name, take_arguments()) : member_of(value, name);
    } else if (next.kind == CodeToken::Kind::Text && value.kind == ValueKind::Library && value.text == "String.raw") {
      value = {.kind = ValueKind::Text, .text = std::string(next.text), .where = next.where};
      ++code.begin;
    } else {
      return value;
    }
    if (value.where == Location()) value.where = program_.where(whole.part(whole.begin, code.begin));
  }
  return {};
}

Value Constants::read_primary(Code& code) {
  if (code.empty()) return {};
  const CodeToken& token = program_.first(code);
  const Code inside = program_.inside(code, code.begin);
  const uint32_t module = code.module;
  code.begin = token.last + 1;
  if (token.kind == CodeToken::Kind::Text) return {ValueKind::Text, value_of_text(token.text), "", token.where};
  if (token.kind == CodeToken::Kind::Regex) {
    const size_t close = token.text.rfind('/');
    return {ValueKind::Regex, std::string(token.text.substr(1, close - 1)), std::string(token.text.substr(close + 1)),
            token.where};
  }
  if (token.kind == CodeToken::Kind::Number || token.is_any_of({"true", "false", "null", "undefined"}))
    return {ValueKind::Scalar, std::string(token.text), "", token.where};
  if (token.kind == CodeToken::Kind::Name) return of_name(token.text, module);
  return token.is("(") ? of(inside) : token.is("[") ? read_list(inside) : token.is("{") ? read_record(inside) : Value();
}

Value Constants::read_list(Code inside) {
  std::vector<Value> items;
  for (const Code part : program_.split_at_commas(inside)) {
    if (!program_.first(part).is("...")) {
      items.push_back(of(part));
      continue;
    }
    const Value spread = of(part.from(part.begin + 1));
    if (spread.kind != ValueKind::List || !spend(spread.items().size())) return {};
    items.insert(items.end(), spread.items().begin(), spread.items().end());
  }
  return holding(ValueKind::List, std::move(items));
}

Value Constants::read_record(Code inside) {
  std::vector<Value> entries;
  for (const Code part : program_.split_at_commas(inside)) {
    const CodeToken& key = program_.first(part);
    if (key.is("...")) {
      const Value spread = of(part.from(part.begin + 1));
      if (spread.kind != ValueKind::Record || !spend(spread.items().size())) return {};
      entries.insert(entries.end(), spread.items().begin(), spread.items().end());
      continue;
    }
    Value name{ValueKind::Text, value_of_text(key.text), "", key.where};
    if (key.is("[")) name = of(program_.inside(part, part.begin));
    if (name.kind != ValueKind::Text) return {};
    // A name alone is its own value, and a method is of no known kind.
    const bool has_colon = program_.at(part, key.last + 1).is(":");
    Value value = has_colon                    ? of(part.from(key.last + 2))
                  : part.end == part.begin + 1 ? of(part)
                                               : Value{.where = key.where};
    entries.push_back(keyed(std::move(value), name.text, name.where));
  }
  return record_of(std::move(entries));
}

Value Constants::of_name(std::string_view name, uint32_t module) {
  if (const auto local = locals_.find(name); local != locals_.end()) return local->second;
  const Module& scope = program_.module(module);
  const auto binding = scope.names.find(name);
  if (binding == scope.names.end()) {
    constexpr std::array<std::string_view, 6> kLibraries{"moo", "require", "Object", "RegExp", "Set", "String"};
    return std::ranges::count(kLibraries, name) > 0 ? Value{ValueKind::Library, std::string(name)} : Value();
  }
  // It is unknown until it is done, which ends a cycle.
  const auto [known, is_new] = names_.try_emplace({module, binding->first});
  if (!is_new) return known->second;
  std::map<std::string_view, Value> locals = std::exchange(locals_, {});
  const Value value = of_binding(binding->second);
  locals_ = std::move(locals);
  const bool is_data = value.kind < ValueKind::Function;
  const auto [first, limit] = scope.changes.equal_range(name);
  const bool is_changed = std::any_of(first, limit, [&](const auto& entry) {
    const Change& change = entry.second;
    const bool replaces_it = change.value.begin == change.subject.end + 1;
    return !change.is_passed && change.value.begin != binding->second.code.begin && (is_data || replaces_it);
  });
  return known->second = is_changed ? Value() : value;
}

Value Constants::of_binding(const Binding& binding) {
  Value value = of(binding.code);
  if (binding.is_import) value = of_import(value);
  if (binding.member.empty()) return value;
  const bool has_default =
      value.kind == ValueKind::Module && program_.module(value.code.module).exports.contains("default");
  return binding.member == "default" && !has_default ? value : member_of(value, binding.member);
}

Value Constants::of_import(const Value& name) {
  if (name.kind != ValueKind::Text) return {};
  if (name.text == "moo") return {ValueKind::Library, name.text};
  const uint32_t module = program_.import(name.text, name.where);
  if (module == kNone) return {};
  const Value exports{.kind = ValueKind::Module, .code = {.module = module}};
  return program_.module(module).exports.contains("") ? member_of(exports, "") : exports;
}

Value Constants::member_of(const Value& object, std::string_view name) {
  if (const Value* member = object.find(name)) return *member;
  if (object.kind == ValueKind::Regex && name == "source") return {ValueKind::Text, object.text, "", object.where};
  if (object.kind == ValueKind::Library) {
    if (object.text == "moo" && (name == "error" || name == "fallback"))
      return record_of({keyed({ValueKind::Scalar, "true"}, std::string(name), {})});
    return {ValueKind::Library, name == "default" ? object.text : object.text + "." + std::string(name)};
  }
  if (object.kind != ValueKind::Module || depth_ == kDeepestConstant) return {};
  const std::map<std::string_view, Binding>& exports = program_.module(object.code.module).exports;
  const auto found = exports.find(name);
  if (found == exports.end()) return {};
  ++depth_;
  Value value = of_binding(found->second);
  --depth_;
  return value;
}

Value Constants::call(const Value& function, const Value& arguments) {
  if (arguments.kind != ValueKind::List) return {};
  if (function.kind == ValueKind::Library) return call_library(function.text, arguments);
  return function.kind == ValueKind::Function ? call_function(function, arguments.items()) : Value();
}

Value Constants::call_library(const std::string& path, const Value& arguments) {
  const std::span<const Value> given = arguments.items();
  if (given.empty()) return {};
  if (path.starts_with("moo.")) return {.kind = ValueKind::Moo, .text = path, .shared_items = arguments.shared_items};
  if (path == "require") return of_import(given[0]);
  if (path == "Object.freeze" || path == "Set") return given[0];
  if (path == "RegExp" && (given[0].kind == ValueKind::Text || given[0].kind == ValueKind::Regex) &&
      all_are(given.subspan(1), ValueKind::Text)) {
    return {ValueKind::Regex, given[0].text, given.size() > 1 ? given[1].text : given[0].flags};
  }
  std::vector<Value> entries;
  if (path == "Object.assign" && all_are(given, ValueKind::Record)) {
    for (const Value& record : given) {
      if (!spend(record.items().size())) return {};
      entries.insert(entries.end(), record.items().begin(), record.items().end());
    }
    return record_of(std::move(entries));
  }
  if (path != "Object.fromEntries" || given[0].kind != ValueKind::List || !spend(given[0].items().size())) return {};
  for (const Value& pair : given[0].items()) {
    if (pair.kind != ValueKind::List || pair.items().size() != 2 || pair.items()[0].kind != ValueKind::Text) return {};
    entries.push_back(keyed(pair.items()[1], pair.items()[0].text, pair.items()[0].where));
  }
  return record_of(std::move(entries));
}

Value Constants::call_method(const Value& object, std::string_view name, const Value& arguments) {
  const std::span<const Value> given = arguments.items();
  Value result{.kind = ValueKind::Text, .text = object.text, .where = object.where};
  if (object.kind == ValueKind::Text) {
    if ((name != "toLowerCase" && name != "toUpperCase") || ascii_prefix(object.text) < object.text.size()) return {};
    result.text = with_case(object.text, name);
    return result;
  }
  if (given.size() != 1) return {};
  if (name == "join" && given[0].kind == ValueKind::Text && all_are(object.items(), ValueKind::Text)) {
    for (const Value& item : object.items()) {
      if (!spend(1 + given[0].text.size() + item.text.size())) return {};
      result.text += (&item == object.items().data() ? "" : given[0].text) + item.text;
    }
    return result;
  }
  if (name != "map" || given[0].kind != ValueKind::Function || !spend(object.items().size())) return {};
  std::vector<Value> items;
  for (const Value& item : object.items()) items.push_back(call_function(given[0], {&item, 1}));
  return holding(ValueKind::List, std::move(items));
}

/// Only for a function that is one expression, and for the usual one that makes keywords ignore case.
Value Constants::call_function(const Value& function, std::span<const Value> arguments) {
  const FunctionCode code = *program_.function_at(function.code);
  if (code.parameters.size() != arguments.size() || !spend(code.body.end - code.body.begin)) return {};
  Code body = code.body;
  if (program_.first(body).is("{")) {
    body = program_.inside(body, body.begin);
    if (!program_.first(body).is("return")) return folding_keywords(program_, body, arguments);
    body = program_.first_expression(body.from(body.begin + 1));
  }
  std::map<std::string_view, Value> outer = locals_;
  for (size_t index = 0; index < arguments.size(); ++index)
    locals_[program_.first(code.parameters[index]).text] = arguments[index];
  const Value result = of(body);
  locals_ = std::move(outer);
  // A function would have lost what its names stand for.
  return result.kind == ValueKind::Function ? Value() : result;
}

std::string with_case(std::string_view text, std::string_view method) {
  std::string changed(text);
  for (char& c : changed) {
    if (method == "toLowerCase") c = to_lower(c);
    if (method == "toUpperCase" && is_lower(c)) c = static_cast<char>(c - 'a' + 'A');
  }
  return changed;
}

}  // namespace earley::nearley
