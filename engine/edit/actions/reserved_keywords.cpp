#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/analysis/causes/name_hints.h"
#include "engine/edit/actions/cuts.h"
#include "engine/edit/actions/offer.h"
#include "engine/edit/actions/part_edits.h"
#include "engine/edit/actions/rule_writer.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::editing {

// Stops a keyword from being read as a name, as `left` is in `a left join b`:
//
//     table: name name? ;             table: name name_but_left? ;
//     name: ID | LEFT | KEY ;         name: ID | LEFT | KEY ;
//                                     name_but_left: ID | KEY ;
//
// That is "here". A rule with no other use is changed in place. "Everywhere" takes the keyword out of `name` itself.

namespace {

/// The keywords that are reserved together, such as all that can start a join.
constexpr size_t kMostReservedTogether = 16;
constexpr size_t kMostSymbolsInFirst = 200;
constexpr size_t kMostCopiedNameRules = 5;
/// More alternatives than this are not copied. They move to a rule that the original and the copy share.
constexpr size_t kMostCopiedNames = 8;

using SymbolSet = std::set<SymbolId>;

/// The one symbol of a production of a rule or a group, or kNone.
SymbolId unit_of(const Grammar& grammar, ProductionId id) {
  const Symbol::Kind kind = grammar.symbol(grammar.production(id).lhs).kind;
  const bool is_choice = kind == Symbol::Kind::Rule || kind == Symbol::Kind::Group;
  return is_choice && grammar.rhs(id).size() == 1 ? grammar.rhs(id).front() : SymbolId(kNone);
}

/// The symbol, and all that it can be by itself.
SymbolSet units_below(const Grammar& grammar, SymbolId top) {
  SymbolSet found{top};
  for (std::vector<SymbolId> pending{top}; !pending.empty();) {
    const SymbolId symbol = pending.back();
    pending.pop_back();
    for (const ProductionId id : grammar.productions_of(symbol)) {
      const SymbolId unit = unit_of(grammar, id);
      if (unit != kNone && found.insert(unit).second) pending.push_back(unit);
    }
  }
  return found;
}

/// Empty unless they are few, and none is a name.
SymbolSet few_first_tokens(const Language& language, SymbolId top) {
  const Grammar& grammar = language.grammar();
  SymbolSet seen{top};
  SymbolSet tokens;
  for (std::vector<SymbolId> pending{top}; !pending.empty();) {
    const SymbolId symbol = pending.back();
    pending.pop_back();
    if (grammar.is_terminal(symbol)) tokens.insert(symbol);
    const bool is_name = grammar.is_terminal(symbol) && is_identifier(grammar.symbol(symbol).name);
    if (is_name || tokens.size() > kMostReservedTogether || seen.size() > kMostSymbolsInFirst) return {};
    for (const ProductionId id : grammar.productions_of(symbol)) {
      for (const SymbolId part : grammar.rhs(id)) {
        if (seen.insert(part).second) pending.push_back(part);
        if (!language.facts().holds(Fact::Nullable, part)) break;
      }
    }
  }
  return tokens;
}

uint32_t leaf_at(const Tree& tree, uint32_t token) {
  const auto is_it = [&](const TreeNode& node) { return node.is_token() && node.span == Span{token, token + 1}; };
  return std::ranges::find_if(tree.nodes, is_it) - tree.nodes.begin();
}

class KeywordReserver {
 public:
  KeywordReserver(const EditContext& context, const KnownFlaw& flaw, KeywordAsName keyword)
      : context_(context),
        grammar_(context.language.grammar()),
        flaw_(flaw),
        keyword_(keyword),
        tree_(flaw.trees[keyword.side]),
        other_(flaw.trees[1 - keyword.side]),
        names_(units_below(grammar_, keyword.names)) {
    find_keywords();
    find_site();
    find_carriers();
  }

  /// Returns whether it needs no new rule, and so is the same as everywhere.
  bool offer_here(StepBudget& budget, Offers& offers) {
    if (site_ == kNone || !carriers_.contains(tree_.nodes[site_].symbol) || has_cycle()) return false;
    const ItemId item = item_before(grammar_, tree_, site_);
    const Expression* const use = expression_at(context_.language, item);
    if (use == nullptr || !is_editable(context_, tree_.nodes[tree_.nodes[site_].parent].symbol)) return false;
    Edits edits = restricted_use(tree_.nodes[site_].symbol, *use, true);
    if (has_failed_) return false;
    append(edits, new_rules_);

    std::vector<ItemPath> banned;
    for (const ItemId each : item_and_twins(context_, item)) add_paths({each}, tree_.nodes[site_].symbol, banned);
    const Heirs heirs = best_heirs(context_.language);
    const bool is_loser = heirs == Heirs::Preferred || keyword_.side == 1;
    const auto narrowed = is_loser ? prove_redundant(context_, banned, heirs,
                                                     rules_above(grammar_, tree_, tree_.nodes[site_].parent), budget)
                                   : std::nullopt;
    const std::string name = quoted_excerpt(use->text);
    Offer offer =
        fix_of(flaw_, flaw_.source,
               narrowed ? fmt::format("Take {} out of this {}, which loses no sentence", listed_keywords(), name)
                        : fmt::format("Reserve {} here: never read as this {}", listed_keywords(), name),
               {});
    if (narrowed) {
      offer.promise.level = Promise::Level::KeepsChoices;
      offer.promise.narrows = changed_in_place_;
      for (const SymbolId rule : *narrowed) offer.promise.narrows.push_back(grammar_.symbol(rule).name);
    } else {
      offer.promise.reserves.assign(keywords_.begin(), keywords_.end());
    }
    finish_removal(context_, removed_, std::move(edits), offer);
    std::vector<std::string> added;
    for (const NewRule& rule : added_) {
      offer.promise.reshapes.push_back(rule.name);
      added.push_back(quoted_excerpt(rule.name));
    }
    for (const auto& [original, copy] : copies_) offer.promise.reshapes.push_back(grammar_.symbol(original).name);
    if (!added.empty())
      offer.title +=
          fmt::format(" (adds {} to the tree)", added.size() == 1 ? added.front() : counted(added.size(), "rule"));
    offer.is_preferred = flaw_.harm == Harm::SwallowsKeyword;
    offers.push_back(std::move(offer));
    return added.empty();
  }

  void offer_everywhere(Offers& offers) const {
    if (has_cycle()) return;
    Edits edits;
    std::vector<Span> removed;
    for (const SymbolId symbol : carriers_) {
      const std::vector<ProductionId> going = going_from(symbol);
      if (!names_.contains(symbol) || going.empty() || is_all_keywords(symbol)) continue;
      const Edits own =
          is_editable(context_, symbol) && holds_only_names(symbol) ? remove_choices(context_, going) : Edits();
      if (own.empty()) return;
      append(edits, own);
      for (const ProductionId id : going) removed.push_back(grammar_.production(id).where.span);
    }
    if (edits.empty()) return;
    Offer offer = fix_of(flaw_, flaw_.source,
                         fmt::format("Reserve {} everywhere: never read as any {}", listed_keywords(),
                                     quoted_excerpt(grammar_.symbol(keyword_.names).name)),
                         {});
    offer.promise.reserves.assign(keywords_.begin(), keywords_.end());
    finish_removal(context_, std::move(removed), std::move(edits), offer);
    offers.push_back(std::move(offer));
  }

 private:
  SymbolId own_keyword() const { return flaw_.witness.tokens[keyword_.token]; }

  bool is_in_both(const TreeNode& node, const Tree& tree) const {
    return std::ranges::any_of(
        tree.nodes, [&](const TreeNode& each) { return each.symbol == node.symbol && each.span == node.span; });
  }

  /// With `LEFT` go the others that can start the phrase which it starts in the other tree.
  void find_keywords() {
    keywords_ = {own_keyword()};
    for (uint32_t above = other_.nodes[leaf_at(other_, keyword_.token)].parent; above != 0;
         above = other_.nodes[above].parent) {
      const TreeNode& phrase = other_.nodes[above];
      if (phrase.span.begin != keyword_.token || is_in_both(phrase, tree_)) return;
      for (const SymbolId token : few_first_tokens(context_.language, phrase.symbol)) {
        if (names_.contains(token)) keywords_.insert(token);
      }
    }
  }

  /// The highest rule that is just the keyword, below the place where the trees part.
  void find_site() {
    for (uint32_t above = tree_.nodes[leaf_at(tree_, keyword_.token)].parent; above != 0;
         above = tree_.nodes[above].parent) {
      const TreeNode& node = tree_.nodes[above];
      if (unit_of(grammar_, node.production) == kNone || is_in_both(node, other_)) return;
      chain_.insert(node.symbol);
      if (!grammar_.symbol(node.symbol).is_helper()) site_ = above;
    }
  }

  void find_carriers() {
    for (std::vector<SymbolId> pending(keywords_.begin(), keywords_.end()); !pending.empty();) {
      const SymbolId symbol = pending.back();
      pending.pop_back();
      for (const ItemId use : context_.uses()[symbol]) {
        const ProductionId id = grammar_.production_of(use);
        const SymbolId user = grammar_.production(id).lhs;
        if (unit_of(grammar_, id) != kNone && (names_.contains(user) || chain_.contains(user)) &&
            carriers_.insert(user).second)
          pending.push_back(user);
      }
    }
  }

  bool has_cycle() const {
    return carriers_.size() > kMostSymbolsInFirst || std::ranges::any_of(carriers_, [&](SymbolId symbol) {
             return context_.language.facts().holds(Fact::Cyclic, symbol);
           });
  }

  bool is_all_keywords(SymbolId symbol) const {
    return keywords_.contains(symbol) ||
           (carriers_.contains(symbol) && going_from(symbol).size() == grammar_.productions_of(symbol).size());
  }

  std::vector<ProductionId> going_from(SymbolId symbol) const {
    std::vector<ProductionId> going;
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      if (is_all_keywords(unit_of(grammar_, id))) going.push_back(id);
    }
    return going;
  }

  /// A list below the names may serve as real keywords elsewhere, as one of types does.
  bool holds_only_names(SymbolId list) const {
    return list == keyword_.names || std::ranges::all_of(context_.uses()[list], [&](ItemId use) {
             const ProductionId id = grammar_.production_of(use);
             const SymbolId user = grammar_.production(id).lhs;
             return unit_of(grammar_, id) != kNone && names_.contains(user) && holds_only_names(user);
           });
  }

  void add_paths(ItemPath lead, SymbolId symbol, std::vector<ItemPath>& paths) const {
    if (keywords_.contains(symbol)) return paths.push_back(std::move(lead));
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      const SymbolId unit = unit_of(grammar_, id);
      if (!keywords_.contains(unit) && !carriers_.contains(unit)) continue;
      ItemPath longer = lead;
      longer.push_back(grammar_.production(id).first_item);
      add_paths(std::move(longer), unit, paths);
    }
  }

  /// Edits that keep the keywords from one use of a symbol. `is_original` unless the use is in a copy.
  Edits restricted_use(SymbolId symbol, const Expression& use, bool is_original) {
    const Symbol& used = grammar_.symbol(symbol);
    has_failed_ |= !is_editable(context_, symbol) || is_all_keywords(symbol);
    if (has_failed_) return {};
    if (used.is_helper()) return restricted_text(symbol, is_original);
    const auto uses =
        std::ranges::count(context_.index.names()[used.rule].occurrences, Occurrence::Role::Use, &Occurrence::role);
    if (!is_original || uses > 1) return {TextEdit::replace(use.where.span, context_.style.reference(copy_of(symbol)))};
    changed_in_place_.push_back(used.name);
    return restricted_text(symbol, true);
  }

  /// The same for the text of a rule or a group.
  Edits restricted_text(SymbolId symbol, bool is_original) {
    const std::vector<ProductionId> going = going_from(symbol);
    Edits edits = going.empty() ? Edits() : remove_choices(context_, going);
    has_failed_ |= edits.empty() && !going.empty();
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      if (std::ranges::count(going, id) == 0) {
        append(edits, restricted_choice(id, is_original));
      } else if (is_original) {
        removed_.push_back(grammar_.production(id).where.span);
      }
    }
    has_failed_ |= !are_apart(edits);
    return has_failed_ ? Edits() : edits;
  }

  Edits restricted_choice(ProductionId id, bool is_original) {
    const SymbolId unit = unit_of(grammar_, id);
    if (!carriers_.contains(unit)) return {};
    const Expression* const use = expression_at(context_.language, grammar_.production(id).first_item);
    has_failed_ |= use == nullptr;
    return has_failed_ ? Edits() : restricted_use(unit, *use, is_original);
  }

  std::string new_name(RuleId rule) {
    std::string word;
    for (const char byte : flaw_.words[keyword_.token]) {
      if (is_lower(to_lower(byte))) word += to_lower(byte);
    }
    const std::string& base = context_.syntax.rules[rule].name;
    const std::string wanted = keywords_.size() == 1 && !word.empty()
                                   ? context_.style.longer_name(context_.style.longer_name(base, "but"), word)
                                   : context_.style.longer_name(base, "unreserved");
    return added_.emplace_back(NewRule{fresh_name(context_, wanted, added_)}).name;
  }

  std::string copy_of(SymbolId symbol) {
    if (const auto found = copies_.find(symbol); found != copies_.end()) return found->second;
    const RuleId rule = grammar_.symbol(symbol).rule;
    has_failed_ |= copies_.size() == kMostCopiedNameRules || !can_rearrange(context_, rule);
    if (has_failed_) return "";
    std::string name = copies_[symbol] = new_name(rule);

    const Branches written = branches_of(context_, rule);
    Branches copied;
    Branches changed;
    // The alternatives that lead to a keyword, and those that do not.
    Branches touched;
    Branches untouched;
    for (const ProductionId id : grammar_.productions_of(symbol)) {
      const Branch& branch = written[grammar_.production(id).alternative];
      const bool goes = is_all_keywords(unit_of(grammar_, id));
      Edits edits = goes ? Edits() : restricted_choice(id, false);
      (goes || !edits.empty() ? touched : untouched).push_back(branch);
      if (goes) continue;
      if (edits.empty()) {
        copied.push_back({branch.text});
      } else {
        copied.push_back(
            changed.emplace_back(Branch{edited_text(context_, grammar_.production(id).where.span, std::move(edits))}));
      }
    }

    if (untouched.size() <= kMostCopiedNames) {
      const NewRule copy{name, std::move(copied)};
      new_rules_.push_back(add_rules(context_, *context_.file.definitions_of(rule).front(), {&copy, 1}));
      return name;
    }
    std::vector<NewRule> rules{{changed.empty() ? name : shared_name(rule), std::move(untouched)}};
    touched.push_back({context_.style.reference(rules.front().name)});
    if (!changed.empty()) {
      changed.push_back(touched.back());
      rules.insert(rules.begin(), {name, std::move(changed)});
    }
    append(new_rules_, rewrite_rule(context_, rule, touched, rules));
    return name;
  }

  std::string shared_name(RuleId rule) {
    return added_.emplace_back(NewRule{fresh_name(context_, rule, "other", added_)}).name;
  }

  std::string listed_keywords() const {
    std::vector<std::string> names{quoted_excerpt(grammar_.symbol(own_keyword()).name)};
    for (const SymbolId token : keywords_) {
      if (token != own_keyword()) names.push_back(quoted_excerpt(grammar_.symbol(token).name));
    }
    return listed(names, "and", 4);
  }

  const EditContext& context_;
  const Grammar& grammar_;
  const KnownFlaw& flaw_;
  KeywordAsName keyword_;
  /// The tree that takes it for a name, and the other.
  const Tree& tree_;
  const Tree& other_;
  /// All that a name can be.
  SymbolSet names_;
  SymbolSet keywords_;
  /// The node whose use is restricted, and the symbols from there down.
  uint32_t site_ = kNone;
  SymbolSet chain_;
  /// Those of `names_` and `chain_` that can be one of the keywords.
  SymbolSet carriers_;

  // What the edits for "here" have come to.
  bool has_failed_ = false;
  std::map<SymbolId, std::string> copies_;
  /// Only their names.
  std::vector<NewRule> added_;
  Edits new_rules_;
  std::vector<std::string> changed_in_place_;
  std::vector<Span> removed_;
};

}  // namespace

void offer_keyword_reservations(const EditContext& context, const KnownFlaw& flaw, StepBudget& budget, Offers& offers) {
  if (!flaw.keyword) return;
  KeywordReserver reserver(context, flaw, *flaw.keyword);
  if (!reserver.offer_here(budget, offers)) reserver.offer_everywhere(offers);
}

}  // namespace earley::editing
