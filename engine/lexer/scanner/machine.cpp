#include "engine/lexer/scanner/machine.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/base/hash_index.h"
#include "engine/lexer/automaton_builder.h"
#include "engine/lexer/token_checks.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline lexer {

namespace {

/// Of the tokens that nothing is known to return, an unknown result is tried as so many at most.
constexpr size_t kMostLikelyNames = 8;

std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

template <typename Value>
void add_once(std::vector<Value>& values, Value value) {
  if (std::ranges::count(values, value) == 0) values.push_back(value);
}

void note_outcomes(const ActionOutcomes& outcomes, KnownRule& rule) {
  using Result = ActionOutcome::Result;
  for (const auto* list : {&outcomes.all, &outcomes.after_errors}) {
    for (const ActionOutcome& outcome : *list) {
      if (outcome.result == Result::Token) add_once(rule.terminals, outcome.terminal);
      rule.may_return_any |= outcome.result == Result::SomeToken || outcome.may_return_any;
      rule.may_enter_any |= outcome.is_unfollowed;
      rule.may_reject |= outcome.result == Result::Reject;
      for (const ScannerMove& move : outcome.moves) {
        if (move.kind <= ScannerMove::Kind::Push) add_once(rule.conditions_entered, move.value);
      }
    }
  }
}

/// Going back to INITIAL only makes the scanner ready for another text.
bool steers(const ActionOutcome& outcome) {
  return outcome.is_unfollowed || std::ranges::any_of(outcome.moves, [](const ScannerMove& move) {
           return move.kind == ScannerMove::Kind::Push || (move.kind == ScannerMove::Kind::Begin && move.value != 0);
         });
}

uint32_t fixed_length_of(const Expression& shape) {
  const Width width = width_of(shape);
  return width.least == width.most && width.most < kNone ? static_cast<uint32_t>(width.most) : kNone;
}

}  // namespace

ScannerMachine::ScannerMachine(const ScannerDefinition& definition, const Syntax& syntax, const Grammar& grammar,
                               std::vector<Diagnostic>& diagnostics)
    : program_(definition, syntax, grammar),
      stand_ins_(lexer_tags_of(syntax, grammar, diagnostics), syntax, grammar, diagnostics),
      has_anchors_(std::ranges::any_of(definition.rules, &ScannerRule::starts_line)),
      end_rules_(definition.conditions.size(), kNone) {
  read_actions(syntax);
  TokenAutomaton automaton = build_automaton(syntax, grammar, diagnostics);
  survey_rules(automaton);
  add_ways_to_spell(automaton, grammar);
  tokens_ = std::make_unique<TokenMachine>(std::move(automaton));
  find_missing_tokens(syntax, grammar);
}

void ScannerMachine::read_actions(const Syntax& syntax) {
  using Kind = ScannerAction::Kind;
  const ScannerCode& code = program_.code();
  const std::string stand_in = token_tag_for("NAME");
  rules_.resize(definition().rules.size());
  std::vector<KnownAction*> all{&first_entry_, &entry_};
  for (size_t index = 0; index < rules_.size(); ++index) {
    const ScannerRule& rule = definition().rules[index];
    rules_[index].action = {rule.is_at_end ? Kind::End : Kind::Match, &code.actions[index]};
    rules_[index].code = {0, rule.where, "the action of " + quoted_excerpt(syntax.text_at(rule.where)), stand_in};
    all.push_back(&rules_[index]);
  }
  const auto first_of = [](const std::vector<Location>& places) {
    return places.empty() ? Location{} : places.front();
  };
  first_entry_ = {{Kind::Entry, &code.first_entry}, {0, first_of(definition().code), "`YY_USER_INIT`", stand_in}};
  entry_ = {{Kind::Entry, &code.entry},
            {0, first_of(definition().entry_code), "the code before the scanner's first rule", stand_in}};

  // Once a variable is kept, the statements that set it matter, and so do the variables that those ask for.
  for (uint64_t wanted = 0; wanted == 0 || program_.keep_variables(wanted >> Needs::kFirstVariable);) {
    wanted = Needs::kText;
    for (KnownAction* known : all)
      wanted |= (known->outcomes = outcomes_of(program_, known->action, {}, budget_)).needs;
  }
  uint64_t knowable = Needs::kFirstByte | Needs::kCondition | Needs::kText;
  for (size_t index = 0; index < program_.variables().size(); ++index) {
    if (program_.variables()[index].is_kept) knowable |= uint64_t{1} << (Needs::kFirstVariable + index);
  }
  for (KnownAction* known : all) known->outcomes.needs &= knowable;

  interference_ = code.interference;
  for (const std::string_view name : program_.outside_functions()) {
    const ScannerCode::Function& function = code.functions.find(name)->second;
    if ((function.body.traits & CodeTraits::kActs) == 0 || name.ends_with("error") || name.ends_with("wrap")) continue;
    OutsideCall call{
        {{Kind::Function, &function.body}, {0, function.where, "calls of " + quoted_excerpt(name), stand_in}},
        code.is_named_by_parser(name)};
    call.outcomes.all = outcomes_of(program_, call.action, {}, budget_).all;
    if (std::ranges::none_of(call.outcomes.all, steers)) continue;
    if (!interference_) interference_ = call.code;
    outside_calls_.push_back(std::move(call));
  }
  if (interference_) interference_->stand_in = stand_in;
  if (stand_ins_.tags().are_given()) interference_.reset();
}

TokenAutomaton ScannerMachine::build_automaton(const Syntax& syntax, const Grammar& grammar,
                                               std::vector<Diagnostic>& diagnostics) {
  using Contest = TokenAutomaton::Contest;
  const bool is_flex = !program_.is_javascript();
  const std::vector<ScannerRule>& written = definition().rules;
  AutomatonBuilder builder(
      syntax, grammar,
      {.contest = definition().takes_longest ? Contest::Longest : Contest::First, .reads_bytes = is_flex}, diagnostics);
  for (const ScannerRule& rule : written) {
    const TokenEntry entry{.where = rule.where, .takes_first_way = !is_flex};
    if (rule.is_at_end) {
      builder.add_expression(entry, {.kind = Expression::Kind::Choice});
    } else if (!is_flex) {
      builder.add_pattern(entry, rule.pattern, compile_pattern(rule.pattern, rule.where, diagnostics));
    } else if (rule.trailing) {
      builder.add_expression(entry, {.children = {rule.pattern.shape, *rule.trailing}});
    } else {
      builder.add_expression(entry, rule.pattern.shape);
    }
  }
  // The entries after the rules are in no start condition. They measure what comes before trailing context, and spell
  // the tokens that an action makes from its own text.
  for (size_t index = 0; index < written.size(); ++index) {
    const ScannerRule& rule = written[index];
    rules_[index].is_literal = rule.pattern.shape.kind == Expression::Kind::Literal;
    if (!rule.trailing) continue;
    rules_[index].head_length = fixed_length_of(rule.pattern.shape);
    rules_[index].tail_length = fixed_length_of(*rule.trailing);
    rules_[index].head = builder.add_expression({.where = rule.where}, rule.pattern.shape);
  }
  for (const SymbolId terminal : grammar.terminals()) {
    const Expression* literal = grammar.symbol(terminal).expression;
    if (literal != nullptr && literal->kind == Expression::Kind::Literal)
      builder.add_literal({terminal, literal->where}, literal->text);
  }
  std::vector<RuleId> left_recursive;
  TokenAutomaton automaton = std::move(builder).build(left_recursive);

  automaton.modes.clear();
  for (const std::string& name : definition().conditions)
    automaton.modes.insert(automaton.modes.end(), has_anchors_ ? 2 : 1, {name});
  automaton.modes.emplace_back();
  uint64_t hash = mix_hash(program_.code().fingerprint, stand_ins_.fingerprint());
  for (const EntryId id : automaton.entry_ids()) {
    const bool is_active = id < written.size() && !written[id].is_at_end && !written[id].conditions.empty();
    automaton.entries[id].mode = is_active ? mode_of(written[id].conditions.front(), written[id].starts_line)
                                           : static_cast<uint32_t>(automaton.modes.size() - 1);
    if (!is_active) automaton.modes.back().entries.push_back(id);
    if (id >= written.size()) continue;
    hash = mix_hash(hash, std::hash<std::string_view>()(syntax.text_at(written[id].where)));
    for (const uint32_t condition : written[id].conditions) {
      hash = mix_hash(hash, condition);
      if (!is_active && end_rules_[condition] == kNone) end_rules_[condition] = id;
      if (is_active && !written[id].starts_line) automaton.modes[mode_of(condition, false)].entries.push_back(id);
      if (is_active && has_anchors_) automaton.modes[mode_of(condition, true)].entries.push_back(id);
    }
  }
  automaton.traits = static_cast<uint32_t>(hash);
  return automaton;
}

void ScannerMachine::survey_rules(const TokenAutomaton& automaton) {
  TokenDfa dfa(automaton);
  for (EntryId id = 0; id < rules_.size(); ++id) {
    KnownRule& rule = rules_[id];
    const bool goes_by_bytes =
        (rule.outcomes.needs & Needs::kFirstByte) != 0 && rule.action.kind == ScannerAction::Kind::Match;
    for (unsigned byte = 0; goes_by_bytes && byte <= UINT8_MAX && !budget_.exhausted(); ++byte) {
      if (dfa.step(dfa.start_of_entry(id, budget_), byte, budget_) == TokenDfa::kDead) continue;
      note_outcomes(outcomes_of(program_, rule.action, {.first_byte = byte}, budget_), rule);
    }
    if (!goes_by_bytes || budget_.exhausted()) note_outcomes(rule.outcomes, rule);
  }
}

void ScannerMachine::add_ways_to_spell(TokenAutomaton& automaton, const Grammar& grammar) const {
  for (EntryId id = 0; id < rules_.size(); ++id) {
    const KnownRule& rule = rules_[id];
    TokenEntry& entry = automaton.entries[id];
    const uint32_t node = rule.head == kNone ? entry.node : automaton.entries[rule.head].node;
    // The speller knows only the modes that are in the middle of a line.
    const uint32_t mode = has_anchors_ ? entry.mode & ~1U : entry.mode;
    for (const SymbolId terminal : rule.terminals) {
      const bool is_spelled = grammar.symbol(terminal).expression != nullptr && rule.terminals.size() > 1;
      if (!is_spelled) automaton.retyped.push_back({terminal, node, mode});
    }
    if (rule.terminals.size() == 1 && !rule.may_return_any) entry.terminal = rule.terminals.front();
    if (!rule.terminals.empty() || rule.may_return_any || rule.action.kind == ScannerAction::Kind::End) continue;
    entry.is_ignored =
        rule.conditions_entered.empty() && rule.outcomes.all.front().result == ActionOutcome::Result::Nothing;
    for (const uint32_t condition : rule.conditions_entered) {
      if (condition != 0) automaton.openers.push_back({mode_of(condition, false), node});
    }
  }
}

void ScannerMachine::find_missing_tokens(const Syntax& syntax, const Grammar& grammar) {
  std::vector<bool> is_returned(grammar.terminal_count());
  KnownRule of_entries;
  note_outcomes(first_entry_.outcomes, of_entries);
  note_outcomes(entry_.outcomes, of_entries);
  for (const SymbolId terminal : of_entries.terminals) is_returned[terminal] = true;
  for (const KnownRule& rule : rules_) {
    for (const SymbolId terminal : rule.terminals) is_returned[terminal] = true;
  }
  never_returned_ = tokens_left_to_code(
      syntax, grammar, [&](SymbolId terminal) { return is_returned[terminal] || stand_ins_.tags().make(terminal); });

  for (const auto& [text, name] : program_.code().keywords) keywords_.emplace(text, program_.terminal_spelled(name));
  std::erase_if(keywords_, [](const auto& keyword) { return keyword.second == kNone; });
  std::vector<SymbolId> others;
  for (const SymbolId terminal : never_returned_) {
    const Symbol& symbol = grammar.symbol(terminal);
    const Expression* spelling = symbol.rule == kNone ? symbol.expression : sole_item(syntax.rules[symbol.rule]);
    const std::string name = in_lower_case(symbol.name);
    if (spelling != nullptr) keywords_.emplace(in_lower_case(spelling->text), terminal);
    const auto is_in_name = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    const bool is_for_names = name == "id" || name.ends_with("_id") ||
                              std::ranges::any_of(std::array{"ident", "name", "symbol", "var", "word"}, is_in_name);
    (is_for_names ? likely_names_ : others).push_back(terminal);
    keywords_.emplace(name, terminal);
  }
  // As in T_SELECT, SELECT_SYM and kSELECT.
  for (const SymbolId terminal : never_returned_) {
    const std::string& name = grammar.symbol(terminal).name;
    keywords_.emplace(in_lower_case(name.substr(name.find('_') + 1)), terminal);
    keywords_.emplace(in_lower_case(name.substr(0, name.rfind('_'))), terminal);
    if (name.size() > 2 && is_lower(name[0]) && is_upper(name[1]))
      keywords_.emplace(in_lower_case(name.substr(1)), terminal);
  }
  if (likely_names_.empty() && others.size() <= kMostLikelyNames) likely_names_ = std::move(others);
  likely_names_.resize(std::min(likely_names_.size(), kMostLikelyNames));
}

const CodeInPlay* ScannerMachine::unknown_result() const {
  for (const KnownAction* known : {&first_entry_, &entry_}) {
    if (std::ranges::count(known->outcomes.all, ActionOutcome::Result::SomeToken, &ActionOutcome::result) > 0)
      return &known->code;
  }
  const auto found = std::ranges::find_if(rules_, &KnownRule::may_return_any);
  return found == rules_.end() ? nullptr : &found->code;
}

SymbolId ScannerMachine::keyword_for(std::string_view match) const {
  const auto found = keywords_.find(in_lower_case(match));
  return found == keywords_.end() ? SymbolId(kNone) : found->second;
}

}  // namespace earley::inline lexer
