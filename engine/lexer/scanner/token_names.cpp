#include "engine/lexer/scanner/token_names.h"

#include <algorithm>

#include "engine/syntax/walk.h"

namespace earley::inline lexer {

TokenNames::TokenNames(const ScannerDefinition& definition, const Syntax& syntax) : definition_(definition) {
  for (const Rule& rule : syntax.rules) {
    if (rule.kind == Rule::Kind::Token && !rule.implicit) tokens_.insert(rule.name);
    // Jison's tokens need no declaration.
    if (definition.family != ScannerDefinition::Family::Jison) continue;
    walk_rule(rule, [&](const Expression& item) {
      if (item.kind == Expression::Kind::Name) tokens_.insert(item.text);
    });
  }
  for (const Rule& rule : syntax.rules) {
    if (rule.kind == Rule::Kind::Rule) tokens_.erase(rule.name);
  }
}

std::string_view TokenNames::token_in(std::string_view name) const {
  for (const std::string_view prefix : {std::string_view(definition_.token_prefix), std::string_view("make_")}) {
    if (name.starts_with(prefix) && tokens_.contains(name.substr(prefix.size()))) return name.substr(prefix.size());
  }
  return {};
}

std::string_view TokenNames::token_in(const CodeWord& word) const {
  if (definition_.family == ScannerDefinition::Family::Flex)
    return word.kind == CodeWord::Kind::Name ? token_in(word.text) : "";
  const std::string_view inside = word.kind == CodeWord::Kind::Text ? word.text.substr(1, word.text.size() - 2) : "";
  return tokens_.contains(inside) ? inside : "";
}

std::vector<Mention> tokens_in_actions(const ScannerDefinition& definition, const Syntax& syntax) {
  const TokenNames names(definition, syntax);
  WordReader reader(syntax, definition.family);
  std::vector<CodeWords> pieces;
  for (const Location& code : definition.code) pieces.push_back(reader.read(code));
  for (const Location& code : definition.entry_code) pieces.push_back(reader.read(code));
  for (const ScannerRule& rule : definition.rules) pieces.push_back(reader.read(rule.action));
  std::vector<Mention> mentions;
  const auto add = [&](const CodeWords& words) {
    for (size_t index = 0; index < words.size(); ++index) {
      const std::string_view token = names.token_in(words[index]);
      if (token.empty()) continue;
      const auto before = [&](size_t back) { return index >= back ? words[index - back].text : ""; };
      const bool is_condition =
          std::ranges::count(definition.conditions, token) > 0 &&
          (before(2) == "begin" || before(2) == "pushState" || before(2) == "BEGIN" || before(1) == "BEGIN");
      Location where = words[index].where;
      if (words[index].kind == CodeWord::Kind::Text) --where.span.end;
      // Of a name that a macro puts together, only a part may stand there.
      if (is_condition || before(1) == "." || before(1) == "->" || !syntax.text_at(where).ends_with(token)) continue;
      where.span.begin = where.span.end - static_cast<uint32_t>(token.size());
      mentions.push_back({where, std::string(token)});
    }
  };
  for (const CodeWords& words : pieces) add(reader.expanded(words).value_or(words));
  add(reader.words_of_macros());
  std::ranges::sort(mentions, {}, &Mention::where);
  const auto is_same = [](const Mention& one, const Mention& other) { return one.where == other.where; };
  mentions.erase(std::unique(mentions.begin(), mentions.end(), is_same), mentions.end());
  return mentions;
}

}  // namespace earley::inline lexer
