#include "engine/edit/actions/rewrite_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_warnings.h"
#include "engine/edit/actions/flaw_trial.h"
#include "engine/edit/actions/sample_updates.h"
#include "engine/edit/actions/tag_writer.h"
#include "engine/edit/actions/text_trial.h"
#include "engine/edit/reread.h"
#include "engine/edit/tool_check.h"
#include "engine/grammar/relations.h"
#include "engine/text/display.h"
#include "engine/workbench/compare.h"

namespace earley::editing {

namespace {

/// A large grammar gets more steps, since each rule that is searched from has a cost for each item.
constexpr uint64_t kRewriteSearchSteps = 2 * kQuickCompareSteps;
constexpr uint64_t kRewriteSearchStepsPerItem = 1'500;

std::string name_of_start(const Language& language) {
  return language.grammar().start == kNone ? "" : language.grammar().symbol(language.grammar().start).name;
}

/// The start symbol, and then the rules that the edits are in or that reach them, the nearest first.
std::vector<std::string> rules_that_reach(const EditContext& context, RuleId changed, const Edits& edits) {
  const Grammar& grammar = context.language.grammar();
  std::set<RuleId> edited{changed};
  for (const TextEdit& edit : edits) {
    if (const WrittenRule* written = context.file.rule_at(edit.where.span.begin)) edited.insert(written->rule);
  }
  std::vector<SymbolId> reaching;
  std::vector<bool> is_known(grammar.symbol_count());
  const auto add = [&](SymbolId symbol) {
    if (!is_known[symbol]) reaching.push_back(symbol);
    is_known[symbol] = true;
  };
  add(grammar.start);
  for (const SymbolId symbol : grammar.rules()) {
    if (edited.contains(grammar.symbol(symbol).rule)) add(symbol);
  }
  const Graph uses = uses_of_symbols(grammar);
  for (size_t next = 0; next < reaching.size(); ++next) {
    for (const ItemId item : uses[reaching[next]]) add(grammar.production(grammar.production_of(item)).lhs);
  }
  std::vector<std::string> names;
  for (const SymbolId symbol : reaching) {
    if (!grammar.symbol(symbol).is_helper()) names.push_back(grammar.symbol(symbol).name);
  }
  return names;
}

/// Each step returns why the edits are refused, or nothing.
class RewriteCheck {
 public:
  RewriteCheck(const EditContext& context, Edits edits, const Promise& promise, const std::stop_token& stop)
      : context_(context), promise_(promise), stop_(stop), edits_(std::move(edits)) {}

  Change run() && {
    for (const auto step :
         {&RewriteCheck::load, &RewriteCheck::check_text, &RewriteCheck::ask_tool, &RewriteCheck::check_aim,
          &RewriteCheck::check_samples, &RewriteCheck::check_sentences, &RewriteCheck::check_diagnostic}) {
      std::string objection = (this->*step)();
      // A search that was cut short has shown nothing.
      if (stop_.stop_requested()) objection = "The check was stopped.";
      if (!objection.empty()) return Change::refused(std::move(objection));
    }
    return {std::move(edits_)};
  }

 private:
  using Level = Promise::Level;

  bool promises(Level level) const { return promise_.level >= level; }

  void reload_after() {
    samples_.clear();
    after_ = reload(before_, edits_, context_.known.sample_options.loader);
  }

  /// Adds edits of the new text. Returns whether that could be done.
  bool follow_with(const Edits& more) {
    std::optional<Edits> both = one_after_the_other(edits_, more);
    if (!both || !are_apart(*both)) return false;
    edits_ = std::move(*both);
    reload_after();
    return true;
  }

  std::string load() {
    if (!are_apart(edits_)) return "Its parts would overlap.";
    for (const TextEdit& edit : edits_) {
      if (context_.syntax.files[edit.where.file]->is_built_in()) return "It would change a built-in file.";
    }
    reload_after();
    // A default lexer can depend on the rules, and another lexer would accept other texts.
    if (promises(Level::KeepsSentences) && after_->lexer_kind() != before_.lexer_kind()) {
      edits_.insert(edits_.begin(), set_lexer_tag(context_, before_.lexer_kind()));
      reload_after();
    }
    return "";
  }

  std::string check_text() {
    const Syntax& before = context_.syntax;
    const Syntax& after = after_->syntax();
    const bool names_change_meaning = promise_.mends == nullptr && after.conventions.bare_names_are_terminals !=
                                                                       before.conventions.bare_names_are_terminals;
    if (after.notation != before.notation || count_errors(after) > count_errors(before) || names_change_meaning) {
      return "The result could not be read as it was meant.";
    }
    const DocComments docs = promise_.removes.empty() ? DocComments::Stay : DocComments::MayGo;
    // A fix may mend a tag or an action.
    const Actions actions = promise_.drops_action ? Actions::MayGo : Actions::Stay;
    const bool keeps_all = promises(Level::KeepsSentences) ? keeps_comments_and_code(before, after, docs, actions)
                                                           : after.comments.size() >= before.comments.size();
    return keeps_all ? "" : "A comment or an action would be lost.";
  }

  std::string ask_tool() {
    ToolCheck check = check_with_tool(before_, *after_, edits_, stop_);
    if (!check.lower_expectation.empty() && follow_with(check.lower_expectation)) {
      check = check_with_tool(before_, *after_, edits_, stop_);
    }
    // A parser can lose sentences to a conflict, and an operator in a rule of its own loses its precedence.
    if (check.adds_conflicts && promises(Level::KeepsTrees)) {
      const ParserKind parser = after_->tool().parser();
      return fmt::format("The {} tables would have more conflicts.",
                         title_of(lr_method_of(parser) ? parser : ParserKind::Lalr));
    }
    return check.refusal;
  }

  std::string check_aim() {
    if (promise_.objection) return promise_.objection(*after_);
    return promise_.fixes == nullptr ? "" : objection_of_witness(before_, *after_, promise_, stop_);
  }

  /// Each old sample with its new result, or with null.
  std::vector<SampleChange> run_samples_again() {
    SampleOptions options = context_.known.sample_options;
    options.stop = stop_;
    // A rewrite may add or remove nodes on purpose. TextTrial holds it to the rest of each tree.
    options.checks_snapshots = !promises(Level::KeepsSentences);
    samples_ = run_samples(*after_, options);
    return pair_samples(before_, context_.known.samples, *after_, samples_);
  }

  std::string check_samples() {
    if (!promises(Level::KeepsSamples)) return "";
    std::vector<SampleChange> changes = run_samples_again();
    if (promises(Level::KeepsSentences)) {
      TextTrial trial(before_, *after_, promise_, stop_);
      StepBudget unlimited(UINT64_MAX, stop_);
      for (const auto& [was, is] : changes) {
        const bool keeps_count = promises(Level::KeepsTrees) || !was->obstacle.empty();
        if (is == nullptr ||
            (keeps_count ? is->parses() != was->parses() : is->parse.accepted() != was->parse.accepted())) {
          return fmt::format("The sample {} would parse differently.", quoted_excerpt(was->text));
        }
        std::string objection =
            trial.objection(was->text, was->lexer, {was->rule, is->rule}, {&was->parse, &is->parse}, unlimited);
        if (!objection.empty()) return objection;
      }
      const Edits updates = sample_updates(*after_, changes, promise_.reshapes);
      if (!updates.empty() && follow_with(updates)) changes = run_samples_again();
    }
    for (const auto& [was, is] : changes) {
      if (!was->ok() || (is != nullptr && is->ok())) continue;
      const std::string why = is == nullptr || is->diagnostics.empty() ? "" : " " + is->diagnostics.front().message;
      return fmt::format("The sample {} would no longer pass.{}", quoted_excerpt(was->text), why);
    }
    return "";
  }

  std::string check_sentences() {
    if (!promises(Level::KeepsSentences)) return "";
    if (name_of_start(before_) != name_of_start(*after_)) return "The start symbol would change.";
    std::string first = context_.syntax.rules[promise_.rule].name;
    // A template has no sentences of its own.
    if (before_.grammar().find_rule(first) == kNone || after_->grammar().find_rule(first) == kNone)
      first = name_of_start(before_);

    CompareOptions options = CompareOptions::quick(stop_);
    options.steps = kRewriteSearchSteps + kRewriteSearchStepsPerItem * before_.grammar().item_count();
    options.old_start = before_.grammar().find_rule(first);
    options.new_start = after_->grammar().find_rule(first);
    options.more_rules = rules_that_reach(context_, promise_.rule, edits_);
    options.excused = promise_.reserves;
    std::erase(options.more_rules, first);
    for (const std::string& rule : promise_.narrows) std::erase(options.more_rules, rule);
    TextTrial trial(before_, *after_, promise_, stop_);
    std::string objection;
    options.inspect = [&](const CommonSentence& sentence, StepBudget& budget) {
      if (objection.empty()) objection = trial.objection(sentence, budget);
      return objection.empty();
    };
    const Comparison found = compare_languages(before_, *after_, options);
    if (!found.languages_differ()) {
      return objection.empty() && found.lexers_may_differ ? "The lexer might cut some text into other tokens."
                                                          : objection;
    }
    const std::string_view change = found.side == Side::Old ? "lose" : "gain";
    return fmt::format("{} would {} {}.", quoted_excerpt(found.rule.empty() ? first : found.rule), change,
                       found.witness.text ? "the sentence " + quoted_text(*found.witness.text) : "a sentence");
  }

  std::string check_diagnostic() {
    if (promise_.mends == nullptr) return "";
    const Diagnostic& mended = *promise_.mends;
    const std::optional<uint32_t> place = offset_after(edits_, mended.where);
    const auto is_like = [&](const Diagnostic& one) {
      return one.code == mended.code && one.message == mended.message;
    };
    const auto is_in_place = [&](const Diagnostic& one) {
      return one.code == mended.code && one.where.file == mended.where.file && one.where.span.begin == place;
    };
    std::vector<Diagnostic> left = after_->diagnostics();
    const auto add = [&](const std::vector<Diagnostic>& more) { left.insert(left.end(), more.begin(), more.end()); };
    add(dead_token_warnings(*after_));
    add(after_->tool().build(stop_).diagnostics);
    for (const SampleResult& sample : samples_) add(sample.diagnostics);
    const bool is_gone =
        std::ranges::none_of(left, is_in_place) &&
        std::ranges::count_if(left, is_like) < std::ranges::count_if(context_.known.diagnostics, is_like);
    return is_gone ? "" : "It would not mend the problem.";
  }

  const EditContext& context_;
  const Language& before_ = context_.language;
  const Promise& promise_;
  const std::stop_token& stop_;
  Edits edits_;
  std::unique_ptr<Language> after_;
  /// They point into `after_`.
  std::vector<SampleResult> samples_;
};

}  // namespace

Change check_rewrite(const EditContext& context, Edits edits, const Promise& promise, const std::stop_token& stop) {
  return RewriteCheck(context, std::move(edits), promise, stop).run();
}

}  // namespace earley::editing
