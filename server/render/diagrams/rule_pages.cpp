#include "server/render/diagrams/rule_pages.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/syntax/walk.h"
#include "engine/text/display.h"

namespace earley::inline render {

namespace {

/// Both paths of a flaw should be in view at once.
constexpr uint32_t kRowsOfAFlaw = 30;
constexpr size_t kMostFlawsDrawn = 12;
constexpr size_t kMostUsersListed = 200;
constexpr size_t kLongestPageName = 120;

Link link_to_flaw(RuleId rule, const Flaw& flaw) {
  const std::vector<Competitor>& places = flaw.cause.competitors;
  return {PageAddress{.rule = rule, .flaw = flaw.id}, places.empty() ? std::nullopt : std::optional(places[0].where)};
}

Phrases flaw_paragraph(const Flaw& flaw, size_t number, size_t count) {
  const std::string which = count == 1 ? "Flaw" : fmt::format("Flaw {} of {}", number, count);
  Phrases line{{fmt::format("{}: {}.", which, flaw_title(flaw)), Look::Strong}, {" "}};
  append(line, prose_of(flaw_sentence(flaw)));
  return line;
}

}  // namespace

RulePages::RulePages(const Language& language, const Verdicts& verdicts, bool as_written)
    : language_(language),
      rules_(language.syntax()),
      as_written_(as_written),
      flaws_(flaws_by_rule(language, verdicts)),
      users_(language.syntax().rules.size()) {
  for (RuleId user = 0; user < users_.size(); ++user) {
    const Rule& rule = language.syntax().rules[user];
    walk_rule(rule, [&](const Expression& expression) {
      const RuleId used = expression.kind == Expression::Kind::Name ? rules_.used_by(rule, expression) : RuleId(kNone);
      if (used == kNone || used == user || !has_diagram(rule)) return;
      if (users_[used].empty() || users_[used].back() != user) users_[used].push_back(user);
    });
  }
}

Phrases RulePages::heading(RuleId id) const {
  const Rule& rule = language_.syntax().rules[id];
  std::vector<Phrases> parameters;
  for (const Expression& parameter : rule.parameters) parameters.push_back({{excerpt(parameter.text), Look::Faint}});
  Phrases line{{excerpt(rule.name, kLongestPageName), Look::Strong, Link{.where = rule.where()}}};
  if (rule.kind != Rule::Kind::Rule)
    line.push_back({rule.kind == Rule::Kind::Token ? "  token" : "  fragment", Look::Faint});
  if (!parameters.empty()) line.push_back({"  template of ", Look::Faint});
  append_list(line, std::move(parameters), ", ", kMostUsersListed);
  return line;
}

void RulePages::add_diagram(RuleId rule, const Flaw* flaw, Page& page) const {
  const RailroadOptions options{page.columns(), flaw == nullptr ? kMaxDiagramRows : kRowsOfAFlaw, as_written_, flaw};
  page.add_drawing(railroad_of(language_, rules_, rule, options), language_.syntax().rules[rule].name);
}

void RulePages::add_flaw_list(RuleId rule, const Flaw* shown, Page& page) const {
  Page::Grid grid;
  for (const Flaw* flaw : flaws_[rule]) {
    const std::string title = fmt::format("{}. {}", grid.size() + 1, flaw_title(*flaw));
    const std::string witness = flaw->witness.shown(language_.grammar());
    grid.push_back(
        {{flaw == shown ? Phrase{title, Look::Strong} : Phrase{title, Look::Prose, link_to_flaw(rule, *flaw)}},
         {{witness.empty() ? "ε" : excerpt(witness, kLongestPageName), Look::Code}}});
  }
  page.add_subheading(counted(grid.size(), "flaw"));
  page.add_grid(grid, Page::GridKind::List);
}

void RulePages::add_users(RuleId rule, Page& page) const {
  if (users_[rule].empty()) return;
  std::vector<Phrases> users;
  for (const RuleId id : users_[rule]) {
    const Rule& user = language_.syntax().rules[id];
    users.push_back({{excerpt(user.name, kLongestPageName), user.kind == Rule::Kind::Rule ? Look::Rule : Look::Token,
                      Link{PageAddress{.rule = id}, user.where()}}});
  }
  Phrases line{{"Used by", Look::Faint}, {" "}};
  append_list(line, std::move(users), ", ", kMostUsersListed);
  page.add_paragraph(line);
}

PageAddress RulePages::write_live(PageAddress address, Page& page) const {
  const RuleId rule = address.rule;
  const std::vector<const Flaw*>& flaws = flaws_[rule];
  auto chosen = std::ranges::find_if(flaws, [&](const Flaw* flaw) { return flaw->id == address.flaw; });
  if (chosen == flaws.end()) {
    address.flaw.reset();
    chosen = flaws.begin();
  }
  const Flaw* const flaw = address.is_plain || flaws.empty() ? nullptr : *chosen;

  Phrases line = heading(rule);
  const auto add_link = [&](std::string text, const PageAddress& to) {
    page.append_shortcut(line, std::move(text), to);
  };
  if (flaw != nullptr) add_link("without the flaw", {.rule = rule, .is_plain = true});
  if (flaw == nullptr && !flaws.empty()) add_link(counted(flaws.size(), "flaw"), {.rule = rule});
  if (language_.syntax().rules[rule].kind == Rule::Kind::Rule)
    add_link("in the tables", {PageAddress::View::Table, rule});
  page.begin_section(address, line);

  if (flaw != nullptr) page.add_paragraph(flaw_paragraph(*flaw, chosen - flaws.begin() + 1, flaws.size()));
  add_diagram(rule, flaw, page);
  if (flaws.size() > 1) add_flaw_list(rule, flaw, page);
  add_users(rule, page);
  return address;
}

void RulePages::write_whole(RuleId rule, Page& page) const {
  page.begin_section({.rule = rule}, heading(rule));
  add_diagram(rule, nullptr, page);
  const std::vector<const Flaw*>& flaws = flaws_[rule];
  for (size_t index = 0; index < flaws.size(); ++index) {
    page.add_paragraph(flaw_paragraph(*flaws[index], index + 1, flaws.size()));
    if (index < kMostFlawsDrawn) add_diagram(rule, flaws[index], page);
  }
  add_users(rule, page);
}

}  // namespace earley::inline render
