#include "engine/lexer/tag_lexer.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "engine/lexer/cutter.h"
#include "engine/lexer/speller.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

class TagCutter final : public Cutter {
 public:
  TagCutter(const Utf8Lexer::Source& source, const StandIns& stand_ins)
      : Cutter(source, stand_ins, stand_ins.tags().indentation) {}

  Step cut(Token& token) override {
    if (offset_ >= text_.size()) return Step::End;
    const std::optional<Step> step = cut_by_tags(token, offset_, false);
    return step ? *step : fail({word_at(text_, offset_)});
  }
};

/// An alias such as "number" or "end of line" is there for error messages.
bool only_describes(std::string_view alias) {
  constexpr auto kKindsOfToken = std::to_array<std::string_view>(
      {"character", "constant", "float", "id", "ident", "identifier", "integer", "literal", "name", "newline", "num",
       "number", "string", "symbol", "variable", "word"});
  return alias.find(' ') != std::string_view::npos || std::ranges::any_of(kKindsOfToken, [&](std::string_view kind) {
           return std::ranges::equal(kind, alias, {}, {}, to_lower);
         });
}

/// The text or regex that the grammar itself gives a terminal.
const Expression* own_pattern(const Symbol& terminal, const Syntax& syntax) {
  const Expression* spelling = terminal.rule == kNone ? terminal.expression : sole_item(syntax.rules[terminal.rule]);
  if (spelling == nullptr || spelling->text.empty()) return nullptr;
  if (spelling->kind == Expression::Kind::Regex) return spelling;
  const bool is_phrase = terminal.rule != kNone && only_describes(spelling->text);
  return spelling->kind == Expression::Kind::Literal && !is_phrase ? spelling : nullptr;
}

LexerTags with_own_patterns(LexerTags tags, const Syntax& syntax, const Grammar& grammar) {
  std::vector<LexerTags::Pattern> own;
  for (const SymbolId terminal : grammar.terminals()) {
    const Expression* pattern = own_pattern(grammar.symbol(terminal), syntax);
    if (pattern != nullptr && !tags.make(terminal)) own.push_back({terminal, *pattern});
  }
  const SymbolId newline = tags.indentation.newline;
  if (newline != kNone && std::ranges::count(tags.patterns, newline, &LexerTags::Pattern::terminal) == 0) {
    own.push_back({newline, {.kind = Expression::Kind::Regex, .text = R"(\r?\n)"}});
  }
  std::ranges::move(own, std::back_inserter(tags.patterns));
  return tags;
}

class TagLexer final : public Utf8Lexer {
 public:
  TagLexer(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics)
      : stand_ins_(with_own_patterns(lexer_tags_of(syntax, grammar, diagnostics), syntax, grammar), syntax, grammar,
                   diagnostics),
        speller_(stand_ins_.automaton(), stand_ins_.tags().indentation),
        unmade_(tokens_left_to_code(syntax, grammar,
                                    [&](SymbolId terminal) { return stand_ins_.tags().make(terminal); })) {}

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId start, uint64_t seed) const override {
    return speller_.spell(*this, terminals, texts, start, seed);
  }

  std::span<const SymbolId> unmade_tokens() const override { return unmade_; }
  const TokenAutomaton* automaton() const override { return &stand_ins_.automaton(); }

 private:
  Input cut(const Source& source) const override { return Cutter::first_cut<TagCutter>(source, stand_ins_); }
  bool takes_stray_bytes() const override { return true; }

  StandIns stand_ins_;
  Speller speller_;
  std::vector<SymbolId> unmade_;
};

}  // namespace

bool has_lexer_tags(const Syntax& syntax, const Grammar& grammar, std::vector<Diagnostic>& diagnostics) {
  std::vector<Diagnostic> notes;
  const bool are_given = lexer_tags_of(syntax, grammar, notes).are_given();
  if (!are_given) std::ranges::move(notes, std::back_inserter(diagnostics));
  return are_given;
}

std::unique_ptr<Lexer> make_tag_lexer(const Syntax& syntax, const Grammar& grammar,
                                      std::vector<Diagnostic>& diagnostics) {
  return std::make_unique<TagLexer>(syntax, grammar, diagnostics);
}

}  // namespace earley::inline lexer
