#include "engine/workbench/terminal_pairing.h"

#include <fmt/format.h>

#include <functional>
#include <unordered_map>

#include "engine/lexer/token_automaton.h"

namespace earley::inline workbench {
namespace {

/// Terminals with equal keys are paired. An empty key pairs with none.
using PairingKey = std::function<std::string(const Language&, SymbolId)>;

std::string spelling_key(const Language& language, SymbolId terminal) {
  if (const auto text = fixed_text_of(language, terminal)) return "'" + *text;
  const Expression* const pattern = pattern_of(language, terminal);
  return pattern == nullptr ? "" : fmt::format("/{}/{}", pattern->flags, pattern->text);
}

std::string name_key(const Language& language, SymbolId terminal) {
  const Symbol& symbol = language.grammar().symbol(terminal);
  return symbol.rule != kNone ? symbol.name : fixed_text_of(language, terminal).value_or(symbol.name);
}

std::string name_and_spelling_key(const Language& language, SymbolId terminal) {
  return name_key(language, terminal) + '\n' + spelling_key(language, terminal);
}

/// By terminal.
std::vector<EntryId> entries_of(const Language& language) {
  std::vector<EntryId> entries(language.grammar().terminal_count(), kNone);
  const TokenAutomaton* const automaton = language.lexer().automaton();
  for (const EntryId id : automaton == nullptr ? IdRange<EntryId>() : automaton->entry_ids()) {
    if (automaton->entries[id].terminal != kNone) entries[automaton->entries[id].terminal] = id;
  }
  return entries;
}

void pair_by(const PairingKey& key_of, const Language& old_language, const Language& new_language,
             TerminalPairing& pairing) {
  std::unordered_map<std::string, SymbolId> unpaired;
  for (const SymbolId id : new_language.grammar().terminals()) {
    if (pairing.new_to_old[id] == kNone) unpaired.try_emplace(key_of(new_language, id), id);
  }
  unpaired.erase("");
  for (const SymbolId id : old_language.grammar().terminals()) {
    if (pairing.old_to_new[id] != kNone) continue;
    if (const auto partner = unpaired.extract(key_of(old_language, id))) {
      pairing.old_to_new[id] = partner.mapped();
      pairing.new_to_old[partner.mapped()] = id;
    }
  }
}

}  // namespace

TerminalPairing pair_terminals(const Language& old_language, const Language& new_language) {
  TerminalPairing pairing{std::vector<SymbolId>(old_language.grammar().terminal_count(), kNone),
                          std::vector<SymbolId>(new_language.grammar().terminal_count(), kNone)};
  pairing.old_to_new[kEndOfInput] = pairing.new_to_old[kEndOfInput] = kEndOfInput;
  pair_by(name_and_spelling_key, old_language, new_language, pairing);
  // In a text of names, `N` is still `N` once its alias is gone.
  const bool are_names = old_language.lexer_kind().reads_names && new_language.lexer_kind().reads_names;
  pair_by(are_names ? name_key : spelling_key, old_language, new_language, pairing);
  pair_by(are_names ? spelling_key : name_key, old_language, new_language, pairing);
  // What is left has another name in each, and is no single literal or pattern.
  const std::vector<EntryId> old_entries = entries_of(old_language);
  const std::vector<EntryId> new_entries = entries_of(new_language);
  const auto definition_key = [&](const Language& language, SymbolId terminal) {
    const EntryId entry = (&language == &old_language ? old_entries : new_entries)[terminal];
    return entry == kNone ? "" : language.lexer().automaton()->definition_key(entry, [](SymbolId) { return 0; });
  };
  pair_by(definition_key, old_language, new_language, pairing);
  return pairing;
}

}  // namespace earley::inline workbench
