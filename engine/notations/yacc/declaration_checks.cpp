#include "engine/notations/yacc/declaration_checks.h"

#include <fmt/core.h>

#include <map>

#include "engine/frontend/refusals.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/text/regex.h"

namespace earley::yacc {

namespace {

using Kind = Piece::Kind;

struct Form {
  /// With a blank on each side of each.
  std::string_view directives;
  /// In the letters of Piece::Kind.
  std::string_view pieces;
  std::string_view example;
  bool may_stand_among_rules = false;
};

constexpr auto kForms = std::to_array<Form>({
    {" token term ", "(t?([nc]i?s?)++)++", "<type> NAME 300 \"alias\"", true},
    {" nterm ", "(t?n++)++", "<type> name", true},
    {" type ", "(t?[ncs]++)++", "<type> name", true},
    {" left right nonassoc binary precedence ", "(t?([nc]i?|s)++)++", "'+' MINUS", true},
    {" start ", "[ncs]+", "name", true},
    {" destructor printer ", "b[ncst]+", "{ code } name <type>", true},
    {" code union ", "n?b", "{ code }", true},
    {" default-prec no-default-prec ", "", "", true},
    {" define ", "n[nsb]?", "variable value"},
    {" expect expect-rr ", "i", "1"},
    {" header defines ", "s?", "\"file\""},
    {" file-prefix name-prefix output ", "=?s", "\"text\""},
    {" language require skeleton ", "s", "\"text\""},
    {" initial-action ", "b", "{ code }"},
    {" param lex-param parse-param ", "b+", "{ int name }"},
    {" debug error-verbose fixed-output-files glr-parser locations no-lines nondeterministic-parser pure-parser "
     "token-table verbose yacc ",
     "", ""},
});

/// Those of any of bison's own skeletons, with their older names.
constexpr std::string_view kVariables =
    " abstract annotations api.filename.type api.header.include api.location.file api.location.include "
    "api.location.type api.namespace api.package api.parser.abstract api.parser.annotations api.parser.class "
    "api.parser.extends api.parser.final api.parser.implements api.parser.public api.parser.strictfp api.position.type "
    "api.prefix api.pure api.push-pull api.push_pull api.symbol.prefix api.token.constructor api.token.prefix "
    "api.token.raw api.tokens.prefix api.value.automove api.value.type api.value.union.name cex.timeout "
    "define_location_comparison extends filename_type final global_tokens_and_yystype implements init_throws "
    "lex_symbol lex_throws location_type locations lr.default-reduction lr.default-reductions "
    "lr.keep-unreachable-state lr.keep-unreachable-states lr.keep_unreachable_states lr.type namespace package "
    "parse.assert parse.error parse.lac parse.lac.es-capacity-initial parse.lac.memory-trace parse.trace "
    "parser_class_name position_type posix public strictfp stype throws tool.xsltproc variant ";

struct Setting {
  std::string_view name;
  std::string_view values;
};

/// Each is a variable, or a directive with a `%`. A value that is left out is the empty word.
constexpr auto kSettings = std::to_array<Setting>({
    {"lr.type", " lalr ielr canonical-lr lr(0) "},
    {"lr.default-reduction", " most consistent accepting "},
    {"api.push-pull", " pull push both "},
    {"api.pure", " true false full  "},
    {"parse.error", " simple verbose detailed custom "},
    {"parse.lac", " none full "},
    {"parse.trace", " true false  "},
    {"%language", " c c++ d java "},
    {"%code", " top requires provides imports init lexer epilogue pre-printer post-printer  "},
});

bool has_word(std::string_view words, std::string_view word) {
  return words.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

/// Without its quotes or braces.
std::string value_of(const Piece& piece, std::string_view text) {
  const std::string_view spelling = piece.span.in(text);
  return piece.kind == Kind::Name ? std::string(spelling) : with_single_blanks(spelling.substr(1, spelling.size() - 2));
}

/// Returns whether its pieces are as they should be.
bool check_form(const Declaration& declaration, RegexMatcher& matcher, std::vector<Diagnostic>& diagnostics) {
  static const std::vector<Regex> regexes = [] {
    std::vector<Regex> compiled;
    for (const Form& form : kForms) compiled.emplace_back(form.pieces);
    return compiled;
  }();
  const auto refuse = [&](std::string message, std::vector<Fix> fixes = {}) {
    diagnostics.push_back(refusal({kMainFile, declaration.whole}, std::move(message), std::move(fixes)));
    return false;
  };
  const std::string& name = declaration.directive;
  const auto form = std::ranges::find_if(kForms, [&](const Form& each) { return has_word(each.directives, name); });
  if (form == kForms.end()) return name == "ident" && refuse("Bison has no `%ident`. Remove it.");
  std::string letters;
  for (const Piece& piece : declaration.pieces) letters += static_cast<char>(piece.kind);
  if (!matcher.matches_whole(regexes[form - kForms.begin()], letters)) {
    return refuse(form->example.empty() ? fmt::format("Bison takes nothing after `%{}`.", name)
                                        : fmt::format("Bison cannot read this declaration. It has the form `%{} {}`.",
                                                      name, form->example));
  }
  if (!declaration.is_among_rules) return true;
  if (!form->may_stand_among_rules) return refuse(fmt::format("Bison takes `%{}` only before the first `%%`.", name));
  return declaration.has_semicolon || refuse("Bison needs a `;` after a declaration that stands among the rules.",
                                             {{"Add the `;`", {TextEdit::insert(declaration.whole.end, ";")}}});
}

void check_setting(std::string_view name, std::string value, Span where, std::vector<Diagnostic>& diagnostics) {
  const auto setting = std::ranges::find(kSettings, name, &Setting::name);
  if (name == "%language") std::ranges::transform(value, value.begin(), to_lower);
  if (setting == kSettings.end() || has_word(setting->values, value)) return;
  diagnostics.push_back(
      refusal({kMainFile, where}, fmt::format("Bison has no value {} for `{}`. It takes one of: {}.",
                                              quoted_excerpt(value), name, with_single_blanks(setting->values))));
}

bool is_used_literally(const Syntax& syntax, char character) {
  bool is_used = false;
  for (const Rule& rule : syntax.rules) {
    walk_rule(rule, [&](const Expression& item) {
      is_used = is_used || (item.kind == Expression::Kind::Literal && item.flags.empty() &&
                            item.text == std::string_view(&character, 1));
    });
  }
  return is_used;
}

bool has_minor_version(std::string_view version) {
  const size_t dot = version.find('.');
  return dot != std::string_view::npos && dot + 1 < version.size() && is_digit(version[dot + 1]);
}

bool is_past_bison_3_8(std::string_view version) {
  std::array<char32_t, 3> numbers{};
  for (char32_t& number : numbers) {
    number = take_digits(version, 10, 1, 6).value_or(0);
    if (version.starts_with('.')) version.remove_prefix(1);
  }
  return numbers > std::array<char32_t, 3>{3, 8, 2};
}

}  // namespace

void check_spelling(std::string_view text, Span spelling, std::vector<Diagnostic>& diagnostics) {
  const std::string_view word = spelling.in(text);
  const auto refuse = [&](std::string message, std::vector<Fix> fixes = {}) {
    diagnostics.push_back(refusal({kMainFile, spelling}, std::move(message), std::move(fixes)));
  };
  if (!word.starts_with('\'') && !word.starts_with('"')) {
    if (ascii_prefix(word) < word.size() && !word.starts_with("_("))
      refuse("Bison takes only ASCII letters in a name.");
    return;
  }
  size_t bytes = 0;
  for (std::string_view rest = word.substr(1, word.size() - 2); !rest.empty(); ++bytes) {
    const bool is_escape = rest.starts_with('\\');
    rest.remove_prefix(1);
    if (!is_escape) continue;
    const std::string_view escape = rest.substr(0, 1);
    if (escape == "?") {
      rest.remove_prefix(1);
      continue;
    }
    const std::optional<char32_t> value = escape == "e" ? std::nullopt : take_escape(rest);
    if (!value) return refuse(fmt::format("Bison has no escape `\\{}`.", printable(escape)));
    if (*value == 0 || *value > UINT8_MAX) return refuse("Bison takes escapes only for the numbers from 1 to 255.");
  }
  if (word.starts_with('\'') && bytes > 1) {
    refuse(
        "Bison takes just one ASCII character between single quotes. Declare a token with `%token NAME`, or use double "
        "quotes.");
  }
}

void check_tag(std::string_view text, Span tag, std::vector<Diagnostic>& diagnostics) {
  if (tag.in(text) != "<>" && tag.in(text) != "<*>") return;
  diagnostics.push_back(
      refusal({kMainFile, tag}, "Bison takes `<>` and `<*>` only after `%destructor` and `%printer`. Name a type."));
}

void check_declarations(const Syntax& syntax, std::vector<Diagnostic>& diagnostics) {
  const std::string_view text = syntax.files[kMainFile]->text();
  const Details& details = details_of(syntax);
  const Declaration* const skeleton = details.last("skeleton");
  // A skeleton with a folder in its name is the author's own, and may have any variable.
  const bool has_own_skeleton = skeleton != nullptr && skeleton->whole.in(text).find('/') != std::string_view::npos;
  std::map<std::string, std::string> values;
  RegexMatcher matcher;
  for (const Declaration& declaration : details.declarations) {
    if (!check_form(declaration, matcher, diagnostics) || declaration.pieces.empty()) continue;
    const auto refuse = [&](std::string message) {
      diagnostics.push_back(refusal({kMainFile, declaration.whole}, std::move(message)));
    };
    const std::vector<Piece>& pieces = declaration.pieces;
    const std::string& directive = declaration.directive;
    if (directive == "define") {
      const std::string name = value_of(pieces[0], text);
      const std::string value = pieces.size() > 1 ? value_of(pieces[1], text) : "";
      if (!has_own_skeleton && !has_word(kVariables, name))
        refuse(fmt::format("Bison has no variable {}.", quoted_excerpt(name)));
      if (values.try_emplace(name, value).first->second != value)
        refuse(fmt::format("Bison refuses a second value for {}.", quoted_excerpt(name)));
      check_setting(name, value, declaration.whole, diagnostics);
    } else if (directive == "language" || (directive == "code" && pieces.size() > 1 && !has_own_skeleton)) {
      check_setting('%' + directive, value_of(pieces[0], text), pieces[0].span, diagnostics);
    } else if (directive == "require" && !has_minor_version(value_of(pieces[0], text))) {
      refuse("Bison needs a version with two numbers or more, such as \"3.0\".");
    } else if (directive == "require" && is_past_bison_3_8(value_of(pieces[0], text))) {
      refuse("This asks for a later bison than 3.8.2, which is the latest that earley-ls knows.");
    } else if (directive == "skeleton" && &declaration != skeleton) {
      refuse("Bison takes only one `%skeleton`.");
    }
  }
}

DeclaredSymbols::DeclaredSymbols(const Syntax& syntax, std::vector<Diagnostic>& diagnostics)
    : syntax_(syntax), text_(syntax.files[kMainFile]->text()) {
  const std::vector<Declaration>& declarations = details_of(syntax).declarations;
  for (const Declaration& declaration : declarations) {
    const Piece* token = nullptr;
    for (const Piece& piece : declaration.pieces) {
      if (declaration.directive != "token") break;
      if (piece.kind == Kind::String && token != nullptr)
        aliases_.try_emplace(piece.span.in(text_), name_at(token->span));
      if (piece.kind == Kind::Name || piece.kind == Kind::Character) token = &piece;
    }
  }
  for (const Declaration& declaration : declarations) {
    has_types_ = has_types_ || declaration.directive == "union";
    if (has_word(" token term nterm type left right nonassoc binary precedence destructor printer ",
                 declaration.directive)) {
      read_symbols(declaration, diagnostics);
    }
  }
}

std::string DeclaredSymbols::name_at(Span spelling) const {
  const std::string_view word = spelling.in(text_);
  if (word.starts_with('\'')) return unescape(word);
  const auto alias = word.starts_with('"') ? aliases_.find(word) : aliases_.end();
  return alias == aliases_.end() ? std::string(word) : alias->second;
}

void DeclaredSymbols::read_symbols(const Declaration& declaration, std::vector<Diagnostic>& diagnostics) {
  const std::string& directive = declaration.directive;
  const bool gives_code = directive == "destructor" || directive == "printer";
  const bool gives_rank = has_word(" left right nonassoc binary precedence ", directive);
  const bool gives_token = directive == "token" || directive == "term";
  bool has_tag = false;
  const Piece* symbol = nullptr;
  for (const Piece& piece : declaration.pieces) {
    if (piece.kind == Kind::Number && symbol != nullptr) number(*symbol, piece, diagnostics);
    if (piece.kind == Kind::Tag && !gives_code) check_tag(text_, piece.span, diagnostics);
    has_tag = has_tag || piece.kind == Kind::Tag;
    if (piece.kind == Kind::Number || piece.kind == Kind::Code || (piece.kind == Kind::Tag && !gives_code)) continue;
    if (piece.kind != Kind::Tag) check_spelling(text_, piece.span, diagnostics);
    if (gives_token && piece.kind == Kind::String) continue;
    symbol = &piece;
    const std::string name = name_at(piece.span);
    const auto refuse_if = [&](bool is_wrong, std::string_view what, std::string_view advice) {
      if (!is_wrong) return;
      diagnostics.push_back(
          refusal({kMainFile, piece.span},
                  fmt::format("Bison refuses {} {}. {}", what, quoted_excerpt(piece.span.in(text_)), advice)));
    };
    if (gives_code) {
      refuse_if(!with_code_.insert(directive + name).second, "a second %" + directive + " for", "Keep one of them.");
      continue;
    }
    has_types_ = has_types_ || has_tag;
    refuse_if(has_tag && !typed_.insert(name).second, "a second <type> for", "Keep one of them.");
    refuse_if(gives_rank && !ranked_.insert(name).second, "a second precedence for",
              "Keep one. For another level in one alternative, use `%prec` with a new name.");
    if (gives_rank || gives_token) tokens_.insert(name);
    if (directive == "nterm") nonterminals_.insert(name);
    refuse_if(directive != "type" && nonterminals_.contains(name) && (name == "error" || tokens_.contains(name)),
              "both a token and a nonterminal called", "Rename one of them.");
  }
}

void DeclaredSymbols::number(const Piece& token, const Piece& code, std::vector<Diagnostic>& diagnostics) {
  std::string_view digits = code.span.in(text_);
  const int base = digits.starts_with("0x") || digits.starts_with("0X") ? 16 : 10;
  if (base == 16) digits.remove_prefix(2);
  const uint32_t value = take_digits(digits, base, 1, digits.size()).value_or(kUnbounded);
  const std::string name = name_at(token.span);
  const auto refuse = [&](std::string message) {
    diagnostics.push_back(refusal({kMainFile, code.span}, std::move(message)));
  };
  if (value >= INT32_MAX) return refuse("Bison refuses a token number this large.");
  if (token.kind == Kind::Character) code_of_token_.try_emplace(name, static_cast<unsigned char>(name[1]));
  if (code_of_token_.try_emplace(name, value).first->second != value) {
    return refuse(fmt::format("Bison refuses a second number for {}.", quoted_excerpt(token.span.in(text_))));
  }
  // A character's number is its own.
  const std::string character = fmt::format("'{}'", static_cast<char>(value));
  if (value > ' ' && value < INT8_MAX && is_used_literally(syntax_, static_cast<char>(value)))
    token_of_code_.try_emplace(value, character);
  if (const std::string& owner = token_of_code_.try_emplace(value, name).first->second; owner != name) {
    refuse(fmt::format("Bison refuses this number, since {} has it too.", quoted_excerpt(owner)));
  }
}

}  // namespace earley::yacc
