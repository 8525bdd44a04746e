#include "engine/notations/antlr/parser/network.h"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "engine/base/name_table.h"
#include "engine/notations/antlr/outline.h"
#include "engine/syntax/walk.h"
#include "engine/text/characters.h"
#include "engine/text/limits.h"

namespace earley::antlr {

namespace {

constexpr Letter kLastUnitLetter = 0x10000;

/// One alternative of a rule or a group.
struct Branch {
  std::span<const Expression> items;
  Location where;
};

std::vector<Branch> branches_of(const Expression& group) {
  if (group.kind == Expression::Kind::Sequence) return {{group.children, group.where}};
  if (group.kind != Expression::Kind::Choice) return {{{&group, 1}, group.where}};
  std::vector<Branch> branches;
  for (const Expression& way : group.children) branches.push_back({way.children, way.where});
  return branches;
}

std::vector<Branch> branches_of(const Rule& rule) {
  std::vector<Branch> branches;
  for (const Alternative& alternative : rule.alternatives) branches.push_back({alternative.items, alternative.where});
  return branches;
}

const Option* option_in(const OptionList* list, std::string_view name) {
  if (list == nullptr) return nullptr;
  const auto found = std::ranges::find(list->options, name, &Option::name);
  return found == list->options.end() ? nullptr : &*found;
}

/// Builds from right to left: each `add` takes the place that follows, and returns the place that starts.
class PlaceBuilder {
 public:
  PlaceBuilder(const LoadedGrammar& loaded, bool in_lexer)
      : syntax_(loaded.syntax()),
        grammar_(loaded.grammar()),
        outline_(outline_of(syntax_)),
        is_four_(outline_.version == Version::Four),
        in_lexer_(in_lexer),
        last_letter_(in_lexer ? kLastUnitLetter : grammar_.terminal_count() - 1) {
    for (const Rule& rule : syntax_.rules) names_.add(rule.name);
    for (const SymbolId terminal : grammar_.terminals()) {
      const Symbol& symbol = grammar_.symbol(terminal);
      const Expression* spelling = symbol.rule == kNone ? symbol.expression : sole_spelling(syntax_.rules[symbol.rule]);
      if (spelling != nullptr && spelling->kind == Kind::Literal) literals_.try_emplace(spelling->text, terminal);
      named_terminals_.try_emplace(symbol.name, terminal);
    }
  }

  Network build() && {
    network_.routines.resize(syntax_.rules.size());
    for (rule_id_ = 0; rule_id_ < syntax_.rules.size(); ++rule_id_) {
      if ((syntax_.rules[rule_id_].kind != Rule::Kind::Rule) == in_lexer_) add_rule();
    }
    if (in_lexer_) add_tokens();
    const uint32_t end_letter = add_letters({{kEndLetter, kEndLetter}});
    for (Routine& routine : network_.routines) {
      if (routine.start != kNone && routine.callers.empty())
        routine.after = add({Step::Read, end_letter, add(Place())});
    }
    return std::move(network_);
  }

 private:
  using Kind = Expression::Kind;
  using Step = Place::Kind;

  const Rule& rule() const { return syntax_.rules[rule_id_]; }

  uint32_t add(const Place& place) {
    network_.places.push_back(place);
    return static_cast<uint32_t>(network_.places.size() - 1);
  }

  uint32_t add_letters(Ranges letters) {
    network_.letters.push_back(std::move(letters));
    return static_cast<uint32_t>(network_.letters.size() - 1);
  }

  uint32_t add_read(Ranges letters, Location where, uint32_t next) {
    return add({Step::Read, add_letters(std::move(letters)), next, 0, where});
  }

  /// Its ways may be added later, for a loop.
  uint32_t add_decision(Decision decision) {
    const Location where = decision.where;
    network_.decisions.push_back(std::move(decision));
    return add({Step::Choose, static_cast<uint32_t>(network_.decisions.size() - 1), kNone, 0, where});
  }

  Decision& decision_at(uint32_t place) { return network_.decisions[network_.places[place].value]; }

  /// `add_body` takes the place that returns.
  template <typename AddBody>
  uint32_t add_routine(uint32_t routine, const AddBody& add_body) {
    if (routine == network_.routines.size()) network_.routines.emplace_back();
    const uint32_t stop = add({Step::Return, routine});
    const uint32_t start = add_body(stop);
    network_.routines[routine].start = start;
    network_.routines[routine].stop = stop;
    return routine;
  }

  void add_rule() {
    own_ = &outline_.of(rule());
    add_routine(rule_id_, [&](uint32_t stop) {
      if (is_four_ && has_operators(rule(), *own_)) return add_operators(stop);
      if (rule().alternatives.empty()) return stop;
      const uint32_t body =
          add_block(branches_of(rule()), rule().where(), own_->options_of(OptionList::Holder::Rule), stop);
      return add_commands({0, rule().definitions[0].body.begin}, body);
    });
  }

  /// `e: e '*' e | '-' e | N` becomes `e[level]: ('-' e[2] | N) ({level <= 3}? '*' e[4])*`.
  uint32_t add_operators(uint32_t stop) {
    const uint32_t loop =
        add_decision({.kind = Decision::Kind::OperatorLoop, .rule = rule_id_, .where = rule().where()});
    std::map<Fixity, std::vector<Decision::Way>> ways;
    auto level = static_cast<uint32_t>(rule().alternatives.size() + 1);
    for (const Alternative& alternative : rule().alternatives) {
      --level;
      const Fixity fixity = fixity_of(rule(), alternative, *own_);
      const std::span items = std::span(alternative.items).subspan(has_left_operand(fixity) ? 1 : 0);
      if (fixity == Fixity::Binary || fixity == Fixity::Prefix) {
        right_operand_ = &*std::find_if(items.rbegin(), items.rend(),
                                        [](const Expression& item) { return item.kind == Kind::Name; });
        right_level_ = fixity == Fixity::Binary && !alternative.right_associative ? level + 1 : level;
      }
      uint32_t start = add_branch({items, alternative.where}, loop);
      if (has_left_operand(fixity)) start = add({Step::Level, level, start, 0, alternative.where});
      ways[fixity == Fixity::Prefix ? Fixity::Primary : fixity].push_back({start, alternative.where});
    }
    const auto add_choice = [&](const std::vector<Decision::Way>& among) {
      return among.size() == 1 ? among[0].place
                               : add_decision({.rule = rule_id_, .where = rule().where(), .ways = among, .join = loop});
    };
    std::ranges::copy(ways[Fixity::Suffix], std::back_inserter(ways[Fixity::Binary]));
    const uint32_t round = add({Step::Round, kNone, add_choice(ways[Fixity::Binary])});
    decision_at(loop).ways = {{round, rule().where()}, {stop, rule().where()}};
    decision_at(loop).exit = 1;
    return add_choice(ways[Fixity::Primary]);
  }

  /// Literals of parser rules come first.
  void add_tokens() {
    Decision tokens{.kind = Decision::Kind::Tokens};
    network_.tokens = add_routine(network_.routines.size(), [&](uint32_t stop) {
      for (const bool wants_rules : {false, true}) {
        for (const SymbolId terminal : grammar_.terminals()) add_token(terminal, wants_rules, stop, tokens);
      }
      return add_decision(std::move(tokens));
    });
  }

  void add_token(SymbolId terminal, bool wants_rule, uint32_t stop, Decision& tokens) {
    const Symbol& symbol = grammar_.symbol(terminal);
    if (!wants_rule && symbol.expression != nullptr && symbol.expression->kind == Kind::Literal) {
      tokens.ways.push_back({add(*symbol.expression, stop), symbol.expression->where});
    } else if (wants_rule && symbol.rule != kNone && syntax_.rules[symbol.rule].mode.empty() &&
               !syntax_.rules[symbol.rule].alternatives.empty()) {
      const Location where = syntax_.rules[symbol.rule].where();
      tokens.ways.push_back({add({Step::Call, symbol.rule, stop, 0, where}), where});
    } else {
      return;
    }
    network_.terminals.push_back(terminal);
  }

  uint32_t add(const Expression& item, uint32_t next) {
    switch (item.kind) {
      case Kind::Sequence:
      case Kind::Choice: return add_block(branches_of(item), item.where, options_of(item), next);
      case Kind::Repeat: return add_repeat(item, next);
      case Kind::Predicate: return add_predicate(item, next);
      case Kind::Any: {
        const uint32_t wildcard = add_read({{1, last_letter_}}, item.where, next);
        network_.places[wildcard].takes_end = !is_four_;
        return wildcard;
      }
      case Kind::Name:
        if (is_token_name(item.text) == in_lexer_) return add_call(item, next);
        break;
      case Kind::Literal:
        if (in_lexer_) return add_units(item, next);
        break;
      case Kind::EndOfInput:
        if (in_lexer_) return add({Step::EndOfText, kNone, next, 0, item.where});
        break;
      default: break;
    }
    return add_read(members_of(item, *own_, 0).value_or(Ranges()), item.where, next);
  }

  uint32_t add_call(const Expression& name, uint32_t next) {
    const uint32_t called = names_.find(name.text);
    if (called == kNone) return add_read({}, name.where, next);
    const uint32_t call = add({Step::Call, called, next, &name == right_operand_ ? right_level_ : 0, name.where});
    if (!in_lexer_) network_.routines[called].callers.push_back(call);
    return call;
  }

  static std::u16string units_of(std::string_view text) {
    std::u16string units;
    while (!text.empty()) units += utf16_of(take_character(text));
    return units;
  }

  uint32_t add_units(const Expression& literal, uint32_t next) {
    const std::u16string units = units_of(literal.text);
    for (auto unit = units.rbegin(); unit != units.rend(); ++unit)
      next = add_read({{*unit + 1, *unit + 1}}, literal.where, next);
    return next;
  }

  uint32_t add_predicate(const Expression& predicate, uint32_t next) {
    const auto looked_at = std::ranges::find(own_->lookaheads, predicate.where.span.begin,
                                             [](const Expression& group) { return group.where.span.begin; });
    if (looked_at == own_->lookaheads.end()) {
      return add(
          {Step::Predicate, syntax_.text_at(predicate.where).ends_with("=>") ? 1U : 0U, next, 0, predicate.where});
    }
    const uint32_t routine = trial_of(predicate.where, [&](uint32_t stop) { return add(*looked_at, stop); });
    return add({Step::Lookahead, routine, next, 0, predicate.where});
  }

  /// The routine that tries what is written at `where`. There is one, however often that is built.
  template <typename AddBody>
  uint32_t trial_of(Location where, const AddBody& add_body) {
    if (const auto known = trials_.find(where); known != trials_.end()) return known->second;
    const bool was_in_trial = std::exchange(in_trial_, true);
    const uint32_t routine = add_routine(network_.routines.size(), add_body);
    in_trial_ = was_in_trial;
    return trials_[where] = routine;
  }

  uint32_t add_branch(const Branch& branch, uint32_t next) {
    Span rest = branch.where.span;
    for (auto item = branch.items.rbegin(); item != branch.items.rend(); ++item) {
      next = add(*item, add_actions({item->where.span.end, rest.end}, next));
      rest.end = item->where.span.begin;
    }
    return add_actions(rest, next);
  }

  uint32_t add_actions(Span gap, uint32_t next) {
    if (is_four_ || in_trial_) return next;
    const std::string_view text = syntax_.files[rule().where().file]->text();
    const auto is_action = [&](Span code) { return text[code.begin] == '{'; };
    if (std::ranges::none_of(starting_in(own_->inner_code, gap), is_action)) return next;
    return add({Step::Action, kNone, add_commands(gap, next)});
  }

  /// Those that stand before the colon are in every alternative.
  uint32_t add_commands(Span gap, uint32_t next) {
    const auto alternative = std::ranges::upper_bound(rule().alternatives, gap.begin, {},
                                                      [](const Alternative& one) { return one.where.span.end; });
    if (alternative == rule().alternatives.end()) return next;
    for (auto command = alternative->commands.rbegin(); command != alternative->commands.rend(); ++command) {
      if (!gap.contains(command->where.span)) continue;
      network_.commands.push_back(&*command);
      next = add({Step::Command, static_cast<uint32_t>(network_.commands.size() - 1), next});
    }
    return next;
  }

  const OptionList* options_of(const Expression& group) const {
    return own_->options_of(OptionList::Holder::Group, group.where.span.begin);
  }

  /// A combined grammar's options are not its lexer's.
  std::string_view setting(const OptionList* own, std::string_view name) const {
    const FileOutline& file = outline_.files[rule().where().file];
    const Option* option = option_in(own, name);
    if (option == nullptr && !(in_lexer_ && file.kind == GrammarKind::Combined)) option = file.option(name);
    return option == nullptr || is_four_ ? "" : option->value;
  }

  Decision decision_for(Decision::Kind kind, Location where, const OptionList* options) const {
    Decision decision{
        .kind = kind, .rule = rule_id_, .where = where, .backtracks = setting(options, "backtrack") == "true"};
    decision.is_in_trial = in_trial_;
    const std::string_view most = setting(options, "k");
    std::from_chars(most.data(), most.data() + most.size(), decision.most_letters);
    return decision;
  }

  /// With `backtrack`, each way is tried first, unless it is the only one left.
  std::vector<Decision::Way> add_ways(std::span<const Branch> branches, bool backtracks, bool has_exit, uint32_t join) {
    std::vector<Decision::Way> ways;
    for (const Branch& branch : branches) {
      uint32_t start = add_branch(branch, join);
      if (backtracks && (has_exit || &branch != &branches.back()) &&
          (start == join || network_.places[start].kind != Step::Lookahead)) {
        start = add({Step::Backtrack, trial_of(branch.where, [&](uint32_t stop) { return add_branch(branch, stop); }),
                     start, 0, branch.where});
      }
      ways.push_back({start, branch.where});
    }
    return ways;
  }

  uint32_t add_block(std::span<const Branch> branches, Location where, const OptionList* options, uint32_t next) {
    if (branches.size() == 1) return add_branch(branches[0], next);
    if (std::optional<Ranges> set = set_of(branches, *own_, 0)) return add_read(std::move(*set), where, next);
    Decision decision = decision_for(Decision::Kind::Block, where, options);
    decision.join = next;
    decision.ways = add_ways(branches, decision.backtracks, false, next);
    return add_decision(std::move(decision));
  }

  uint32_t add_repeat(const Expression& repeat, uint32_t next) {
    const Expression& body = repeat.children[0];
    const bool is_loop = repeat.most == kUnbounded;
    const std::vector<Branch> branches = branches_of(body);
    Decision decision =
        decision_for(is_loop ? Decision::Kind::Loop : Decision::Kind::Optional, repeat.where, options_of(body));
    const uint32_t place = add_decision({.where = repeat.where});
    decision.join = is_loop ? place : next;
    decision.is_lazy = repeat.lazy;
    const bool is_set = branches.size() > 1 && set_of(branches, *own_, 0).has_value();
    decision.is_always_adaptive = repeat.lazy || (is_loop && branches.size() > 1 && !is_set);
    if (!is_four_ && !in_lexer_ && is_loop && body.kind == Kind::Any) decision.most_letters = 1;
    if (is_set || (is_four_ && is_loop)) {
      decision.ways = {{add(body, decision.join), body.where}};
    } else {
      decision.ways = add_ways(branches, decision.backtracks, true, decision.join);
    }
    Decision first_round{.kind = Decision::Kind::FirstRound,
                         .rule = rule_id_,
                         .where = repeat.where,
                         .ways = decision.ways,
                         .loop = network_.places[place].value};
    decision.exit = is_four_ && repeat.lazy ? 0 : decision.ways.size();
    decision.ways.insert(decision.ways.begin() + decision.exit, {next, repeat.where});
    decision_at(place) = std::move(decision);
    if (repeat.least == 0) return place;
    return is_four_ ? first_round.ways[0].place : add_decision(std::move(first_round));
  }

  /// ANTLR matches a choice of single letters with no decision.
  std::optional<Ranges> set_of(std::span<const Branch> branches, const RuleOutline& outline, size_t depth) {
    const Span whole{branches.front().where.span.begin, branches.back().where.span.end};
    if (outline.adorns(whole) || !starting_in(outline.tree_operators, whole).empty() ||
        has_rewrite_around(whole, outline))
      return std::nullopt;
    Ranges all;
    std::vector<Location> repeated;
    for (const Branch& branch : branches) {
      if (branch.items.size() != 1 || (is_four_ && !is_token(branch.items[0]))) return std::nullopt;
      const std::optional<Ranges> members = members_of(branch.items[0], outline, depth);
      if (!members) return std::nullopt;
      const bool is_one = in_lexer_ ? branch.items[0].kind == Kind::Literal : is_token(branch.items[0]);
      const auto has_it = [&](const auto& range) {
        return range.first <= members->front().first && members->front().first <= range.second;
      };
      if (is_one && !members->empty() && std::ranges::any_of(all, has_it)) repeated.push_back(branch.items[0].where);
      all.insert(all.end(), members->begin(), members->end());
    }
    std::ranges::copy(repeated, std::back_inserter(network_.repeated_members));
    return merged(std::move(all));
  }

  /// A rewrite needs to know which token was matched.
  bool has_rewrite_around(Span span, const RuleOutline& outline) const {
    return !outline.rewrites.empty() && std::ranges::any_of(rule().alternatives, [&](const Alternative& alternative) {
      const Span around = alternative.where.span;
      return around.begin < span.end && span.begin < around.end &&
             !starting_in(outline.rewrites, around, &Rewrite::whole).empty();
    });
  }

  /// Nothing unless the item is one letter, or a set of them.
  std::optional<Ranges> members_of(const Expression& item, const RuleOutline& outline, size_t depth) {
    const auto only = [](Letter letter) { return Ranges{{letter, letter}}; };
    const auto terminal_in = [&](const auto& terminals) {
      const auto found = terminals.find(item.text);
      return found == terminals.end() ? Ranges() : only(found->second);
    };
    if (depth > 2 * kMaxNesting) return std::nullopt;
    switch (item.kind) {
      case Kind::EndOfInput: return in_lexer_ ? std::nullopt : std::optional(only(kEndLetter));
      case Kind::Literal: {
        if (!in_lexer_) return terminal_in(literals_);
        const std::u16string units = units_of(item.text);
        return units.size() == 1 ? std::optional(only(units[0] + 1)) : std::nullopt;
      }
      case Kind::Name:
        if (!is_token_name(item.text)) return std::nullopt;
        return in_lexer_ ? members_of_rule(names_.find(item.text), depth + 1) : terminal_in(named_terminals_);
      case Kind::CharacterSet: {
        const auto range = starting_in(outline.ranges, item.where.span, &WrittenRange::whole);
        if (range.empty() || range[0].first > range[0].last) return Ranges();
        return Ranges{{range[0].first + 1, range[0].last + 1}};
      }
      case Kind::Not: {
        Ranges excluded;
        for (const Branch& branch : branches_of(item.children[0])) {
          const auto members =
              branch.items.size() == 1 ? members_of(branch.items[0], outline, depth + 1) : std::nullopt;
          if (!members) return std::nullopt;
          excluded.insert(excluded.end(), members->begin(), members->end());
        }
        return complement_of(merged(std::move(excluded)), 1, last_letter_);
      }
      case Kind::Sequence:
      case Kind::Choice: return set_of(branches_of(item), outline, depth + 1);
      default: return std::nullopt;
    }
  }

  std::optional<Ranges> members_of_rule(uint32_t id, size_t depth) {
    if (id == kNone || syntax_.rules[id].alternatives.empty()) return std::nullopt;
    if (const auto [known, is_new] = rule_members_.try_emplace(id); !is_new) return known->second;
    std::optional<Ranges> members = set_of(branches_of(syntax_.rules[id]), outline_.of(syntax_.rules[id]), depth);
    return rule_members_[id] = std::move(members);
  }

  const Syntax& syntax_;
  const Grammar& grammar_;
  const Outline& outline_;
  bool is_four_;
  bool in_lexer_;
  Letter last_letter_;
  Network network_;
  NameTable names_;
  std::unordered_map<std::string_view, SymbolId> literals_;
  std::unordered_map<std::string_view, SymbolId> named_terminals_;
  std::unordered_map<uint32_t, std::optional<Ranges>> rule_members_;
  std::map<Location, uint32_t> trials_;
  // Of the rule in hand.
  RuleId rule_id_ = 0;
  const RuleOutline* own_ = nullptr;
  const Expression* right_operand_ = nullptr;
  uint32_t right_level_ = 0;
  bool in_trial_ = false;
};

Network built_network(const LoadedGrammar& loaded, bool in_lexer) {
  Network network = PlaceBuilder(loaded, in_lexer).build();
  // A set may be looked at more than once.
  std::vector<Location>& repeated = network.repeated_members;
  std::ranges::sort(repeated);
  repeated.erase(std::unique(repeated.begin(), repeated.end()), repeated.end());
  return network;
}

}  // namespace

Network parser_network(const LoadedGrammar& loaded) { return built_network(loaded, false); }

Network lexer_network_of_three(const LoadedGrammar& loaded) { return built_network(loaded, true); }

}  // namespace earley::antlr
