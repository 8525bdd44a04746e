#include "engine/notations/nearley/javascript/program.h"

#include <array>

#include "engine/syntax/import_paths.h"

namespace earley::nearley {

namespace {

using TokenKind = CodeToken::Kind;

bool declares(const CodeToken& token) { return token.is_any_of({"const", "let", "var"}); }

bool is_member_mark(const CodeToken& token) { return token.is_any_of({".", "?."}); }

}  // namespace

Program::Program(Syntax& syntax, FileLoader loader) : syntax_(syntax), loader_(std::move(loader)) {}

void Program::add_statements(Location where) { read_statements(add_code(where, 0)); }

Code Program::add_expression(Location where) { return add_code(where, 0); }

Code Program::add_code(Location where, uint32_t module) {
  const auto begin = static_cast<uint32_t>(tokens_.size());
  add_code_tokens(syntax_, where, tokens_);
  const Code code{begin, static_cast<uint32_t>(tokens_.size()), module};
  std::vector<uint32_t> open;
  for (uint32_t index = begin; index < code.end; ++index) {
    while (!open.empty() && tokens_[open.back()].last <= index) open.pop_back();
    if (tokens_[index].last > index) open.push_back(index);
    if (tokens_[index].kind != TokenKind::Name || (index > begin && is_member_mark(tokens_[index - 1]))) continue;
    if (module == 0) own_names_.insert(tokens_[index].text);
    if (index == begin || !declares(tokens_[index - 1]))
      note_change(code.from(index), !open.empty() && tokens_[open.back()].is("("));
  }
  return code;
}

Location Program::where(Code code) const {
  const Location first = tokens_[code.begin].where;
  return {first.file, {first.span.begin, tokens_[code.end - 1].where.span.end}};
}

std::vector<Code> Program::split_at_commas(Code code) const {
  std::vector<Code> parts;
  for (uint32_t index = code.begin; index < code.end; index = tokens_[index].last + 1) {
    if (!tokens_[index].is(",")) continue;
    if (index > code.begin) parts.push_back(code.part(code.begin, index));
    code.begin = index + 1;
  }
  if (!code.empty()) parts.push_back(code);
  return parts;
}

Code Program::first_expression(Code code) const {
  uint32_t index = code.begin;
  for (; index < code.end && !tokens_[index].is_any_of({",", ";", ")", "]", "}"}); index = tokens_[index].last + 1) {
    const CodeToken& token = tokens_[index];
    if (index == code.begin || !token.starts_line || token.kind == TokenKind::Sign || token.is("as")) continue;
    if (tokens_[index - 1].kind != TokenKind::Sign || tokens_[index - 1].is_any_of({")", "]", "}"})) break;
  }
  return code.part(code.begin, index);
}

std::optional<FunctionCode> Program::function_at(Code code) const {
  constexpr uint32_t kLongestType = 40;
  uint32_t index = code.begin;
  const bool has_keyword = at(code, index).is("function");
  if (has_keyword) ++index;
  if (at(code, index).kind == TokenKind::Name) {
    if (!has_keyword && at(code, index + 1).is("=>"))
      return FunctionCode{{code.part(index, index + 1)}, first_expression(code.from(index + 2))};
    if (has_keyword) ++index;
  }
  // TypeScript's types stand before and after the parameters.
  const auto skip_type_until = [&](std::string_view mark) {
    for (uint32_t count = 0; count < kLongestType && index < code.end && !tokens_[index].is(mark); ++count)
      index = tokens_[index].last + 1;
  };
  if (has_keyword && at(code, index).is("<")) skip_type_until("(");
  if (!at(code, index).is("(")) return std::nullopt;
  const Code parameters = inside(code, index);
  const std::string_view mark = has_keyword ? "{" : "=>";
  index = tokens_[index].last + 1;
  if (at(code, index).is(":")) skip_type_until(mark);
  if (!at(code, index).is(mark)) return std::nullopt;
  return FunctionCode{split_at_commas(parameters),
                      has_keyword ? code.part(index, tokens_[index].last + 1) : first_expression(code.from(index + 1))};
}

bool Program::mentions(Code code, std::string_view name) const {
  for (uint32_t index = code.begin; index < code.end; ++index) {
    if (tokens_[index].is(name) && (index == code.begin || !is_member_mark(tokens_[index - 1]))) return true;
  }
  return false;
}

uint32_t Program::import(const std::string& name, Location where) {
  if (!name.starts_with('.')) return kNone;
  const std::string path = path_beside(syntax_, where.file, name);
  const auto [known, is_new] = modules_by_path_.try_emplace(path, kNone);
  if (!is_new || modules_by_path_.size() > kMaxImports) return known->second;
  // TypeScript's imports name the file that it will write.
  const std::string stem = path.ends_with(".js") ? path.substr(0, path.size() - 3) : path;
  const bool has_ending = path.ends_with(".ts") || path.ends_with(".mjs") || path.ends_with(".cjs");
  constexpr auto kEndings = std::to_array<std::string_view>({".js", ".ts", "/index.js", "/index.ts"});
  for (const std::string_view ending : kEndings) {
    const SharedFile file = load_import(loader_, stem + std::string(has_ending ? "" : ending)).file;
    if (!file || file->text().size() > kMaxModuleBytes) continue;
    FileId id = file_at(syntax_, file->path());
    const auto loaded = std::ranges::find(modules_.begin() + 1, modules_.end(), id, &Module::file);
    known->second = static_cast<uint32_t>(loaded - modules_.begin());
    if (id != kNone) return loaded == modules_.end() ? known->second = kNone : known->second;
    id = static_cast<FileId>(syntax_.files.size());
    syntax_.files.push_back(file);
    syntax_.imports.push_back({where, id});
    modules_.push_back({id});
    read_statements(add_code({id, {0, static_cast<uint32_t>(file->text().size())}}, known->second));
    break;
  }
  return known->second;
}

void Program::read_statements(Code code) {
  Module& module = modules_[code.module];
  for (uint32_t index = code.begin; index < code.end;) {
    const bool is_exported = tokens_[index].is("export");
    const Code rest = code.from(index + (is_exported ? 1 : 0));
    const CodeToken& word = first(rest);
    uint32_t next = index;
    if (declares(word)) {
      next = read_declarations(rest.from(rest.begin + 1), is_exported);
    } else if (word.is("import")) {
      next = read_import(rest);
    } else if (is_exported && word.is("default")) {
      module.exports["default"] = {first_expression(rest.from(rest.begin + 1))};
    } else if (is_exported && word.is("{")) {
      const bool is_passed_on = at(rest, word.last + 1).is("from");
      const Binding from{is_passed_on ? rest.part(word.last + 2, word.last + 3) : Code(), is_passed_on};
      read_members(inside(rest, rest.begin), from, "as", module.exports);
    } else if (const auto function = word.is("function") ? function_at(rest) : std::nullopt) {
      const std::string_view name = at(rest, rest.begin + 1).text;
      module.names[name] = {rest.part(rest.begin, next = function->body.end)};
      if (is_exported) module.exports[name] = module.names[name];
    } else if (word.kind == TokenKind::Name && (index == code.begin || !is_member_mark(tokens_[index - 1]))) {
      next = read_assignment(rest);
    }
    index = std::max(next, tokens_[index].last + 1);
  }
}

/// From after `const`. Returns where they end.
uint32_t Program::read_declarations(Code code, bool is_exported) {
  Module& module = modules_[code.module];
  while (!code.empty()) {
    const Code declaration = first_expression(code);
    uint32_t mark = code.begin;
    while (mark < declaration.end && !tokens_[mark].is("=")) mark = tokens_[mark].last + 1;
    if (mark < declaration.end) {
      const Binding binding{declaration.from(mark + 1)};
      const CodeToken& name = first(code);
      if (name.is("{")) {
        read_members(inside(code, code.begin), binding, ":", module.names);
      } else {
        module.names[name.text] = binding;
        if (is_exported) module.exports[name.text] = {code.part(code.begin, code.begin + 1)};
      }
    }
    if (!at(code, declaration.end).is(",")) return declaration.end;
    code.begin = declaration.end + 1;
  }
  return code.end;
}

uint32_t Program::read_import(Code code) {
  constexpr uint32_t kMostWords = 8;
  std::vector<uint32_t> words;
  uint32_t index = code.begin + 1;
  for (; index < code.end && tokens_[index].kind != TokenKind::Text; index = tokens_[index].last + 1) {
    // TypeScript's `import moo = require("moo")` is an assignment.
    if (words.size() == kMostWords || tokens_[index].is("=")) return code.begin + 1;
    words.push_back(index);
  }
  Module& module = modules_[code.module];
  const Binding whole{code.part(index, index + 1), true};
  for (const uint32_t word : words) {
    if (tokens_[word].is("{")) {
      read_members(inside(code, word), whole, "as", module.names);
    } else if (tokens_[word].kind == TokenKind::Name && !tokens_[word].is_any_of({"as", "from", "type"})) {
      module.names[tokens_[word].text] = {whole.code, true, tokens_[word - 1].is("as") ? "" : "default"};
    }
  }
  return index;
}

/// `a, b as c` or `a, b: c`. With no `whole`, they are the module's own names.
void Program::read_members(Code list, Binding whole, std::string_view renames,
                           std::map<std::string_view, Binding>& names) {
  for (const Code part : split_at_commas(list)) {
    const std::string_view name = at(part, part.begin + (at(part, part.begin + 1).is(renames) ? 2 : 0)).text;
    names[name] = whole.code.empty() ? Binding{part.part(part.begin, part.begin + 1)}
                                     : Binding{whole.code, whole.is_import, first(part).text};
  }
}

/// `name = …`, `module.exports = …` or `exports.name = …`.
uint32_t Program::read_assignment(Code code) {
  Module& module = modules_[code.module];
  uint32_t index = code.begin;
  if (tokens_[index].is("module") && at(code, index + 1).is(".")) index += 2;
  const bool is_export = at(code, index).is("exports");
  const bool has_member = is_export && at(code, index + 1).is(".");
  if (has_member) index += 2;
  if (!at(code, index + 1).is("=")) return code.begin;
  const Binding binding{first_expression(code.from(index + 2))};
  if (is_export) {
    module.exports[has_member ? tokens_[index].text : ""] = binding;
  } else {
    module.names.try_emplace(tokens_[index].text, binding);
  }
  return binding.code.end;
}

/// `code` starts with a name.
void Program::note_change(Code code, bool is_in_parentheses) {
  Change change{code.part(code.begin, code.begin + 1)};
  uint32_t index = code.begin + 1;
  size_t links = 0;
  for (; at(code, index).is("[") || is_member_mark(at(code, index)); ++links) {
    change.member = tokens_[index].is("[") ? "" : at(code, index + 1).text;
    index = tokens_[index].is("[") ? tokens_[index].last + 1 : index + 2;
  }
  const auto before = [&](uint32_t distance) -> const CodeToken& {
    return distance <= code.begin ? tokens_[code.begin - distance] : nothing_;
  };
  const CodeToken& after = at(code, index);
  if (after.is_any_of({"=", "+="})) {
    change.value = code.from(index + 1);
  } else if (links == 0 && is_in_parentheses && before(1).is_any_of({"(", ","}) && after.is_any_of({")", ","})) {
    if (before(2).is_any_of({"call", "bind", "apply", "log"})) return;
    change.is_passed = !before(2).is("assign");
  } else if (!before(1).is("delete") && !(links > 0 && tokens_[std::min(index, code.end) - 1].is_any_of(
                                                           {"push", "unshift", "splice", "add", "sort", "reverse",
                                                            "setState", "pushState", "popState"}))) {
    return;
  }
  if (links > 1) change.member = {};
  modules_[code.module].changes.emplace(first(code).text, change);
}

}  // namespace earley::nearley
