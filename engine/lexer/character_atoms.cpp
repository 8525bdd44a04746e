#include "engine/lexer/character_atoms.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "engine/lexer/alphabet.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline lexer {

namespace {

bool is_one_character(const CharacterRanges& ranges) {
  return ranges.size() == 1 && ranges[0].first == ranges[0].last && is_scalar_value(ranges[0].first);
}

std::string class_member(char32_t character) {
  if (character < ' ' || character > '~') {
    return fmt::format(fmt::runtime(character > 0xFF ? "\\x{{{:X}}}" : "\\x{:02X}"), static_cast<uint32_t>(character));
  }
  const auto sign = static_cast<char>(character);
  return std::string(std::string_view("\\[]^-").find(sign) == std::string_view::npos ? "" : "\\") + sign;
}

/// Lower for a set with a plainer member. Searches prefer the earlier terminals, so witnesses then read well.
size_t oddness_of_atom(const CharacterRanges& ranges) {
  size_t oddness = 0;
  for (const std::string_view group : kPlainCharacters) {
    for (const char plain : group) {
      if (contains(ranges, plain)) return oddness;
      ++oddness;
    }
  }
  return oddness + ranges.front().first;
}

}  // namespace

void CharacterRefiner::add(const Expression& written, const std::vector<CharacterRanges>& sets,
                           Refinement::Doubt doubt) {
  const auto [meaning, is_new] = refinement_.meanings.try_emplace(Refinement::key_of(written));
  if (!is_new) return;
  for (const CharacterRanges& ranges : sets) {
    // Sets with nothing in them are unknown texts, each with a name of its own.
    const auto [known, is_first] = choices_.try_emplace({ranges, doubt}, sets_.size());
    meaning->second.push_back(ranges.empty() ? static_cast<uint32_t>(sets_.size()) : known->second);
    if (!is_first && !ranges.empty()) continue;
    sets_.push_back({ranges, written.where});
    refinement_.choices.push_back({.doubt = doubt});
  }
}

void CharacterRefiner::finish(Syntax& syntax) && {
  // Stretch i has the characters from edge i to just before the next.
  std::vector<char32_t> edges;
  for (const Set& set : sets_) {
    for (const CharacterRange range : set.ranges) edges.insert(edges.end(), {range.first, range.last + 1});
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const auto stretches_of = [&](CharacterRange range) {
    const auto at = [&](char32_t edge) {
      return static_cast<uint32_t>(std::ranges::lower_bound(edges, edge) - edges.begin());
    };
    return IdRange<>{at(range.first), at(range.last + 1)};
  };

  // Each set moves its stretches to new kinds, so that two have one kind only if they are in the same sets.
  std::vector<uint32_t> kinds(edges.size(), kNone);
  uint32_t kind_count = 0;
  size_t work = 0;
  for (size_t index = 0; index < sets_.size(); ++index) {
    const bool was_within_limit = work <= kMaxCharacterStretches;
    for (const CharacterRange range : sets_[index].ranges) work += stretches_of(range).size();
    if (work > kMaxCharacterStretches) {
      sets_[index].ranges.clear();
      refinement_.choices[index].doubt = Refinement::Doubt::OverLimit;
      if (was_within_limit) {
        syntax.diagnostics.push_back({sets_[index].where, Severity::Warning, "limit",
                                      fmt::format("The character classes overlap in more than the limit of {} places.",
                                                  kMaxCharacterStretches)});
      }
    }
    std::unordered_map<uint32_t, uint32_t> moved;
    for (const CharacterRange range : sets_[index].ranges) {
      for (const uint32_t stretch : stretches_of(range)) {
        const auto [entry, is_new] = moved.try_emplace(kinds[stretch], kind_count);
        kind_count += is_new ? 1 : 0;
        kinds[stretch] = entry->second;
      }
    }
  }

  std::vector<uint32_t> atom_of_kind(kind_count, kNone);
  add_atoms(edges, kinds, atom_of_kind);
  // Backwards, so that an atom ends up with the first place that has it.
  for (size_t index = sets_.size(); index-- > 0;) {
    const Set& set = sets_[index];
    std::vector<uint32_t>& atoms = refinement_.choices[index].atoms;
    for (const CharacterRange range : set.ranges) {
      for (const uint32_t stretch : stretches_of(range)) atoms.push_back(atom_of_kind[kinds[stretch]]);
    }
    if (atoms.empty()) {
      atoms.push_back(static_cast<uint32_t>(refinement_.atoms.size()));
      refinement_.atoms.push_back({std::string(syntax.text_at(set.where)), {.kind = Expression::Kind::Predicate}});
    }
    std::ranges::sort(atoms);
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
    for (const uint32_t atom : atoms) refinement_.atoms[atom].spelling.where = set.where;
  }
  syntax.refinement = std::make_shared<const Refinement>(std::move(refinement_));
}

/// One for each kind of stretch. `atoms` is by kind.
void CharacterRefiner::add_atoms(const std::vector<char32_t>& edges, const std::vector<uint32_t>& kinds,
                                 std::vector<uint32_t>& atoms) {
  std::map<uint32_t, CharacterRanges> members;
  for (size_t stretch = 0; stretch < kinds.size(); ++stretch) {
    if (kinds[stretch] != kNone) members[kinds[stretch]].push_back({edges[stretch], edges[stretch + 1] - 1});
  }
  std::vector<std::pair<size_t, uint32_t>> order;
  order.reserve(members.size());
  for (const auto& [kind, ranges] : members) order.emplace_back(oddness_of_atom(ranges), kind);
  std::ranges::sort(order);
  for (const auto& [oddness, kind] : order) {
    const CharacterRanges ranges = merged(std::move(members[kind]));
    atoms[kind] = static_cast<uint32_t>(refinement_.atoms.size());
    refinement_.atoms.push_back({describe_characters(ranges),
                                 is_one_character(ranges)
                                     ? Expression{.kind = Expression::Kind::Literal, .text = to_utf8(ranges[0].first)}
                                     : Expression{.kind = Expression::Kind::CharacterSet, .text = class_of(ranges)}});
  }
}

CharacterRanges characters_of(const Expression& atom) {
  std::string_view text = atom.text;
  if (atom.kind == Expression::Kind::CharacterSet) return ranges_listed_in(text).value_or(CharacterRanges());
  if (atom.kind != Expression::Kind::Literal) return {};
  const char32_t character = take_character(text);
  return {{character, character}};
}

std::string class_of(const CharacterRanges& ranges) {
  const CharacterRanges others = complement_of(ranges);
  const bool is_negated = !others.empty() && others.size() < ranges.size();
  std::string text = is_negated ? "[^" : "[";
  for (const CharacterRange range : is_negated ? others : ranges) {
    text += class_member(range.first);
    if (range.last > range.first + 1) text += '-';
    if (range.last > range.first) text += class_member(range.last);
  }
  // PCRE2 takes `[:a:]` for a POSIX class that lacks its outer brackets.
  if (text[1] == text.back() && std::string_view(":.=").find(text[1]) != std::string_view::npos) text.insert(1, "\\");
  return text + "]";
}

std::string describe_characters(const CharacterRanges& ranges) {
  if (!is_one_character(ranges)) return class_of(ranges);
  const char32_t character = ranges[0].first;
  return fmt::format("\"{}{}\"", character == '"' || character == '\\' ? "\\" : "", printable(to_utf8(character)));
}

}  // namespace earley::inline lexer
