#include "engine/lexer/scanner/scanner_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <unordered_map>

#include "engine/base/hash_index.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline lexer {

namespace {

/// Where `word` stands alone in `code`.
size_t find_word(std::string_view code, std::string_view word) {
  for (size_t at = code.find(word); at != std::string_view::npos; at = code.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !is_name_part(code[at - 1])) && (end == code.size() || !is_name_part(code[end]))) return at;
  }
  return std::string_view::npos;
}

std::vector<std::string> parameters_in(std::span<const CodeWord> inside) {
  std::vector<std::string> names(inside.empty() ? 0 : 1);
  bool has_default = false;
  for (size_t at = 0; at < inside.size();
       at = inside[at].is("(") || inside[at].is("[") ? end_of_brackets(inside, at) : at + 1) {
    has_default = !inside[at].is(",") && (has_default || inside[at].is("="));
    if (inside[at].is(",")) names.emplace_back();
    if (inside[at].kind == CodeWord::Kind::Name && !has_default) names.back() = inside[at].text;
  }
  return names;
}

/// Calls `on_function` with the name, the parameters and the body of each function, and `on_declaration` with each
/// other statement.
template <typename OnFunction, typename OnDeclaration>
void split_definitions(std::span<const CodeWord> words, OnFunction on_function, OnDeclaration on_declaration) {
  size_t begin = 0;
  for (size_t at = 0; at < words.size();) {
    const CodeWord& word = words[at];
    const bool opens_scope = word.is("{") && (words[begin].is("namespace") || words[begin].is("extern"));
    if (word.is(";") || word.is("}") || opens_scope || word.kind == CodeWord::Kind::Conditional) {
      if (word.is(";")) on_declaration(words.subspan(begin, at + 1 - begin));
      begin = ++at;
      continue;
    }
    const size_t open = at;
    at = word.is("(") || word.is("{") ? end_of_brackets(words, at) : at + 1;
    size_t body = at;
    while (word.is("(") && body < words.size() && (words[body].is("const") || words[body].is("noexcept"))) ++body;
    if (!word.is("(") || open == 0 || body == words.size() || !words[body].is("{")) continue;
    const std::span<const CodeWord> parameters = words.subspan(open + 1, at - open - 2);
    begin = at = end_of_brackets(words, body);
    on_function(words[open - 1], parameters, words.subspan(body, at - body));
  }
}

/// Whether a `yylex` only passes on what another function gives it.
bool only_passes_tokens_on(const CodeNode& body) {
  std::map<std::string_view, size_t> writes;
  std::vector<const CodeNode*> results;
  bool is_plain = true;
  walk_code(body, [&](const CodeNode& node) {
    using Kind = CodeNode::Kind;
    if (node.kind == Kind::Declare) writes[node.text] += node.parts.size();
    if (node.kind == Kind::Assign) ++writes[node.parts[0].text];
    if (node.kind == Kind::Return && !node.parts.empty()) results.push_back(node.parts.data());
    const bool is_once =
        node.kind == Kind::Loop && node.number == 1 && node.parts[0].kind == Kind::Number && node.parts[0].number == 0;
    is_plain &= node.kind != Kind::Unreadable && (node.kind != Kind::Loop || is_once);
  });
  return is_plain && results.size() == 1 && (results[0]->kind == CodeNode::Kind::Call || writes[results[0]->text] == 1);
}

class CodeCollector {
 public:
  CodeCollector(ScannerCode& code, const ScannerDefinition& definition, const Syntax& syntax, const TokenNames& names)
      : code_(code), definition_(definition), syntax_(syntax), names_(names), reader_(syntax, definition.family) {}

  void collect() {
    // A macro may be defined below a function that uses it.
    std::vector<CodeWords> sections;
    for (const Location& section : definition_.code) sections.push_back(reader_.read(section));
    CodeWords entry;
    for (const Location& part : definition_.entry_code)
      std::ranges::move(reader_.read(part), std::back_inserter(entry));
    for (const CodeWords& section : sections) collect_section(section);

    code_.first_entry = tree_of_macro("YY_USER_INIT");
    code_.entry = tree_of(entry);
    // Its variables outlive the actions that return no token.
    walk_code(code_.entry, [&](CodeNode& node) {
      if (node.kind != CodeNode::Kind::Declare) return;
      code_.variables[node.text] = std::nullopt;
      CodeNode value = node.parts.empty() ? CodeNode{} : std::move(node.parts[0]);
      node = {.kind = CodeNode::Kind::Assign, .parts = {{CodeNode::Kind::Name, node.text}, std::move(value)}};
    });
    code_.actions.reserve(definition_.rules.size());
    code_.user_action = tree_of_macro("YY_USER_ACTION");
    for (const ScannerRule& rule : definition_.rules) code_.actions.push_back(tree_of(reader_.read(rule.action)));
    collect_parser_code();
  }

 private:
  CodeNode tree_of_macro(std::string_view name) {
    const CodeWords* body = reader_.body_of(name);
    return body == nullptr ? CodeNode{CodeNode::Kind::Block} : tree_of(*body);
  }

  CodeNode tree_of(std::span<const CodeWord> written) {
    const std::optional<CodeWords> words = reader_.expanded(written);
    if (!words) return {.kind = CodeNode::Kind::Unreadable, .number = 1};
    for (const CodeWord& word : *words) add_to_fingerprint(word);
    code_.fingerprint = mix_hash(code_.fingerprint, words->size());
    collect_keywords(*words);
    CodeNode tree = parse_statements(*words);
    walk_code(tree, [&](CodeNode& node) {
      if (node.kind != CodeNode::Kind::Declare || node.number == 0) return;
      declare(node);
      node = {CodeNode::Kind::Block};
    });
    return tree;
  }

  void add_to_fingerprint(const CodeWord& word) {
    const std::string_view token = names_.token_in(word);
    const uint64_t value = token.empty() ? std::hash<std::string_view>()(word.text)
                                         : token_order_.try_emplace(token, token_order_.size()).first->second;
    code_.fingerprint = mix_hash(code_.fingerprint, value);
  }

  void declare(const CodeNode& declaration) {
    std::optional<int64_t> value;
    if (declaration.parts.empty() || declaration.parts[0].text == "false" || declaration.parts[0].text == "INITIAL")
      value = 0;
    if (!declaration.parts.empty() && declaration.parts[0].text == "true") value = 1;
    if (!declaration.parts.empty() && declaration.parts[0].kind == CodeNode::Kind::Number)
      value = declaration.parts[0].number;
    // Two variables of one name cannot be told apart.
    if (!declared_.insert(declaration.text).second) {
      code_.variables.erase(declaration.text);
    } else {
      code_.variables[declaration.text] = value;
    }
  }

  void collect_section(const CodeWords& words) {
    const auto on_function = [&](const CodeWord& name, std::span<const CodeWord> parameters,
                                 std::span<const CodeWord> body) {
      ScannerCode::Function function{parameters_in(parameters), tree_of(body), name.where};
      check_wrapper(name, function.body);
      const auto [known, is_new] = code_.functions.try_emplace(std::string(name.text), std::move(function));
      known->second.is_overloaded = !is_new;
    };
    split_definitions(words, on_function, [&](std::span<const CodeWord> statement) {
      if (statement[0].is("extern") || statement[0].is("typedef")) return;
      const CodeNode tree = tree_of(statement);
      walk_code(tree, [&](const CodeNode& node) {
        if (node.kind == CodeNode::Kind::Declare) declare(node);
      });
    });
  }

  void collect_keywords(std::span<const CodeWord> words) {
    for (size_t at = 0; at + 3 < words.size(); ++at) {
      if ((!words[at].is("{") && !words[at].is("(")) || !words[at + 2].is(",")) continue;
      const bool is_text_first = words[at + 1].kind == CodeWord::Kind::Text;
      size_t other = at + 3;
      while (other + 2 < words.size() && words[other + 1].is("::")) other += 2;
      const CodeWord& text = words[is_text_first ? at + 1 : other];
      const std::string_view token = names_.token_in(words[is_text_first ? other : at + 1]);
      if (text.kind != CodeWord::Kind::Text || token.empty()) continue;
      std::string keyword(text.text.substr(1, text.text.size() - 2));
      std::ranges::transform(keyword, keyword.begin(), to_lower);
      code_.keywords.emplace(std::move(keyword), token);
    }
  }

  void check_wrapper(const CodeWord& name, const CodeNode& body) {
    if (code_.interference || !name.text.ends_with("lex") || name.text.ends_with("complex") ||
        only_passes_tokens_on(body))
      return;
    bool calls_scanner = false;
    walk_code(body, [&](const CodeNode& node) {
      const auto has = [&](std::string_view part) { return node.text.find(part) != std::string::npos; };
      calls_scanner |= node.kind == CodeNode::Kind::Call && (has("lex") || has("scan") || has("token"));
    });
    bool has_result = false;
    walk_code(body,
              [&](const CodeNode& node) { has_result |= node.kind == CodeNode::Kind::Return && !node.parts.empty(); });
    if (calls_scanner && has_result)
      code_.interference = {.where = name.where, .phrase = fmt::format("the function {}", quoted_excerpt(name.text))};
  }

  void collect_parser_code() {
    std::vector<Location> own = definition_.code;
    for (const ScannerRule& rule : definition_.rules) own.push_back(rule.action);
    std::ranges::sort(own);
    for (Location where : syntax_.code) {
      const auto next = std::ranges::lower_bound(own, Location{where.file, {where.span.begin, 0}});
      if (next != own.end() && next->file == where.file && where.span.contains(next->span)) continue;
      const std::string_view text = code_.parser_code.emplace_back(syntax_.text_at(where));
      if (text.find("lex") == std::string_view::npos && text.find("BEGIN") == std::string_view::npos) continue;
      if (text.starts_with("%{") || text.starts_with('{')) where.span.begin += text[0] == '%' ? 2 : 1;
      check_interference(WordReader(syntax_, definition_.family).read(where));
    }
  }

  void check_interference(const CodeWords& words) {
    for (size_t at = 0; at + 2 < words.size() && !code_.interference; ++at) {
      const bool is_call =
          words[at].is("BEGIN") || words[at].is("yy_push_state") || words[at].is("begin") || words[at].is("pushState");
      std::string_view condition = words[at + (words[at + 1].is("(") ? 2 : 1)].text;
      if (condition.starts_with('"') || condition.starts_with('\''))
        condition = condition.substr(1, condition.size() - 2);
      if (is_call && std::find(definition_.conditions.begin() + 1, definition_.conditions.end(), condition) !=
                         definition_.conditions.end()) {
        code_.interference = {.where = words[at].where, .phrase = "the parser's change of the start condition"};
      }
    }
    split_definitions(
        words,
        [&](const CodeWord& name, std::span<const CodeWord>, std::span<const CodeWord> body) {
          if (name.text.ends_with("lex")) check_wrapper(name, parse_statements(body));
        },
        [](std::span<const CodeWord>) {});
  }

  ScannerCode& code_;
  const ScannerDefinition& definition_;
  const Syntax& syntax_;
  const TokenNames& names_;
  WordReader reader_;
  std::set<std::string> declared_;
  std::unordered_map<std::string_view, uint64_t> token_order_;
};

}  // namespace

ScannerCode::ScannerCode(const ScannerDefinition& definition, const Syntax& syntax, const TokenNames& names) {
  CodeCollector(*this, definition, syntax, names).collect();
}

bool ScannerCode::is_named_by_parser(std::string_view name) const {
  return std::ranges::any_of(parser_code,
                             [&](std::string_view code) { return find_word(code, name) != std::string_view::npos; });
}

}  // namespace earley::inline lexer
