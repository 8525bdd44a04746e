#include "engine/lexer/character_lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

#include "engine/grammar/terminal_table.h"
#include "engine/lexer/alphabet.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/character_atoms.h"
#include "engine/lexer/utf8_lexer.h"
#include "engine/text/characters.h"
#include "engine/text/source_file.h"

namespace earley::inline lexer {

namespace {

constexpr char32_t kFirstAstral = 0x10000;
constexpr char32_t kFirstHighSurrogate = 0xD800;
constexpr char32_t kFirstLowSurrogate = 0xDC00;
constexpr char32_t kSurrogatesOfAKind = 0x400;
/// Random bytes or halves seldom join up to characters, so a sentence gets this many tries.
constexpr uint64_t kSpellingTries = 8;

class CharacterLexer final : public Lexer {
 public:
  CharacterLexer(const Syntax& syntax, const Grammar& grammar, CharacterReading reading)
      : reading_(reading), members_(grammar.terminal_count()) {
    std::vector<Diagnostic> none;
    AutomatonBuilder builder(syntax, grammar, {.contest = TokenAutomaton::Contest::Longest}, none);
    const std::vector<SymbolId> terminals = terminals_of_atoms(syntax);
    for (size_t atom = 0; atom < terminals.size(); ++atom) {
      const Expression& spelling = syntax.refinement->atoms[atom].spelling;
      const CharacterRanges& ranges = members_[terminals[atom]] = characters_of(spelling);
      if (!ranges.empty()) builder.add_expression({.terminal = terminals[atom], .where = spelling.where}, spelling);
      for (const CharacterRange range : ranges) stretches_.push_back({range, terminals[atom]});
    }
    std::ranges::sort(stretches_, {}, &Stretch::range);
    for (char32_t unit = 0; unit < small_.size(); ++unit) small_[unit] = find_terminal(unit);
    reading_.skips_final_line_end &= small_['\n'] == kNone;
    std::vector<RuleId> left_recursive;
    automaton_ = std::move(builder).build(left_recursive);
    automaton_.reads_bytes = reading.unit == CodeUnit::Byte;
    automaton_.traits = 2 * static_cast<uint32_t>(reading_.unit) + (reading_.skips_final_line_end ? 1 : 0);
  }

  Input read(std::string_view text, SymbolId start, const std::stop_token& stop, Inquiry* inquiry) const override {
    for (const std::string_view last : {"\n", "\r"}) {
      if (!reading_.skips_final_line_end || !text.ends_with(last)) break;
      text.remove_suffix(1);
    }
    const auto begin = static_cast<uint32_t>(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    const Utf8Lexer::Source source{text, begin, start, stop, inquiry};
    TokenStream stream = empty_stream_for(source);
    for (uint32_t offset = begin; offset < text.size() && !stream.error;) {
      if (must_give_up(stream, source)) {
        stream.error = token_limit_at(offset);
      } else if (is_ascii(text[offset])) {
        add_token(text[offset], {offset, offset + 1}, stream);
        ++offset;
      } else {
        offset = add_wide_character(text, offset, stream);
      }
    }
    return stream;
  }

  std::optional<std::string> spell_with(std::span<const SymbolId> terminals, std::span<const std::string> texts,
                                        SymbolId /*start*/, uint64_t seed) const override {
    std::mt19937_64 random(seed);
    for (uint64_t attempt = 0; attempt < kSpellingTries; ++attempt) {
      std::u32string units;
      for (size_t index = 0; index < terminals.size(); ++index) {
        const SymbolId terminal = terminals[index];
        if (terminal == kEndOfInput) continue;
        const bool is_given = index < texts.size() && !texts[index].empty();
        const std::u32string choices =
            is_given ? code_units_of(texts[index], CodeUnit::Character) : examples_of(terminal);
        if (choices.empty() || (is_given && (choices.size() > 1 || terminal_of(choices[0]) != terminal))) return {};
        units += choices[seed == 0 && attempt == 0 ? 0 : random() % choices.size()];
      }
      std::optional<std::string> text = text_of_units(units, reading_.unit);
      if (text && !text->starts_with(kByteOrderMark)) return text;
    }
    return std::nullopt;
  }

  const TokenAutomaton* automaton() const override { return &automaton_; }

 private:
  struct Stretch {
    CharacterRange range;
    SymbolId terminal;
  };

  SymbolId find_terminal(char32_t unit) const {
    const auto found =
        std::ranges::lower_bound(stretches_, unit, {}, [](const Stretch& each) { return each.range.last; });
    return found != stretches_.end() && found->range.first <= unit ? found->terminal : SymbolId(kNone);
  }

  SymbolId terminal_of(char32_t unit) const { return unit < small_.size() ? small_[unit] : find_terminal(unit); }

  void add_token(char32_t unit, Span span, TokenStream& stream) const {
    if (const SymbolId terminal = terminal_of(unit); terminal != kNone)
      return stream.tokens.push_back({terminal, span});
    stream.error = LexError{span};
  }

  /// Returns where it ends.
  uint32_t add_wide_character(std::string_view text, uint32_t offset, TokenStream& stream) const {
    constexpr size_t kLongestCharacter = 4;
    const std::string_view near = text.substr(offset, kLongestCharacter);
    const auto length = static_cast<uint32_t>(character_end(near.substr(0, valid_utf8_prefix(near)), 0));
    if (length == 0) {
      // A stray byte. A program that decodes the text gets U+FFFD for it.
      const auto byte = static_cast<unsigned char>(text[offset]);
      add_token(reading_.unit == CodeUnit::Byte ? byte : U'\uFFFD', {offset, offset + 1}, stream);
      if (stream.error) stream.error->message = fmt::format("Byte 0x{:02X} is not UTF-8.", byte);
      return offset + 1;
    }
    Span span{offset, offset + length};
    for (const char32_t unit : code_units_of(span.in(text), reading_.unit)) {
      if (span.empty() && terminal_of(unit) == kNone) {
        stream.error = LexError{{offset, span.end}};
      } else if (!stream.error) {
        add_token(unit, span, stream);
      }
      span.begin = span.end;
    }
    return span.end;
  }

  /// The plainest first.
  std::u32string examples_of(SymbolId terminal) const {
    const CharacterRanges& ranges = members_[terminal];
    std::u32string examples;
    for (const std::string_view group : kPlainCharacters) {
      // A line end would make a plain sentence hard to read.
      if (!examples.empty() && is_space(group[0]) && group != " ") break;
      for (const char plain : group) {
        if (contains(ranges, plain)) examples += plain;
      }
    }
    if (!examples.empty() || ranges.empty()) return examples;
    if (reading_.unit != CodeUnit::Byte) examples = unusual_members_of(ranges);
    std::erase_if(examples, [&](char32_t each) { return reading_.unit == CodeUnit::Utf16 && each >= kFirstAstral; });
    return examples.empty() ? std::u32string{ranges.front().first, ranges.back().last} : examples;
  }

  CharacterReading reading_;
  /// By terminal.
  std::vector<CharacterRanges> members_;
  /// Sorted.
  std::vector<Stretch> stretches_;
  /// By unit.
  std::array<SymbolId, 256> small_{};
  TokenAutomaton automaton_;
};

}  // namespace

std::u32string code_units_of(std::string_view text, CodeUnit unit) {
  std::u32string units;
  if (unit == CodeUnit::Byte) {
    for (const char byte : text) units += static_cast<unsigned char>(byte);
    return units;
  }
  while (!text.empty()) {
    const char32_t character = take_character(text);
    if (unit == CodeUnit::Utf16 && character >= kFirstAstral) {
      units.push_back(kFirstHighSurrogate + (character - kFirstAstral) / kSurrogatesOfAKind);
      units.push_back(kFirstLowSurrogate + (character - kFirstAstral) % kSurrogatesOfAKind);
    } else {
      units += character;
    }
  }
  return units;
}

std::optional<std::string> text_of_units(std::u32string_view units, CodeUnit unit) {
  std::string text;
  for (size_t index = 0; index < units.size(); ++index) {
    char32_t character = units[index];
    if (unit == CodeUnit::Utf16 && character - kFirstHighSurrogate < kSurrogatesOfAKind && index + 1 < units.size() &&
        units[index + 1] - kFirstLowSurrogate < kSurrogatesOfAKind) {
      character =
          kFirstAstral + (character - kFirstHighSurrogate) * kSurrogatesOfAKind + units[++index] - kFirstLowSurrogate;
    }
    if (!is_scalar_value(character)) return std::nullopt;
    text += unit == CodeUnit::Byte ? std::string(1, static_cast<char>(character)) : to_utf8(character);
  }
  return valid_utf8_prefix(text) == text.size() ? std::optional(text) : std::nullopt;
}

std::unique_ptr<Lexer> make_character_lexer(const Syntax& syntax, const Grammar& grammar, CharacterReading reading) {
  return std::make_unique<CharacterLexer>(syntax, grammar, reading);
}

}  // namespace earley::inline lexer
