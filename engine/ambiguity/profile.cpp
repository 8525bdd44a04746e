#include "engine/ambiguity/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace earley::inline ambiguity {

namespace {

using DecisionKey = std::pair<Location, DecisionProfile::Kind>;

DecisionKey key_of(const DecisionProfile& decision) { return {decision.where, decision.kind}; }

/// For a parser that tells of no ties, and for a witness that has no text.
bool is_contested_in(const Flaw& flaw, const DecisionProfile& decision) {
  const auto has_competitor = [&](const Location& way) {
    return std::ranges::any_of(flaw.cause.competitors, [&](const Competitor& competitor) {
      return competitor.where.file == way.file && competitor.where.span.contains(way.span);
    });
  };
  return std::ranges::count_if(decision.ways, has_competitor) >= 2;
}

/// Finds where the parser has a tie on one witness after another.
class TieFinder {
 public:
  TieFinder(const Language& language, std::stop_token stop)
      : profiler_(language.tool().profiler()), lexer_(language.lexer_kind()), stop_(std::move(stop)) {}

  std::vector<DecisionKey> ties_on(const Witness& witness) {
    std::vector<DecisionKey> found;
    if (!witness.text) return found;
    profiler_->add({*witness.text, witness.rule, lexer_, stop_});
    for (const DecisionProfile& decision : profiler_->decisions()) {
      if (decision.ties == 0) continue;
      if (std::exchange(ties_[key_of(decision)], decision.ties) < decision.ties) found.push_back(key_of(decision));
    }
    return found;
  }

 private:
  std::unique_ptr<Profiler> profiler_;
  LexerKind lexer_;
  std::stop_token stop_;
  std::map<DecisionKey, uint64_t> ties_;
};

}  // namespace

Profile profile_of(const Profiler& profiler, std::vector<Profile::Input> inputs) {
  Profile profile{std::move(inputs)};
  for (DecisionProfile& decision : profiler.decisions()) {
    profile.times += decision.times;
    profile.tokens += decision.tokens;
    if (decision.tokens > decision.times) profile.ranking.push_back({std::move(decision)});
  }
  std::ranges::stable_sort(profile.ranking, [](const Profile::Ranked& one, const Profile::Ranked& other) {
    return std::tie(other.decision.tokens, one.decision.where) < std::tie(one.decision.tokens, other.decision.where);
  });
  return profile;
}

void link_flaws(const Language& language, std::span<const Flaw> flaws, Profile& profile, const std::stop_token& stop) {
  TieFinder finder(language, stop);
  for (const Flaw& flaw : flaws) {
    std::vector<DecisionKey> ties = finder.ties_on(flaw.witness);
    if (ties.empty() && flaw.sentence) ties = finder.ties_on(*flaw.sentence);
    for (Profile::Ranked& ranked : profile.ranking) {
      const bool belongs =
          ties.empty() ? is_contested_in(flaw, ranked.decision) : std::ranges::count(ties, key_of(ranked.decision)) > 0;
      if (belongs) ranked.flaws.push_back(flaw);
    }
  }
}

std::string why_no_profile(const Language& language) {
  const Tool& tool = language.tool();
  if (tool.parser() == ParserKind::Antlr && !tool.is_textbook()) {
    return fmt::format("it is not known that {} builds this grammar; `check` says why", tool.name());
  }
  return fmt::format(
      "a profile follows the look-ahead of a parser that ANTLR generates, and this grammar is for {}; `conflicts` "
      "shows "
      "where one token is not enough",
      tool.title());
}

}  // namespace earley::inline ambiguity
