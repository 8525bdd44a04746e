#include "engine/lexer/alphabet.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_set>

#include "engine/base/sequence_set.h"
#include "engine/text/characters.h"

namespace earley::inline lexer {

namespace {

/// Letters and signs that fonts have. The last two are cases of `s` and `k`.
constexpr std::u32string_view kReadableCharacters = U"éàüÉλЖאع中あ가٣²€→«\u0301\u00A0\u2028\u200D😀\u017F\u212A";

std::u32string characters_beyond_ascii_in(std::string_view pattern) {
  std::u32string named;
  while (!pattern.empty()) {
    const bool is_code = pattern.starts_with("\\x");
    const bool has_braces = pattern.starts_with("\\x{");
    pattern.remove_prefix(has_braces ? 3 : is_code ? 2 : pattern.starts_with("\\\\") ? 1 : 0);
    const char32_t character =
        is_code ? take_digits(pattern, 16, 1, has_braces ? 6 : 2).value_or(0) : take_character(pattern);
    if (character >= 0x80) named += character;
  }
  return named;
}

bool has_property(std::string_view pattern) {
  for (size_t at = 0; at + 1 < pattern.size(); ++at) {
    if (at > 0 && pattern.substr(at, 2) == "[:") return true;
    if (pattern[at] == '\\' && std::string_view("pdsw").find(to_lower(pattern[++at])) != std::string_view::npos)
      return true;
  }
  return false;
}

/// All the characters beyond ASCII that a property can tell from the one before. The planes in between are unassigned
/// or private, but for the last two code points of each.
const std::string& assigned_characters() {
  static const std::string kText = [] {
    std::string text;
    for (char32_t character = 0x80; character <= 0x10FFFF; ++character) {
      const bool is_uniform = (character > 0x33500 && character < 0xE0000) || character > 0xE1000;
      if (is_uniform && (character & 0xFFFF) != 0) character = std::max<char32_t>(character, (character | 0xFFFF) - 1);
      if (is_scalar_value(character)) text += to_utf8(character);
    }
    return text;
  }();
  return kText;
}

/// Where membership changes, by trying every character. That takes milliseconds, so the answers are kept.
std::u32string scanned_edges_of(const std::string& pattern) {
  constexpr size_t kMostKept = 256;
  static std::mutex mutex;
  static std::map<std::string, std::u32string> kept;
  const std::lock_guard lock(mutex);
  if (kept.size() > kMostKept) kept.clear();
  const auto [entry, is_new] = kept.try_emplace(pattern);
  if (!is_new) return entry->second;
  const std::string_view text = assigned_characters();
  const Regex stretch("(?:" + pattern + ")++|(?:(?!" + pattern + ")(?s:.))++");
  RegexMatcher matcher;
  for (uint32_t offset = 0; offset < text.size(); offset = matcher.match(stretch, text, offset)) {
    std::string_view rest = text.substr(offset);
    entry->second += take_character(rest);
  }
  return entry->second;
}

/// At least the first character of each stretch beyond ASCII in which the class gives one answer.
std::u32string edges_of(const std::string& pattern) {
  std::u32string edges;
  for (const char32_t named : characters_beyond_ascii_in(pattern)) edges += {named, named + 1};
  const bool folds = !edges.empty() && pattern.find("(?i)") != std::string::npos;
  return folds || has_property(pattern) ? edges + scanned_edges_of(pattern) : edges;
}

/// With the readable characters before the edges, and the controls after them.
std::u32string unusual_characters(std::u32string edges) {
  for (const char32_t readable : kReadableCharacters) edges += readable + 1;
  edges += {0x80, 0xE000};
  std::erase_if(edges, [](char32_t edge) { return !is_scalar_value(edge); });
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  edges.insert(0, kReadableCharacters);
  for (char32_t control = 0; control < ' '; ++control) edges += control;
  return edges += U'\x7F';
}

}  // namespace

bool names_more_than_ascii(std::string_view pattern) {
  return has_property(pattern) || !characters_beyond_ascii_in(pattern).empty();
}

std::u32string unusual_characters_for(const TokenAutomaton& automaton, CharacterTest test) {
  std::u32string edges;
  std::unordered_set<CharacterTest> seen;
  for (std::vector<CharacterTest> pending{test}; !pending.empty();) {
    test = pending.back();
    pending.pop_back();
    if (test < kFirstSetTest) edges += {test & ~kEitherCase, (test & ~kEitherCase) + 1};
    if (test < kFirstSetTest || !seen.insert(test).second) continue;
    const CharacterSet& set = automaton.sets[test - kFirstSetTest];
    edges += edges_of(set.pattern);
    pending.insert(pending.end(), set.members.begin(), set.members.end());
  }
  return unusual_characters(std::move(edges));
}

std::u32string alphabet_of(std::span<const TokenAutomaton* const> automata) {
  // A character that some token spells out is a kind of its own. Classes tell the others apart.
  std::unordered_set<char32_t> spelled;
  std::vector<CharacterSet> classes;
  const auto note = [&](CharacterTest test) {
    if (test >= kFirstSetTest) return;
    spelled.insert(test & ~kEitherCase);
    if ((test & kEitherCase) != 0) spelled.insert(test ^ kEitherCase ^ ('a' - 'A'));
  };
  std::u32string edges;
  for (const TokenAutomaton* automaton : automata) {
    for (const TokenNode& node : automaton->nodes) {
      if (node.kind == TokenNode::Kind::Read) note(node.value);
    }
    for (const CharacterSet& set : automaton->sets) {
      std::ranges::for_each(set.members, note);
      if (set.kind == CharacterSet::Kind::Class) edges += edges_of(classes.emplace_back(set).pattern);
    }
  }
  for (const char32_t character : spelled) {
    if (character >= 0x80) edges += {character, character + 1};
  }
  std::u32string candidates;
  for (const std::string_view group : kPlainCharacters) candidates.append(group.begin(), group.end());
  candidates += unusual_characters(std::move(edges));

  CharacterTester tester(classes);
  SequenceSet kinds;
  std::u32string alphabet;
  std::vector<uint32_t> kind;
  for (const char32_t character : candidates) {
    kind.assign(1, spelled.contains(character) ? character : kNone);
    for (uint32_t set = 0; set < classes.size() && kind[0] == kNone; ++set) {
      if (tester.passes(kFirstSetTest + set, character)) kind.push_back(set);
    }
    if (kinds.add(kind).is_new) alphabet += character;
  }
  return alphabet;
}

}  // namespace earley::inline lexer
