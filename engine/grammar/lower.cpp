#include "engine/grammar/lower.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>

#include "engine/base/name_table.h"
#include "engine/grammar/draft_grammar.h"
#include "engine/grammar/entries.h"
#include "engine/syntax/refinement.h"

namespace earley::inline grammar {
namespace {

class Lowering {
 public:
  Lowering(const Syntax& syntax, std::vector<Diagnostic>& diagnostics)
      : syntax_(syntax), diagnostics_(diagnostics), result_(syntax), terminals_(result_.terminals()) {}

  Grammar run(const std::optional<Mention>& start) && {
    declare_rules();
    for (size_t next = 0; next < bodies_.size(); ++next) lower_body(Body(bodies_[next]));
    std::vector<PrecedenceRank> ranks = rank_terminals();
    for (const Wildcard& wildcard : wildcards_) fill(wildcard);
    if (!ranks.empty()) ranks.resize(terminals_.size());
    Grammar grammar = std::move(result_).build();
    grammar.ranks = std::move(ranks);
    grammar.lr_method = syntax_.conventions.lr_method;
    grammar.terminals_are_characters = syntax_.refinement && syntax_.refinement->is_of_characters;
    grammar.entries = find_entries(syntax_, grammar, start, diagnostics_);
    grammar.start = grammar.entries.empty() ? kNone : grammar.entries.front();
    return grammar;
  }

 private:
  using Kind = Expression::Kind;
  using Draft = DraftProduction;
  using Symbols = std::vector<SymbolId>;

  // A template that is itself an argument is its RuleId with this bit set.
  static constexpr SymbolId kTemplateBit = SymbolId{1} << 30;
  static constexpr size_t kLongestInstanceName = 120;

  /// A rule, or an instance of a template.
  struct Body {
    RuleId rule;
    SymbolId symbol;
    Symbols arguments;
    size_t depth = 0;
  };
  struct Wildcard {
    Production production;
    std::set<SymbolId> excluded;
  };

  void declare_rules() {
    for (RuleId id = 0; id < syntax_.rules.size(); ++id) {
      const SymbolId symbol = declare(id);
      if (names_.add(syntax_.rules[id].name).is_new) symbol_of_name_.push_back(symbol);
    }
  }

  SymbolId declare(RuleId id) {
    const Rule& rule = syntax_.rules[id];
    if (rule.kind != Rule::Kind::Rule) return terminals_.of_token(id);
    if (!rule.parameters.empty()) return id | kTemplateBit;
    const auto kind = rule.implicit ? Symbol::Kind::Group : Symbol::Kind::Rule;
    bodies_.push_back({id, result_.add_nonterminal({.name = rule.name, .kind = kind, .rule = id})});
    return bodies_.back().symbol;
  }

  void lower_body(const Body& body) {
    body_ = &body;
    const Rule& rule = syntax_.rules[body.rule];
    const Caveat caveat = rule.damaged ? Caveat::Damaged : Caveat::None;
    Draft& draft = spare_draft_;
    for (alternative_ = 0; alternative_ < rule.alternatives.size(); ++alternative_) {
      const Alternative& alternative = rule.alternatives[alternative_];
      draft.production = {
          .lhs = body.symbol, .alternative = alternative_, .where = alternative.where, .caveat = caveat};
      draft.production.dynamic_precedence = alternative.dynamic_precedence;
      draft.rhs.clear();
      for (const Expression& item : alternative.items) append(item, draft);
      if (!alternative.precedence.empty()) draft.production.precedence = precedence_terminal(alternative.precedence[0]);
      result_.add(draft);
    }
    if (rule.damaged && rule.alternatives.empty()) {
      result_.add({{.lhs = body.symbol, .where = rule.where(), .caveat = caveat}, {terminals_.placeholder()}});
    }
    body_ = nullptr;
  }

  void append(const Expression& expression, Draft& draft) {
    if (body_->depth > 0) ++expansion_;
    if (const auto* meaning = syntax_.refinement ? syntax_.refinement->meaning_of(expression) : nullptr) {
      if (body_->depth > 0) expansion_ += meaning->size();
      for (const uint32_t index : *meaning) draft.rhs.push_back(choice_of_atoms(index, expression));
      return;
    }
    switch (expression.kind) {
      case Kind::Sequence:
        for (const Expression& child : expression.children) append(child, draft);
        break;
      case Kind::Choice: draft.rhs.push_back(choice(expression)); break;
      case Kind::Repeat: append_repeat(expression, draft); break;
      case Kind::Name: append_name(expression, draft); break;
      case Kind::Literal:
      case Kind::Regex:
      case Kind::CharacterSet:
        if (!expression.text.empty()) draft.rhs.push_back(terminals_.of_spelling(expression));
        break;
      case Kind::Any:
      case Kind::Not: draft.rhs.push_back(wildcard(expression)); break;
      case Kind::Difference:
        draft.production.caveat = std::max(draft.production.caveat, Caveat::Difference);
        append(expression.children[0], draft);
        break;
      case Kind::EndOfInput: draft.rhs.push_back(kEndOfInput); break;
      case Kind::Predicate:
        draft.production.caveat = std::max(draft.production.caveat,
                                           expression.flags == kRejectingFlag ? Caveat::Rejecting : Caveat::Predicate);
        break;
    }
  }

  /// All uses share one helper. With one each, `"ab" | "ac"` in any case would have a conflict before the `b`.
  SymbolId choice_of_atoms(uint32_t index, const Expression& use) {
    // In the order of Refinement::Doubt.
    constexpr std::array kCaveats{Caveat::None, Caveat::Overlap, Caveat::Rejecting, Caveat::Prose, Caveat::OverLimit};
    const Refinement::Choice& choice = syntax_.refinement->choices[index];
    if (choice.atoms.size() == 1 && choice.doubt == Refinement::Doubt::None) return terminals_.of_atom(choice.atoms[0]);
    const auto [helper, is_new] = helpers_of_choices_.try_emplace(index);
    if (!is_new) return helper->second;
    helper->second = add_helper(Symbol::Kind::Group, use);
    Draft draft{{.lhs = helper->second, .where = use.where, .caveat = kCaveats[static_cast<size_t>(choice.doubt)]}};
    for (const uint32_t atom : choice.atoms) {
      draft.rhs = {terminals_.of_atom(atom)};
      result_.add(draft);
    }
    return helper->second;
  }

  SymbolId choice(const Expression& expression) {
    const SymbolId group = add_helper(Symbol::Kind::Group, expression);
    for (const Expression& child : expression.children) {
      Draft draft{helper_production(group, child)};
      append(child, draft);
      result_.add(draft);
    }
    return group;
  }

  void append_repeat(const Expression& repeat, Draft& draft) {
    Draft body{helper_production(kNone, repeat)};
    append(repeat.children[0], body);
    const bool unbounded = repeat.most == kUnbounded;
    const uint64_t copies = std::max(repeat.least, unbounded ? 0 : repeat.most);
    if (copies > 1) {
      const uint64_t added = copies * (body.rhs.size() + 1);
      if (expansion_ + added > kMaxExpansion) {
        return refuse(repeat, fmt::format("This repetition expands to more than {} symbols.", kMaxExpansion), draft);
      }
      expansion_ += added;
    }
    const uint32_t required = unbounded && repeat.least > 0 ? repeat.least - 1 : repeat.least;
    for (uint32_t copy = 0; copy < required; ++copy)
      draft.rhs.insert(draft.rhs.end(), body.rhs.begin(), body.rhs.end());
    if (required > 0) draft.production.caveat = std::max(draft.production.caveat, body.production.caveat);
    if (unbounded) {
      draft.rhs.push_back(repetition(repeat, std::move(body)));
    } else if (repeat.most > repeat.least) {
      draft.rhs.push_back(optionals(repeat, std::move(body)));
    }
  }

  SymbolId repetition(const Expression& repeat, Draft body) {
    const SymbolId list = body.production.lhs = add_helper(Symbol::Kind::Repetition, repeat);
    result_.add(repeat.least == 0 ? Draft{helper_production(list, repeat)} : body);
    body.rhs.insert(body.rhs.begin(), list);
    result_.add(body);
    return list;
  }

  /// Nested, so that each number of copies has one tree.
  SymbolId optionals(const Expression& repeat, Draft body) {
    const size_t length = body.rhs.size();
    for (uint32_t copy = repeat.least; copy < repeat.most; ++copy) {
      body.production.lhs = add_helper(Symbol::Kind::Optional, repeat);
      result_.add({helper_production(body.production.lhs, repeat)});
      result_.add(body);
      body.rhs.resize(length);
      body.rhs.push_back(body.production.lhs);
    }
    return body.production.lhs;
  }

  SymbolId wildcard(const Expression& expression) {
    const SymbolId group = add_helper(Symbol::Kind::Group, expression);
    Wildcard wildcard{helper_production(group, expression)};
    for (const Expression& child : expression.children) exclude(child, wildcard);
    wildcards_.push_back(std::move(wildcard));
    return group;
  }

  void exclude(const Expression& expression, Wildcard& wildcard) {
    if (expression.kind == Kind::Choice || expression.kind == Kind::Sequence) {
      for (const Expression& child : expression.children) exclude(child, wildcard);
    } else {
      Draft draft;
      append(expression, draft);
      wildcard.excluded.insert(draft.rhs.begin(), draft.rhs.end());
    }
  }

  void fill(const Wildcard& wildcard) {
    Draft draft{wildcard.production};
    if ((expansion_ += terminals_.size()) > kMaxExpansion) {
      const auto message = fmt::format("The wildcards expand to more than {} symbols.", kMaxExpansion);
      refuse(*result_.nonterminal(draft.production.lhs).expression, message, draft);
      return result_.add(draft);
    }
    for (SymbolId terminal = 0; terminal < terminals_.size(); ++terminal) {
      if (!terminals_.is_text(terminal) || wildcard.excluded.contains(terminal)) continue;
      draft.rhs = {terminal};
      result_.add(draft);
    }
  }

  /// What a name stands for, perhaps a template, or kNone.
  SymbolId look_up(const std::string& name) const {
    for (size_t index = 0; body_ != nullptr && index < body_->arguments.size(); ++index) {
      if (syntax_.rules[body_->rule].parameters[index].text == name) return body_->arguments[index];
    }
    const uint32_t number = names_.find(name);
    return number == kNone ? kNone : symbol_of_name_[number];
  }

  static bool is_template(SymbolId symbol) { return symbol != kNone && (symbol & kTemplateBit) != 0; }

  void append_name(const Expression& name, Draft& draft) {
    const SymbolId symbol = look_up(name.text);
    if (symbol == kNone) {
      report_undefined(name.where, name.text);
      draft.rhs.push_back(terminals_.of_spelling(name));
      return;
    }
    const size_t wanted = is_template(symbol) ? syntax_.rules[symbol & ~kTemplateBit].parameters.size() : 0;
    if (name.children.size() != wanted) {
      report(name.where, Severity::Error, "syntax",
             fmt::format("`{}` takes {} argument{}, not {}.", name.text, wanted, wanted == 1 ? "" : "s",
                         name.children.size()));
      draft.production.caveat = Caveat::Damaged;
      draft.rhs.push_back(terminals_.placeholder());
    } else if (is_template(symbol)) {
      append_instance(symbol & ~kTemplateBit, name, draft);
    } else {
      draft.rhs.push_back(symbol);
    }
  }

  void append_instance(RuleId rule, const Expression& use, Draft& draft) {
    Symbols arguments;
    for (const Expression& child : use.children) arguments.push_back(argument(child, draft));
    std::pair key{rule, arguments};
    if (const auto found = instances_.find(key); found != instances_.end()) return draft.rhs.push_back(found->second);

    size_t depth = 1;
    for (const SymbolId symbol : arguments) {
      if (const auto found = depth_of_.find(symbol); found != depth_of_.end())
        depth = std::max(depth, found->second + 1);
    }
    if (depth > kMaxTemplateDepth || instances_.size() >= kMaxTemplateInstances || expansion_ > kMaxExpansion) {
      return refuse(use,
                    fmt::format("`{}` keeps making new instances: templates may nest {} deep, and expand to {} "
                                "instances and {} symbols.",
                                use.text, kMaxTemplateDepth, kMaxTemplateInstances, kMaxExpansion),
                    draft);
    }
    const SymbolId symbol = result_.add_nonterminal({.name = instance_name(rule, arguments), .rule = rule});
    instances_.emplace(std::move(key), symbol);
    depth_of_.emplace(symbol, depth);
    bodies_.push_back({rule, symbol, std::move(arguments), depth});
    draft.rhs.push_back(symbol);
  }

  SymbolId argument(const Expression& expression, Draft& user) {
    if (expression.kind == Kind::Name && expression.children.empty() && is_template(look_up(expression.text))) {
      return look_up(expression.text);
    }
    Draft draft{helper_production(kNone, expression)};
    append(expression, draft);
    user.production.caveat = std::max(user.production.caveat, draft.production.caveat);
    if (draft.rhs.size() == 1) return draft.rhs[0];
    draft.production.lhs = add_helper(Symbol::Kind::Group, expression);
    result_.add(draft);
    return draft.production.lhs;
  }

  std::string instance_name(RuleId rule, const Symbols& arguments) {
    std::vector<std::string_view> names;
    for (const SymbolId symbol : arguments) {
      if (is_template(symbol)) {
        names.emplace_back(syntax_.rules[symbol & ~kTemplateBit].name);
      } else if (!DraftGrammar::is_nonterminal(symbol)) {
        names.push_back(terminals_.name(symbol));
      } else {
        const Symbol& given = result_.nonterminal(symbol);
        names.push_back(given.expression != nullptr ? syntax_.text_at(given.expression->where) : given.name);
      }
    }
    const std::string list = fmt::format("{}", fmt::join(names, ", "));
    return fmt::format("{}{{{}}}", syntax_.rules[rule].name, list.size() > kLongestInstanceName ? "…" : list);
  }

  SymbolId precedence_terminal(const Expression& expression) {
    if (expression.kind == Kind::EndOfInput) return kEndOfInput;
    const SymbolId symbol = expression.kind == Kind::Name ? look_up(expression.text) : kNone;
    if (symbol == kNone) return terminals_.of_spelling(expression);
    return symbol < terminals_.size() ? symbol : kNone;
  }

  std::vector<PrecedenceRank> rank_terminals() {
    std::vector<PrecedenceRank> ranks;
    for (uint32_t level = 0; level < syntax_.precedence.size(); ++level) {
      for (const Expression& expression : syntax_.precedence[level].terminals) {
        const SymbolId terminal = precedence_terminal(expression);
        ranks.resize(terminals_.size());
        if (terminal != kNone) ranks[terminal] = {level, syntax_.precedence[level].associativity};
      }
    }
    return ranks;
  }

  SymbolId add_helper(Symbol::Kind kind, const Expression& expression) {
    return result_.add_nonterminal(
        {result_.nonterminal(body_->symbol).name, kind, body_->rule, &expression, body_->symbol});
  }

  Production helper_production(SymbolId helper, const Expression& expression) const {
    return {.lhs = helper, .alternative = alternative_, .where = expression.where};
  }

  void refuse(const Expression& expression, const std::string& message, Draft& draft) {
    report(expression.where, Severity::Warning, "limit", message);
    draft.production.caveat = Caveat::OverLimit;
    draft.rhs.push_back(terminals_.placeholder());
  }

  void report_undefined(Location where, std::string_view name) {
    if (syntax_.conventions.bare_names_are_terminals || !undefined_.insert(name).second) return;
    report(where, Severity::Warning, "undefined-symbol",
           fmt::format(fmt::runtime(names_.contains(name) ? "`{}` is a fragment, which only tokens can use."
                                                          : "`{}` is not defined."),
                       name));
  }

  /// Once per place, however many instances of a template share it.
  void report(Location where, Severity severity, std::string_view code, std::string message) {
    if (reported_.insert(where).second) diagnostics_.push_back({where, severity, code, std::move(message)});
  }

  const Syntax& syntax_;
  std::vector<Diagnostic>& diagnostics_;
  DraftGrammar result_;
  TerminalTable& terminals_;
  NameTable names_;
  Symbols symbol_of_name_;

  std::vector<Body> bodies_;
  const Body* body_ = nullptr;
  uint32_t alternative_ = 0;
  Draft spare_draft_;
  std::map<std::pair<RuleId, Symbols>, SymbolId> instances_;
  std::unordered_map<SymbolId, size_t> depth_of_;
  std::unordered_map<uint32_t, SymbolId> helpers_of_choices_;
  std::vector<Wildcard> wildcards_;
  uint64_t expansion_ = 0;

  std::set<std::string_view> undefined_;
  std::set<Location> reported_;
};

}  // namespace

Grammar lower(const Syntax& syntax, const std::optional<Mention>& start, std::vector<Diagnostic>& diagnostics) {
  return Lowering(syntax, diagnostics).run(start);
}

}  // namespace earley::inline grammar
