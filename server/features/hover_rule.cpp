#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "engine/analysis/best_readings.h"
#include "engine/analysis/text_parser.h"
#include "engine/frontend/wording.h"
#include "engine/syntax/walk.h"
#include "engine/text/display.h"
#include "server/features/hover.h"
#include "server/features/rule_conflicts.h"
#include "server/features/status.h"
#include "server/features/targets.h"
#include "server/render/diagrams/railroad.h"
#include "server/render/folded_view.h"
#include "server/render/text.h"

namespace earley::inline features {
namespace {

constexpr size_t kHoverColumns = 88;
/// A picture's characters are a little wider than the editor's.
constexpr uint32_t kHoverPictureColumns = 76;
/// A diagram leaves out branches to come close to the first. One that stays over the second is left to the panel.
constexpr uint32_t kHoverDiagramRows = 14;
constexpr uint32_t kMostHoverDiagramRows = 48;
/// So many flaws get their readings. The next ones get a line each.
constexpr size_t kHoverExplainedFlaws = 5;
constexpr size_t kHoverListedFlaws = 100;
/// What fits in a hover after a label.
constexpr size_t kHoverValueLength = 70;
constexpr size_t kHoverSentenceTokens = 200;
/// Terminals of FIRST, and of FOLLOW, that get their derivation.
constexpr size_t kHoverExplainedTerminals = 3;
constexpr size_t kHoverConflictCauses = 3;

constexpr std::array<std::pair<Fact, std::string_view>, 4> kHoverFacts{{{Fact::Nullable, "nullable"},
                                                                        {Fact::LeftRecursive, "left-recursive"},
                                                                        {Fact::RightRecursive, "right-recursive"},
                                                                        {Fact::Cyclic, "cyclic"}}};

/// As many whole items as fit on a line.
std::string fitted_list(const std::vector<std::string>& items, std::string_view separator) {
  std::string line;
  for (size_t index = 0; index < items.size(); ++index) {
    const std::string rest = fmt::format(" … {} more", items.size() - index);
    const std::string longer = (index == 0 ? line : line + std::string(separator)) + items[index];
    const size_t room = kHoverValueLength - (index + 1 == items.size() ? 0 : display_width(rest));
    if (index > 0 && display_width(longer) > room) return line + rest;
    line = longer;
  }
  return line;
}

/// The parts of a text, each of which but the first starts with `separator`, without its leading blank.
std::vector<std::string_view> parts_before(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

/// A line breaks before a step. A step that is too long for a line breaks between its symbols.
std::vector<std::string> derivation_lines(std::string_view derivation, size_t room) {
  std::vector<std::string> lines;
  const auto fits = [&](std::string_view more) {
    return !lines.empty() && display_width(lines.back()) + 1 + display_width(more) <= room;
  };
  for (const std::string_view step : parts_before(derivation, " ⇒")) {
    const std::vector<std::string_view> symbols = parts_before(step, " ");
    if (!fits(step)) lines.emplace_back();
    for (size_t index = 0; index < symbols.size(); ++index) {
      if (index > 1 && !fits(symbols[index])) lines.emplace_back("   ");
      lines.back() += (lines.back().empty() ? "" : " ") + excerpt(symbols[index], room);
    }
  }
  return lines;
}

/// With further rows for each derivation that is too long for one.
std::vector<Markup::Row> with_wrapped_derivations(const std::vector<Markup::Row>& rows) {
  size_t label_width = 0;
  for (const Markup::Row& row : rows) label_width = std::max(label_width, display_width(row.first));
  const size_t room = kHoverColumns - std::min(label_width + 2, kHoverColumns / 2);
  std::vector<Markup::Row> wrapped;
  for (Markup::Row row : rows) {
    const bool is_derivation = row.second.find(" ⇒") != std::string::npos;
    for (std::string& line : is_derivation ? derivation_lines(row.second, room) : std::vector{row.second}) {
      wrapped.emplace_back(std::exchange(row.first, ""), std::move(line));
    }
  }
  return wrapped;
}

/// As a picture for a client that has asked for them, else as text.
void add_railroad(const Context& context, const Language& language, RuleId rule, RailroadOptions options,
                  Markup& markup) {
  options.columns = context.settings.pictures ? kHoverPictureColumns : kHoverColumns;
  options.rows = kHoverDiagramRows;
  const Drawing drawing = railroad_of(language, RuleFinder(language.syntax()), rule, options);
  if (drawing.rows > kMostHoverDiagramRows) return;
  const std::string name = excerpt(language.syntax().rules[rule].name);
  if (context.settings.pictures &&
      markup.add_picture(drawing_svg(drawing, name, context.settings.theme), "The diagram"))
    return;
  markup.add_block(drawing_text(drawing));
}

/// "missing precedence", or "3 flaws: missing precedence ×2 and dangling else".
std::string flaws_in_brief(const std::vector<const Flaw*>& flaws) {
  if (flaws.size() == 1) return flaws[0]->cause.title;
  std::vector<std::string> titles;
  std::map<std::string, size_t> counts;
  for (const Flaw* flaw : flaws) {
    if (counts[flaw->cause.title]++ == 0) titles.push_back(flaw->cause.title);
  }
  for (std::string& title : titles) title += counts[title] > 1 ? fmt::format(" ×{}", counts[title]) : "";
  return fmt::format("{}: {}", counted(flaws.size(), "flaw"), listed(titles, "and"));
}

std::string definition_line(const Syntax& syntax, const Rule& rule) {
  std::vector<std::string> alternatives;
  for (const Alternative& alternative : rule.alternatives) {
    alternatives.push_back(alternative.items.empty() ? "ε" : spelling_at(syntax, alternative.where));
  }
  return fitted_list(alternatives, " | ");
}

class RuleHover {
 public:
  RuleHover(const Context& context, const Document& document, SymbolId symbol, Markup& markup)
      : context_(context),
        document_(document),
        language_(document.language()),
        grammar_(language_.grammar()),
        facts_(language_.facts()),
        verdicts_(document.verdicts()),
        symbol_(symbol),
        verdict_(verdicts_.rules[symbol]),
        flaws_(flaws_by_rule(language_, verdicts_)[grammar_.symbol(symbol).rule]),
        markup_(markup) {}

  void write(HoveredPlace place) {
    markup_.add_paragraph(fmt::format("{} · {}", markup_.code(name(symbol_)), verdict_line()));
    const std::vector<TreeView> readings = add_flaws();
    // At its definition the rule itself is in view, so the facts come first, unless the diagram shows a flaw.
    const bool diagram_leads = place == HoveredPlace::Use || !flaws_.empty();
    if (diagram_leads) add_diagram();
    if (symbol_ == grammar_.start) add_grammar_verdict();
    add_conflicts();

    const std::vector<SymbolId> first = facts_.first(symbol_);
    const std::vector<SymbolId> follow = facts_.follow(symbol_);
    markup_.add_rows(with_wrapped_derivations(fact_rows(place, first, follow)));
    if (!diagram_leads) add_diagram();
    if (!readings.empty()) add_trees(context_, readings, markup_);
    markup_.add_rows(with_wrapped_derivations(derivation_rows(first, follow)));
  }

 private:
  std::string name(SymbolId symbol) const { return excerpt(grammar_.symbol(symbol).name); }
  std::string short_name(SymbolId symbol) const { return excerpt(grammar_.symbol(symbol).name, 12); }
  const Rule& rule_of(SymbolId symbol) const { return language_.syntax().rules[grammar_.symbol(symbol).rule]; }

  std::string link_to(SymbolId symbol) const {
    return markup_.link(name(symbol), context_.location_of(language_.syntax(), rule_of(symbol).where()));
  }

  std::string verdict_line() const {
    const std::string reason = markup_.prose(verdict_.reason);
    switch (verdict_.verdict) {
      case Verdict::Unknown: return markup_.strong("ambiguity unknown") + (reason.empty() ? "" : ": " + reason);
      case Verdict::Unambiguous: return fmt::format("{} · proof: {}", markup_.strong("unambiguous"), reason);
      case Verdict::Resolved: return fmt::format("{} · proof: {}", markup_.strong("resolved by precedence"), reason);
      case Verdict::Ambiguous: break;
    }
    const bool is_intended = language_.tags().is_ambiguous_on_purpose(grammar_.symbol(symbol_).rule);
    const std::string verdict = markup_.strong(is_intended ? "ambiguous on purpose" : "ambiguous");
    if (verdict_.is_source()) return fmt::format("{}: {}", verdict, markup_.prose(flaws_in_brief(flaws_)));
    return fmt::format("{} through {}", verdict, link_to(verdict_.source));
  }

  void add_diagram() {
    const RailroadOptions options{.flaw = flaws_.empty() ? nullptr : flaws_[0], .has_legend = flaws_.size() > 1};
    add_railroad(context_, language_, grammar_.symbol(symbol_).rule, options, markup_);
  }

  /// Returns the trees of the worst.
  std::vector<TreeView> add_flaws() {
    std::vector<TreeView> worst;
    const size_t explained = std::min(flaws_.size(), kHoverExplainedFlaws);
    for (const Flaw* flaw : std::span(flaws_).first(explained)) {
      const bool heading_has_title = flaws_.size() == 1 && verdict_.is_source();
      markup_.add_paragraph((heading_has_title ? "" : flaw_heading(*flaw)) + markup_.prose(flaw_sentence(*flaw)));
      std::vector<TreeView> views = witness_views(*flaw);
      markup_.add_block(readings_text(views));
      if (worst.empty()) worst = std::move(views);
    }
    add_flaws_in_short(std::span(flaws_).subspan(explained));
    add_flaws_told_elsewhere();
    return worst;
  }

  std::string flaw_heading(const Flaw& flaw) const {
    std::set<uint32_t> lines;
    for (const Competitor& competitor : flaw.cause.competitors) {
      lines.insert(language_.syntax().files[competitor.where.file]->line_of(competitor.where.span.begin) + 1);
    }
    const std::string place =
        lines.empty() ? "" : fmt::format(" (line{} {})", lines.size() > 1 ? "s" : "", fmt::join(lines, " and "));
    return fmt::format("{}{}. ", markup_.strong(capitalised(flaw_title(flaw))), place);
  }

  void add_flaws_in_short(std::span<const Flaw* const> flaws) {
    if (flaws.empty()) return;
    markup_.add_paragraph(markup_.strong(counted(flaws.size(), "more flaw")));
    std::vector<Markup::Row> rows;
    for (const Flaw* flaw : flaws.first(std::min(flaws.size(), kHoverListedFlaws))) {
      const std::string title = flaw_title(*flaw);
      const size_t room = (kHoverColumns - std::min(display_width(title), kHoverColumns / 2)) / 2 - 4;
      rows.emplace_back(title,
                        fmt::format("{}  |  {}", excerpt(flaw->readings[0], room), excerpt(flaw->readings[1], room)));
    }
    if (flaws.size() > rows.size()) rows.emplace_back("…", "`earley-ls check` lists the rest");
    markup_.add_rows(rows);
  }

  void add_flaws_told_elsewhere() {
    std::set<SymbolId> rules;
    for (const Flaw& flaw : verdicts_.flaws) {
      if (flaw.rule() != symbol_ && std::ranges::count(flaw.echoes, symbol_) > 0) rules.insert(flaw.rule());
    }
    std::vector<std::string> links;
    for (const SymbolId rule : rules) links.push_back(link_to(rule));
    if (!links.empty()) markup_.add_paragraph(fmt::format("What is open in {} shows here too.", listed(links, "and")));
  }

  /// In the order of the flaw's trees, which is that of the diagram's paths.
  std::vector<TreeView> witness_views(const Flaw& flaw) const {
    const WordOf word_of = [&](const TreeNode& token) -> std::string_view {
      return token.span.empty() ? std::string_view() : flaw.words[token.span.begin];
    };
    std::vector<TreeView> views = folded_competing_views(language_, flaw.trees, word_of);
    if (flaw.chosen) views[*flaw.chosen].standing = standing_of_chosen(flaw.witness);
    return views;
  }

  std::string standing_of_chosen(const Witness& witness) const {
    const TextOptions options{.start = witness.rule, .parse = {.step_limit = kMaxSampleSteps, .stop = context_.stop}};
    const Parse parse = TextParser(language_).parse_tokens(witness.tokens, options);
    const std::optional<ToolReading> reading =
        parse.accepted() ? language_.tool().reading(parse.forest, language_.lexer_kind()) : std::nullopt;
    return (reading ? describe_standing({.preferred_by = reading->reason}) + ' ' : "") + tool_mark(language_);
  }

  void add_conflicts() {
    const ConflictGroup own = std::move(conflicts_by_rule(document_)[grammar_.symbol(symbol_).rule]);
    if (own.empty()) return;
    markup_.add_paragraph(markup_.strong(conflicts_title(document_, own)));
    std::vector<ExplainedConflict> copies;
    for (const ExplainedConflict* conflict : own) copies.push_back(*conflict);
    const std::vector<ConflictGroup> groups = grouped_by_cause(copies);
    for (const ConflictGroup& group : std::span(groups).first(std::min(groups.size(), kHoverConflictCauses))) {
      const std::optional<Diagnostic> told = conflict_warning(language_, group, language_.tool().parser());
      if (told) markup_.add_paragraph(markup_.prose(told->message));
    }
    if (groups.size() <= kHoverConflictCauses) return;
    markup_.add_paragraph(markup_.prose(fmt::format("`earley-ls conflicts` lists the {}.",
                                                    counted(groups.size() - kHoverConflictCauses, "other cause"))));
  }

  void add_grammar_verdict() {
    if (grammar_.entries.size() > 1 && verdicts_.grammar.verdict != verdict_.verdict) {
      markup_.add_paragraph(fmt::format("The whole grammar, from its {} entry rules: {}", grammar_.entries.size(),
                                        markup_.strong(grammar_verdict_title(verdicts_))));
    }
    if (verdicts_.token_ambiguities.empty()) return;
    const TokenAmbiguity& ambiguity = verdicts_.token_ambiguities.front();
    markup_.add_paragraph(
        fmt::format("The {} lexer can cut {} in two ways, and both parse:", markup_.prose(language_.lexer_kind().name),
                    markup_.code(excerpt(ambiguity.text))));
    std::vector<Markup::Row> rows;
    for (const std::vector<Token>& cut : ambiguity.cuts) {
      std::vector<std::string> tokens;
      for (const Token& token : cut)
        tokens.push_back(fmt::format("[{} {}]", name(token.terminal), excerpt(token.span.in(ambiguity.text))));
      rows.emplace_back(fmt::format("{}.", rows.size() + 1), fitted_list(tokens, " "));
    }
    markup_.add_rows(rows);
  }

  std::vector<Markup::Row> fact_rows(HoveredPlace place, const std::vector<SymbolId>& first,
                                     const std::vector<SymbolId>& follow) const {
    std::vector<Markup::Row> rows;
    if (verdict_.witness) rows.emplace_back("witness", sentence_line(*verdict_.witness));
    if (verdict_.sentence && verdict_.witness && verdict_.sentence->tokens != verdict_.witness->tokens) {
      rows.emplace_back("in a sentence", sentence_line(*verdict_.sentence));
    }
    if (place == HoveredPlace::Use)
      rows.emplace_back("defined as", definition_line(language_.syntax(), rule_of(symbol_)));
    for (const auto& [fact, label] : kHoverFacts) {
      if (facts_.holds(fact, symbol_)) rows.emplace_back(label, facts_.derivation(fact, symbol_));
    }
    if (!facts_.holds(Fact::Reachable, symbol_))
      rows.emplace_back("unreachable", name(grammar_.start) + " never derives it");
    if (facts_.holds(Fact::Productive, symbol_)) {
      rows.emplace_back("shortest", shortest_sentence());
    } else {
      rows.emplace_back("unproductive", "it derives no sentence");
    }
    rows.emplace_back("FIRST", terminal_list(first));
    rows.emplace_back("FOLLOW", terminal_list(follow));
    return rows;
  }

  std::vector<Markup::Row> derivation_rows(const std::vector<SymbolId>& first,
                                           const std::vector<SymbolId>& follow) const {
    std::vector<Markup::Row> rows;
    // A derivation with no step, as of an entry from itself, shows nothing.
    const auto add = [&](const std::string& label, const std::string& derivation) {
      if (derivation.find("⇒") != std::string::npos) rows.emplace_back(label, derivation);
    };
    if (facts_.holds(Fact::Reachable, symbol_)) add("reachable", facts_.derivation(Fact::Reachable, symbol_));
    if (facts_.holds(Fact::Productive, symbol_)) add("productive", facts_.derivation(Fact::Productive, symbol_));
    for (const SymbolId terminal : std::span(first).first(std::min(first.size(), kHoverExplainedTerminals))) {
      add("starts with " + short_name(terminal), facts_.first_derivation(symbol_, terminal));
    }
    for (const SymbolId terminal : std::span(follow).first(std::min(follow.size(), kHoverExplainedTerminals))) {
      add("followed by " + short_name(terminal), facts_.follow_derivation(symbol_, terminal));
    }
    return rows;
  }

  std::string terminal_list(const std::vector<SymbolId>& terminals) const {
    std::vector<std::string> names;
    names.reserve(terminals.size());
    for (const SymbolId terminal : terminals) names.push_back(name(terminal));
    return names.empty() ? "none" : fitted_list(names, " ");
  }

  std::string sentence_line(Witness sentence) const {
    if (sentence.tokens.empty()) return "ε";
    if (!sentence.text && sentence.tokens.size() <= kHoverSentenceTokens) {
      sentence.text = language_.lexer().spell(sentence.tokens, sentence.rule, 0);
    }
    return excerpt(sentence.shown(grammar_), kHoverValueLength);
  }

  std::string shortest_sentence() const {
    const uint64_t length = facts_.shortest().length(symbol_);
    if (length >= ShortestSentences::kHuge) return "over 10^18 tokens";
    if (length > kHoverSentenceTokens) return fmt::format("{} tokens", length);
    Witness sentence{.rule = symbol_};
    facts_.shortest().append(symbol_, sentence.tokens);
    return sentence_line(std::move(sentence));
  }

  const Context& context_;
  const Document& document_;
  const Language& language_;
  const Grammar& grammar_;
  const Facts& facts_;
  const Verdicts& verdicts_;
  SymbolId symbol_;
  const RuleVerdict& verdict_;
  std::vector<const Flaw*> flaws_;
  Markup& markup_;
};

/// A token, a fragment, or a template that nothing uses.
void describe_plain_definition(const Language& language, const Rule& rule, Markup& markup) {
  const std::string_view kind = rule.kind == Rule::Kind::Token      ? "token"
                                : rule.kind == Rule::Kind::Fragment ? "fragment"
                                                                    : "unused template";
  markup.add_paragraph(fmt::format("{} · {} · {} lexer", markup.code(excerpt(rule.name)), markup.strong(kind),
                                   markup.prose(language.lexer_kind().name)));
  std::vector<Markup::Row> rows;
  if (!rule.alternatives.empty()) rows.emplace_back("defined as", definition_line(language.syntax(), rule));
  if (!rule.mode.empty()) rows.emplace_back("mode", excerpt(rule.mode));
  for (const PrecedenceLevel& level : language.syntax().precedence) {
    if (std::ranges::find(level.terminals, rule.name, &Expression::text) == level.terminals.end()) continue;
    rows.emplace_back("precedence", spelling_at(language.syntax(), level.where));
  }
  markup.add_rows(rows);
}

}  // namespace

void describe_rule(const Context& context, const Document& document, RuleId rule, HoveredPlace place, Markup& markup) {
  const Language& language = document.language();
  const SymbolId symbol = symbols_of_rules(document)[rule];
  if (symbol == kNone || language.grammar().is_terminal(symbol)) {
    describe_plain_definition(language, language.syntax().rules[rule], markup);
    const Rule& defined = language.syntax().rules[rule];
    const Expression* const only = sole_item(defined);
    if (has_diagram(defined) && (only == nullptr || !only->children.empty()))
      add_railroad(context, language, rule, {}, markup);
  } else {
    RuleHover(context, document, symbol, markup).write(place);
  }
}

}  // namespace earley::inline features
