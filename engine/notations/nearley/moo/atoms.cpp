#include "engine/notations/nearley/moo/atoms.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/lexer/token_patterns.h"
#include "engine/notations/nearley/source.h"
#include "engine/text/display.h"

namespace earley::nearley {

namespace {

/// Anchors and `\b` see one character on each side. These are all the kinds that they tell apart.
constexpr auto kNeighbours = std::to_array<std::string_view>({"", " ", "\n", "a", "0", "_"});

class MooAtomMaker {
 public:
  MooAtomMaker(Syntax& syntax, Refinement& refinement, std::vector<Rule>& tokens, Details& details)
      : syntax_(syntax), table_(*details.table), refinement_(refinement), tokens_(tokens), atoms_(details.atoms) {}

  AtomSets make(std::span<const Expression> literals, const std::set<std::string_view>& used_types) && {
    note_texts();
    for (uint32_t type = 0; type < table_.types.size(); ++type) add_type(type);
    for (const Expression& literal : literals) {
      if (!sets_.of_text.contains(literal.text)) add_literal(literal, used_types);
    }
    for (uint32_t type = 0; type < table_.types.size(); ++type) finish_type(type);
    return std::move(sets_);
  }

 private:
  /// What the tokens of a type can be.
  struct Texts {
    std::set<std::string_view> fixed;
    bool has_others = false;
    std::vector<Alternative> spellings;
  };

  void note_texts() {
    texts_.resize(table_.types.size());
    const auto add = [&](uint32_t type, std::string_view text, const std::string& python, Location where) {
      if (!text.empty()) texts_[type].fixed.insert(text);
      texts_[type].has_others |= text.empty();
      const auto kind = text.empty() ? Expression::Kind::Regex : Expression::Kind::Literal;
      texts_[type].spellings.push_back(
          {where, {{.kind = kind, .where = where, .text = text.empty() ? python : std::string(text)}}});
    };
    for (const MooMatch& match : table_.matches)
      add(table_.rules[match.rule].type_of(match.text), match.text, match.python, match.where);
    for (const MooRule& rule : table_.rules) {
      texts_[rule.type].has_others |= rule.catches != MooRule::Catches::Nothing;
      for (const auto& [word, keyword] : rule.keywords) {
        add(keyword.type, rule.folding.empty() ? std::string_view(word) : "",
            "(?i:" + TokenPattern{.value = word}.as_regex() + ")", keyword.where);
      }
    }
  }

  uint32_t add_atom(Refinement::Atom atom) {
    refinement_.atoms.push_back(std::move(atom));
    return static_cast<uint32_t>(refinement_.atoms.size() - 1);
  }

  void add_type(uint32_t number) {
    const MooType& type = table_.types[number];
    Refinement::Atom atom{"%" + type.name, {.kind = Expression::Kind::Predicate, .where = type.definitions.front()}};
    if (is_word(type.name)) {
      atom.token = static_cast<uint32_t>(syntax_.rules.size() + tokens_.size());
      Rule& token = tokens_.emplace_back(Rule{atom.name, Rule::Kind::Token, {}, std::move(texts_[number].spellings)});
      for (const Location name : type.definitions)
        token.definitions.push_back({name, name.span, {name.span.end, name.span.end}});
      if (type.skipped && syntax_.text_at(*type.skipped) == type.name)
        syntax_.mentions.push_back({*type.skipped, token.name});
    }
    atoms_.types.push_back({.rest = add_atom(std::move(atom))});
  }

  /// By type that a token with just this text may have: whether a text was found that shows it.
  std::map<uint32_t, bool> types_of(const std::string& text) {
    std::map<uint32_t, bool> types;
    for (uint32_t state = 0; state < table_.states.size(); ++state) {
      const std::span<const EntryId> rivals = table_.states[state].buckets.starting_with(text[0]);
      const auto may_match = [&](EntryId id) {
        return table_.matches[id].unguarded && matcher_.match(*table_.matches[id].unguarded, text) != kNone;
      };
      const size_t contexts = std::ranges::any_of(rivals, may_match) ? kNeighbours.size() : 1;
      for (const std::string_view before : std::span(kNeighbours).first(std::min<size_t>(contexts, 4))) {
        for (const std::string_view after : std::span(kNeighbours).first(contexts)) {
          const MooTable::Cut cut =
              table_.cut(state, fmt::format("{}{}{}", before, text, after), before.size(), matcher_);
          if (cut.rule != kNone && cut.end == before.size() + text.size() && !table_.rules[cut.rule].throws)
            types[table_.rules[cut.rule].type_of(text)] |= before.empty();
        }
      }
      // A look-around can go either way, so then any pattern that matches may win.
      if (std::ranges::none_of(rivals, [&](EntryId id) { return table_.matches[id].looks_around && may_match(id); }))
        continue;
      for (const EntryId id : rivals) {
        const MooMatch& match = table_.matches[id];
        if (match.text.empty() ? matcher_.matches_whole(match.unguarded ? *match.unguarded : *match.regex, text)
                               : match.text == text)
          types.try_emplace(table_.rules[match.rule].type_of(text), false);
      }
    }
    return types;
  }

  void add_literal(const Expression& literal, const std::set<std::string_view>& used_types) {
    std::vector<uint32_t>& atoms = sets_.of_text[literal.text];
    const std::map<uint32_t, bool> types = types_of(literal.text);
    for (const auto& [type, is_shown] : types) {
      if (table_.types[type].skipped) continue;
      MooAtoms::OfType& of_type = atoms_.types[type];
      const bool is_all_of_type =
          !texts_[type].has_others && texts_[type].fixed.size() == 1 && used_types.contains(table_.types[type].name);
      const std::string name = name_of_text(literal.text) + (atoms.empty() ? "" : "%" + table_.types[type].name);
      atoms.push_back(of_type.by_text[literal.text] = is_all_of_type ? of_type.rest : add_atom({name, literal}));
      if (!is_shown && !is_all_of_type) atoms_.doubtful.push_back({atoms.back()});
    }
    if (!atoms.empty()) return;
    atoms.push_back(add_atom({name_of_text(literal.text), literal}));
    atoms_.doubtful.push_back(
        {atoms.back(), Diagnostic{literal.where, Severity::Warning, "dead-token", why_never(literal.text, types)}});
  }

  std::string why_never(const std::string& text, const std::map<uint32_t, bool>& types) {
    const std::string name = excerpt(name_of_text(text));
    if (!types.empty()) return fmt::format("{} never reaches the parser: the lexer skips it.", name);
    const MooTable::Cut cut = table_.cut(table_.start, text, 0, matcher_);
    if (cut.match == kNone)
      return fmt::format(
          "{} can never match: it stands for one token with this text, and the lexer has none. Add a rule for it.",
          name);
    return fmt::format("{} can never match: it stands for one token with this text, but the lexer ends a {} after {}.",
                       name, quoted_excerpt("%" + table_.types[table_.rules[cut.rule].type].name),
                       quoted_excerpt(text.substr(0, cut.end)));
  }

  void finish_type(uint32_t type) {
    const MooAtoms::OfType& own = atoms_.types[type];
    const bool has_other_texts =
        texts_[type].has_others ||
        std::ranges::any_of(texts_[type].fixed, [&](std::string_view text) { return !sets_.of_text.contains(text); });
    std::vector<uint32_t>& atoms = sets_.of_type[table_.types[type].name];
    if (has_other_texts || own.by_text.empty()) atoms.push_back(own.rest);
    for (const auto& [text, atom] : own.by_text) atoms.push_back(atom);
    if (has_other_texts && !table_.types[type].skipped) sets_.with_other_texts.push_back(own.rest);
  }

  Syntax& syntax_;
  const MooTable& table_;
  Refinement& refinement_;
  std::vector<Rule>& tokens_;
  MooAtoms& atoms_;
  /// By type.
  std::vector<Texts> texts_;
  AtomSets sets_;
  RegexMatcher matcher_;
};

}  // namespace

std::string name_of_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) (escaped += c == '"' || c == '\\' ? "\\" : "") += c;
  return fmt::format("\"{}\"", printable(escaped));
}

AtomSets add_moo_atoms(Syntax& syntax, std::span<const Expression> literals,
                       const std::set<std::string_view>& used_types, Refinement& refinement, std::vector<Rule>& tokens,
                       Details& details) {
  return MooAtomMaker(syntax, refinement, tokens, details).make(literals, used_types);
}

}  // namespace earley::nearley
