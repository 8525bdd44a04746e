#include "engine/lexer/scanner/program.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "engine/lexer/utf8_lexer.h"
#include "engine/syntax/walk.h"

namespace earley::inline lexer {

namespace {

using BuiltinNames = std::unordered_map<std::string_view, Builtin>;

const BuiltinNames& builtins_of_flex() {
  static const BuiltinNames names{{"BEGIN", Builtin::Begin},
                                  {"yy_push_state", Builtin::Push},
                                  {"yy_pop_state", Builtin::Pop},
                                  {"yy_top_state", Builtin::Top},
                                  {"yyless", Builtin::Less},
                                  {"yymore", Builtin::More},
                                  {"unput", Builtin::Unput},
                                  {"yyunput", Builtin::Unput},
                                  {"input", Builtin::Input},
                                  {"yyinput", Builtin::Input},
                                  {"yyterminate", Builtin::Terminate},
                                  {"REJECT", Builtin::Reject},
                                  {"yy_switch_to_buffer", Builtin::ChangeInput},
                                  {"yypush_buffer_state", Builtin::ChangeInput},
                                  {"yy_scan_string", Builtin::ChangeInput},
                                  {"yy_scan_bytes", Builtin::ChangeInput},
                                  {"yy_scan_buffer", Builtin::ChangeInput},
                                  {"yyrestart", Builtin::ChangeInput},
                                  {"switch_streams", Builtin::ChangeInput},
                                  {"yy_set_bol", Builtin::ChangeInput},
                                  {"YYText", Builtin::Text},
                                  {"yyget_text", Builtin::Text},
                                  {"YYLeng", Builtin::Length},
                                  {"yyget_leng", Builtin::Length},
                                  {"strlen", Builtin::StringLength},
                                  {"strcmp", Builtin::Compare},
                                  {"strcasecmp", Builtin::CompareAnyCase},
                                  {"static_cast", Builtin::Cast},
                                  {"int", Builtin::Cast},
                                  {"char", Builtin::Cast},
                                  {"yytokentype", Builtin::Cast},
                                  {"token_type", Builtin::Cast},
                                  {"token_kind_type", Builtin::Cast},
                                  {"symbol_type", Builtin::Cast},
                                  {"exit", Builtin::Exit},
                                  {"abort", Builtin::Exit},
                                  {"longjmp", Builtin::Exit},
                                  {"siglongjmp", Builtin::Exit},
                                  {"YY_FATAL_ERROR", Builtin::Exit}};
  return names;
}

const BuiltinNames& builtins_of_jison() {
  static const BuiltinNames names{
      {"begin", Builtin::Push},           {"pushState", Builtin::Push}, {"popState", Builtin::Pop},
      {"topState", Builtin::Top},         {"less", Builtin::Less},      {"more", Builtin::More},
      {"unput", Builtin::Unput},          {"input", Builtin::Input},    {"reject", Builtin::Reject},
      {"setInput", Builtin::ChangeInput}, {"parseError", Builtin::Exit}};
  return names;
}

/// `driver` of `driver.depth`. Empty for a path that names no member.
std::string_view owner_in(std::string_view path) {
  const size_t mark = path.find_last_of(".>");
  return mark == std::string_view::npos ? "" : path.substr(0, path[mark] == '>' ? mark - 1 : mark);
}

bool is_free_name(std::string_view path) { return owner_in(path).empty() || owner_in(path) == "this"; }

/// The variable that a node changes, or may change through its address. Null for any other node.
const CodeNode* changed_by(const CodeNode& node) {
  using Kind = CodeNode::Kind;
  const bool changes =
      node.kind == Kind::Assign || node.kind == Kind::Step || (node.kind == Kind::Unary && node.text == "&");
  return changes && node.parts[0].kind == Kind::Name ? node.parts.data() : nullptr;
}

}  // namespace

ScannerProgram::ScannerProgram(const ScannerDefinition& definition, const Syntax& syntax, const Grammar& grammar)
    : definition_(definition),
      names_(definition, syntax),
      code_(definition, syntax, names_),
      is_used_(used_terminals(grammar)) {
  by_byte_.fill(kNone);
  for (const SymbolId terminal : grammar.terminals()) {
    const Symbol& symbol = grammar.symbol(terminal);
    if (symbol.rule != kNone) by_name_.emplace(symbol.name, terminal);
    const Expression* spelling = symbol.rule == kNone ? symbol.expression : sole_item(syntax.rules[symbol.rule]);
    if (spelling == nullptr) continue;
    (spelling->kind == Expression::Kind::Name ? by_name_ : by_text_).emplace(spelling->text, terminal);
    // To bison, "+" is another token than '+'.
    if (spelling->text.size() == 1 && spelling->flags.empty() && spelling->kind == Expression::Kind::Literal)
      by_byte_[static_cast<unsigned char>(spelling->text[0])] = terminal;
  }
  for (const auto& [name, number] : definition.token_numbers) {
    if (number > 0 && number < by_byte_.size()) by_byte_[number] = terminal_spelled(name);
  }
  for (const std::string& name : definition.conditions) conditions_.emplace(name, conditions_.size());
  find_outside_functions();
  find_variables();
  mark_all();
}

std::optional<int64_t> ScannerProgram::constant(std::string_view path) const {
  if (path == "true") return 1;
  if (path == "false" || path == "null" || path == "undefined") return 0;
  if (is_javascript() || !is_free_name(path)) return std::nullopt;
  if (const std::optional<uint32_t> condition = condition_named(path)) return *condition;
  const std::string_view name = last_name_of(path);
  if (const std::string_view token = names_.token_in(name); !token.empty()) return token_or_stem(token);
  if (name.ends_with("YYEOF") || name == "YY_NULL" || name == "NULL" || name == "nullptr" || name == "FALSE") return 0;
  if (name.ends_with("YYerror") || name.ends_with("YYUNDEF")) return kInvalidToken;
  if (name == "TRUE") return 1;
  return name == "EOF" ? std::optional<int64_t>(-1) : std::nullopt;
}

std::optional<int64_t> ScannerProgram::token_or_stem(std::string_view path) const {
  const std::string_view token = is_free_name(path) ? names_.token_or_stem(last_name_of(path)) : "";
  const auto number = definition_.token_numbers.find(token);
  if (number != definition_.token_numbers.end() && number->second < by_byte_.size()) return number->second;
  const auto found = by_name_.find(token);
  return found == by_name_.end() ? std::nullopt : std::optional(kFirstToken + found->second);
}

std::optional<uint32_t> ScannerProgram::condition_named(std::string_view name) const {
  const auto found = conditions_.find(name);
  return found == conditions_.end() ? std::nullopt : std::optional(found->second);
}

Builtin ScannerProgram::builtin(std::string_view path) const {
  const std::string_view owner = owner_in(path);
  const bool is_the_scanners = is_javascript() ? owner == "this" || owner == "yy_" || owner.ends_with("lexer")
                                               : is_free_name(path) && !code_.functions.contains(path);
  const BuiltinNames& names = is_javascript() ? builtins_of_jison() : builtins_of_flex();
  const auto found = is_the_scanners ? names.find(last_name_of(path)) : names.end();
  return found == names.end() ? Builtin::None : found->second;
}

const ScannerCode::Function* ScannerProgram::function(std::string_view path) const {
  const auto found = code_.functions.find(last_name_of(path));
  return found == code_.functions.end() || found->second.is_overloaded ? nullptr : &found->second;
}

SymbolId ScannerProgram::terminal_spelled(std::string_view text) const {
  if (const auto named = by_name_.find(text); named != by_name_.end()) return named->second;
  const auto found = by_text_.find(text);
  return found == by_text_.end() ? SymbolId(kNone) : found->second;
}

SymbolId ScannerProgram::terminal_numbered(int64_t number) const {
  if (number >= kFirstToken && number - kFirstToken < static_cast<int64_t>(is_used_.size()))
    return static_cast<uint32_t>(number - kFirstToken);
  return number > 0 && number < static_cast<int64_t>(by_byte_.size()) ? by_byte_[number] : SymbolId(kNone);
}

uint32_t ScannerProgram::variable_at(std::string_view path) const {
  const auto found = std::ranges::find(variables_, path, &Variable::path);
  return found == variables_.end() ? kNone : static_cast<uint32_t>(found - variables_.begin());
}

bool ScannerProgram::exposes(const CodeNode& call, const Variable& variable) const {
  const std::string_view owner = owner_in(variable.path);
  if (!variable.is_kept || owner.empty() || builtin(call.text) != Builtin::None) return false;
  return owner_in(call.text) == owner || std::ranges::count(call.parts, owner, &CodeNode::text) > 0;
}

bool ScannerProgram::keep_variables(uint64_t wanted) {
  bool has_new = false;
  for (size_t index = 0; index < variables_.size(); ++index) {
    Variable& variable = variables_[index];
    if ((wanted >> index & 1) == 0 || variable.is_kept || code_.is_named_by_parser(last_name_of(variable.path)))
      continue;
    has_new = variable.is_kept = true;
  }
  if (has_new) mark_all();
  return has_new;
}

std::vector<CodeNode*> ScannerProgram::actions() {
  std::vector<CodeNode*> all{&code_.first_entry, &code_.entry, &code_.user_action};
  for (CodeNode& action : code_.actions) all.push_back(&action);
  return all;
}

void ScannerProgram::find_outside_functions() {
  std::set<std::string_view> called;
  for (std::vector<CodeNode*> pending = actions(); !pending.empty();) {
    CodeNode* const code = pending.back();
    pending.pop_back();
    walk_code(*code, [&](const CodeNode& node) {
      const auto found =
          node.kind == CodeNode::Kind::Call ? code_.functions.find(last_name_of(node.text)) : code_.functions.end();
      if (found != code_.functions.end() && called.insert(found->first).second) pending.push_back(&found->second.body);
    });
  }
  for (const auto& [name, function] : code_.functions) {
    if (!called.contains(name)) outside_functions_.push_back(name);
  }
}

void ScannerProgram::find_variables() {
  std::set<std::string_view> changed;
  std::set<std::string_view> changed_by_parser;
  std::map<std::string, std::optional<int64_t>, std::less<>> first_values = code_.variables;
  const auto note_change = [&](const CodeNode& node) {
    if (const CodeNode* target = changed_by(node)) changed.insert(target->text);
    // One that saves a start condition is the scanner's own, wherever it is declared.
    if (node.kind != CodeNode::Kind::Assign || node.parts[0].kind != CodeNode::Kind::Name) return;
    const std::string& value = node.parts[1].text;
    if (value == "YY_START" || value == "YYSTATE" || condition_named(value))
      first_values.try_emplace(node.parts[0].text);
  };
  for (const CodeNode* action : actions()) walk_code(*action, note_change);
  for (const auto& entry : code_.functions) {
    const bool is_outside = std::ranges::binary_search(outside_functions_, std::string_view(entry.first));
    if (!is_outside) walk_code(entry.second.body, note_change);
    // Any other function that is not the parser's sets the scanner up.
    walk_code(entry.second.body, [&](const CodeNode& node) {
      const CodeNode* target = changed_by(node);
      if (target == nullptr || !is_outside) return;
      if (code_.is_named_by_parser(entry.first)) changed_by_parser.insert(target->text);
      const auto known = first_values.find(target->text);
      const bool is_reset = node.text.empty() && node.parts[1].kind == CodeNode::Kind::Number;
      if (known != first_values.end() && !(is_reset && known->second == node.parts[1].number)) known->second.reset();
    });
  }
  for (const std::string_view path : changed) {
    const auto declared = first_values.find(path);
    const bool is_member = !owner_in(path).empty() && path.find("yylval") == std::string_view::npos &&
                           path.find("yylloc") == std::string_view::npos && !path.ends_with("yytext");
    if (changed_by_parser.contains(path) || (declared == first_values.end() && !is_member) ||
        variables_.size() == kMaxVariables)
      continue;
    variables_.push_back({std::string(path), declared == first_values.end() ? std::nullopt : declared->second});
  }
}

void ScannerProgram::mark_all() {
  // Each round goes one call deeper, and a path follows only so many.
  bool has_changed = true;
  for (size_t round = 0; std::exchange(has_changed, false) && round <= kDeepestCall; ++round) {
    for (auto& [name, function] : code_.functions) {
      const uint8_t before = function.body.traits;
      has_changed |= mark(function.body) != before;
    }
  }
  for (CodeNode* action : actions()) mark(*action);
}

bool ScannerProgram::is_kept(const CodeNode& target) const {
  const uint32_t variable = variable_at(target.text);
  return variable != kNone && variables_[variable].is_kept;
}

uint8_t ScannerProgram::mark(CodeNode& node) {
  using Kind = CodeNode::Kind;
  uint8_t traits = 0;
  for (CodeNode& part : node.parts) traits |= mark(part);
  if (const CodeNode* target = changed_by(node); target != nullptr && is_kept(*target)) traits |= CodeTraits::kActs;
  switch (node.kind) {
    case Kind::Name:
      if (node.text == "REJECT") traits |= CodeTraits::kActs;
      if (token_or_stem(node.text) || condition_named(node.text)) traits |= CodeTraits::kNames;
      break;
    case Kind::Text:
      if (is_javascript() && (terminal_spelled(node.text) != kNone || condition_named(node.text)))
        traits |= CodeTraits::kNames;
      break;
    case Kind::Call: traits |= traits_of_call(node); break;
    case Kind::Assign:
    case Kind::Declare: traits |= (traits & CodeTraits::kNames) != 0 ? CodeTraits::kStores : 0; break;
    case Kind::Loop: traits &= ~CodeTraits::kContinues; [[fallthrough]];
    case Kind::Switch: traits &= ~CodeTraits::kBreaks; [[fallthrough]];
    case Kind::If: traits |= CodeTraits::kBranches; break;
    case Kind::Return: traits |= CodeTraits::kReturns; break;
    case Kind::Break: traits |= CodeTraits::kBreaks; break;
    case Kind::Continue: traits |= CodeTraits::kContinues; break;
    case Kind::Unreadable:
      traits |= CodeTraits::kReturns | CodeTraits::kBranches | (node.number == 1 ? CodeTraits::kActs : 0);
      break;
    default: break;
  }
  return node.traits = traits;
}

uint8_t ScannerProgram::traits_of_call(const CodeNode& call) const {
  if (const Builtin known = builtin(call.text); known != Builtin::None)
    return known <= Builtin::ChangeInput ? CodeTraits::kActs : 0;
  if (const auto found = code_.functions.find(last_name_of(call.text)); found != code_.functions.end()) {
    return found->second.body.traits & (CodeTraits::kActs | CodeTraits::kNames);
  }
  if (constant(call.text)) return CodeTraits::kNames;
  // It may be a macro from a header, which returns that token or enters that condition.
  const bool is_given_name = !is_javascript() && std::ranges::any_of(call.parts, [](const CodeNode& part) {
    return part.kind == CodeNode::Kind::Name && (part.traits & CodeTraits::kNames) != 0;
  });
  const bool changes_variable =
      std::ranges::any_of(variables_, [&](const Variable& variable) { return exposes(call, variable); });
  return is_given_name || changes_variable ? CodeTraits::kActs : 0;
}

}  // namespace earley::inline lexer
