#include "server/render/workbench/profile_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "server/render/json.h"

namespace earley::inline render {

namespace {

constexpr size_t kShownRivals = 3;
constexpr size_t kShownFlawsOfDecision = 2;

std::string amount(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string share_of_look_ahead(const Profile& profile, const DecisionProfile& decision) {
  const double percent = 100 * static_cast<double>(decision.tokens) / static_cast<double>(profile.tokens);
  return fmt::format("{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
}

std::span<const Profile::Ranked> first_decisions(const Profile& profile, uint64_t most) {
  return std::span(profile.ranking).first(static_cast<size_t>(std::min<uint64_t>(most, profile.ranking.size())));
}

std::string place_in_file(const SourceFile& file, uint32_t offset) {
  const Position at = file.position_of(offset, ColumnUnit::Character);
  return fmt::format("{}:{}:{}", printable(file.path()), at.line + 1, at.column + 1);
}

nlohmann::json place_in_input(const Profile::Input& input, uint32_t offset) {
  const Position at = input.file->position_of(input.span.begin + offset, ColumnUnit::Character);
  return {{"file", input.file->path()}, {"line", at.line + 1}, {"column", at.column + 1}};
}

std::string_view name_of_decision(DecisionProfile::Kind kind) {
  constexpr auto kNames = std::to_array<std::string_view>({"alternatives", "optional", "repetition", "operators"});
  return kNames.at(static_cast<size_t>(kind));
}

class ProfileWriter {
 public:
  ProfileWriter(const Language& language, const Profile& profile, Colour colour)
      : language_(language), syntax_(language.syntax()), profile_(profile), colour_(colour) {}

  std::string text(uint64_t most) const {
    std::string text = summary();
    const std::span<const Profile::Ranked> shown = first_decisions(profile_, most);
    for (size_t rank = 0; rank < shown.size(); ++rank) text += entry(rank + 1, shown[rank]);
    if (profile_.ranking.empty()) return text + "The next token settles every decision.\n";
    const size_t rest = profile_.ranking.size() - shown.size();
    return rest == 0
               ? text
               : text + fmt::format("\n{} more than the next token.\n",
                                    rest == 1 ? "1 more decision needs" : fmt::format("{} more decisions need", rest));
  }

 private:
  std::string summary() const {
    std::string notes;
    uint64_t read = 0;
    for (const Profile::Input& input : profile_.inputs) {
      read += input.outcome.tokens;
      if (input.outcome.end == Profiler::Outcome::End::Finished) continue;
      const bool has_failed = input.outcome.end == Profiler::Outcome::End::Failed;
      notes += fmt::format("{}: {} here, so the rest is not counted.\n",
                           place_in_file(*input.file, input.span.begin + input.outcome.offset),
                           has_failed ? "The parser stops" : "The look-ahead goes over the limit");
    }
    if (std::ranges::any_of(profile_.inputs, [](const Profile::Input& input) { return input.outcome.met_predicate; })) {
      notes += "Predicates are taken to hold.\n";
    }
    return inked(fmt::format("{} reads {} in {}. It makes {}, and looks at {} to make them.", language_.tool().name(),
                             amount(read, "token"), amount(profile_.inputs.size(), "text"),
                             amount(profile_.times, "decision"), amount(profile_.tokens, "token")),
                 Ink::Bold, colour_) +
           '\n' + notes;
  }

  std::string spelled(Location where) const {
    const std::string spelling = spelling_at(syntax_, where);
    return spelling.empty() ? "the empty alternative" : quoted_excerpt(spelling, 50);
  }

  std::string question(const DecisionProfile& decision) const {
    const std::string rule = quoted_excerpt(syntax_.rules[decision.rule].name);
    switch (decision.kind) {
      case DecisionProfile::Kind::Optional: return fmt::format("whether {} takes {}", rule, spelled(decision.where));
      case DecisionProfile::Kind::Repetition:
        return fmt::format("whether {} repeats {}", rule, spelled(decision.where));
      case DecisionProfile::Kind::Operators: return fmt::format("whether {} takes another operator", rule);
      default:
        return decision.where == syntax_.rules[decision.rule].where()
                   ? fmt::format("which alternative {} takes", rule)
                   : fmt::format("which of {} {} takes", spelled(decision.where), rule);
    }
  }

  std::string rivals(const DecisionProfile& decision) const {
    std::vector<std::string> ways;
    for (const uint32_t way : decision.longest.rivals) {
      const bool is_loop =
          decision.kind == DecisionProfile::Kind::Repetition || decision.kind == DecisionProfile::Kind::Operators;
      ways.push_back(way == decision.exit ? (is_loop ? "stopping" : "leaving it out")
                     : is_loop            ? "going on"
                                          : spelled(decision.ways[way]));
    }
    return listed(ways, "and", kShownRivals);
  }

  std::string entry(size_t rank, const Profile::Ranked& ranked) const {
    const DecisionProfile& decision = ranked.decision;
    std::string text = fmt::format(
        "\n{} {}: {}\n",
        inked(fmt::format("{}. {}", rank, share_of_look_ahead(profile_, decision)), Ink::Yellow, colour_),
        inked(place_in_file(*syntax_.files[decision.where.file], decision.where.span.begin), Ink::Bold, colour_),
        question(decision));
    const auto add = [&](std::string_view label, const std::string& value) {
      text += fmt::format("   {} {}\n", inked(padded_to(label, 8), Ink::Faint, colour_), value);
    };
    add("cost", fmt::format("{}, {:.1f} tokens on average", amount(decision.times, "time"),
                            static_cast<double>(decision.tokens) / static_cast<double>(decision.times)));
    if (decision.second_tries > 0) {
      add("retried", fmt::format("{} with the call stack{}", amount(decision.second_tries, "time"),
                                 decision.ties == 0 ? ""
                                                    : fmt::format(", and {} of those took the first of two ways",
                                                                  fmt::group_digits(decision.ties))));
    }
    const DecisionProfile::Look& look = decision.longest;
    const Profile::Input& input = profile_.inputs[look.text];
    add("longest",
        fmt::format("{} at {}: {}", amount(look.tokens, "token"),
                    place_in_file(*input.file, input.span.begin + look.span.begin),
                    quoted_excerpt(with_single_blanks(look.span.in(input.span.in(input.file->text()))), 60)));
    if (look.rivals.size() > 1) add("between", rivals(decision));
    for (const Flaw& flaw : std::span(ranked.flaws).first(std::min(ranked.flaws.size(), kShownFlawsOfDecision))) {
      add("flaw", fmt::format("{} in {} ({}): {}", shown_hash(flaw.id),
                              quoted_excerpt(language_.grammar().symbol(flaw.rule()).name), flaw.cause.title,
                              flaw.cause.explanation));
    }
    if (ranked.flaws.size() > kShownFlawsOfDecision)
      add("", fmt::format("and {} more", ranked.flaws.size() - kShownFlawsOfDecision));
    if (ranked.flaws.empty() && decision.ties > 0) add("flaw", "The search has not found it yet.");
    return text;
  }

  const Language& language_;
  const Syntax& syntax_;
  const Profile& profile_;
  Colour colour_;
};

nlohmann::json decision_json(const Language& language, const Profile& profile, const Profile::Ranked& ranked) {
  const DecisionProfile& decision = ranked.decision;
  nlohmann::json longest = place_in_input(profile.inputs[decision.longest.text], decision.longest.span.begin);
  longest["between"] = nlohmann::json::array();
  for (const uint32_t way : decision.longest.rivals) {
    longest["between"].push_back(way == decision.exit ? nlohmann::json()
                                                      : location_json(language.syntax(), decision.ways[way]));
  }
  nlohmann::json json = location_json(language.syntax(), decision.where);
  json.update({{"rule", language.syntax().rules[decision.rule].name},
               {"kind", name_of_decision(decision.kind)},
               {"times", decision.times},
               {"lookAhead", decision.tokens},
               {"maxLookAhead", decision.longest.tokens},
               {"retries", decision.second_tries},
               {"retryLookAhead", decision.tokens_of_second_tries},
               {"ties", decision.ties},
               {"longest", std::move(longest)},
               {"flaws", nlohmann::json::array()}});
  for (const Flaw& flaw : ranked.flaws) {
    json["flaws"].push_back({{"id", shown_hash(flaw.id)},
                             {"rule", language.grammar().symbol(flaw.rule()).name},
                             {"cause", flaw.cause.title}});
  }
  return json;
}

}  // namespace

std::string profile_text(const Language& language, const Profile& profile, uint64_t most, Colour colour) {
  return ProfileWriter(language, profile, colour).text(most);
}

nlohmann::json profile_json(const Language& language, const Profile& profile, uint64_t most) {
  constexpr auto kEnds = std::to_array<std::string_view>({"finished", "failed", "limit"});
  nlohmann::json json{{"tool", language.tool().name()},
                      {"times", profile.times},
                      {"lookAhead", profile.tokens},
                      {"inputs", nlohmann::json::array()},
                      {"decisions", nlohmann::json::array()}};
  for (const Profile::Input& input : profile.inputs) {
    nlohmann::json& row = json["inputs"].emplace_back(place_in_input(input, input.outcome.offset));
    row.update({{"tokens", input.outcome.tokens}, {"end", kEnds.at(static_cast<size_t>(input.outcome.end))}});
    if (input.outcome.met_predicate) row["caveat"] = "assumes that predicates hold";
  }
  for (const Profile::Ranked& ranked : first_decisions(profile, most)) {
    json["decisions"].push_back(decision_json(language, profile, ranked));
  }
  return json;
}

std::string decision_title(const Profile& profile, size_t rank) {
  const Profile::Ranked& ranked = profile.ranking[rank];
  return fmt::format("look-ahead #{}: {}, up to {}{}", rank + 1, share_of_look_ahead(profile, ranked.decision),
                     amount(ranked.decision.longest.tokens, "token"),
                     ranked.flaws.empty() ? "" : " · " + ranked.flaws.front().cause.title);
}

}  // namespace earley::inline render
