#include "engine/ambiguity/baseline/baseline.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>
#include <unordered_set>

#include "engine/ambiguity/flaws/fingerprints.h"
#include "engine/ambiguity/warnings.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline ambiguity {

namespace {

constexpr uint32_t kAlternativeHashMask = 0xFFFFFF;
constexpr size_t kLongestSummaryPart = 100;

uint64_t hash_without_blanks(std::string_view text) {
  std::string dense(text);
  std::erase_if(dense, [](unsigned char byte) { return std::isspace(byte) != 0; });
  return stable_hash(dense);
}

std::string summary_of(std::string_view subject, std::string_view text) {
  return with_single_blanks(fmt::format("{}: {}", printable(subject), excerpt(text, kLongestSummaryPart)));
}

/// Gives each finding the id and the summary that a baseline knows it by.
class FindingNamer {
 public:
  explicit FindingNamer(const Language& language)
      : syntax_(language.syntax()), grammar_(language.grammar()), fingerprints_(language) {
    for (RuleId rule = 0; rule < syntax_.rules.size(); ++rule) {
      for (const Definition& definition : syntax_.rules[rule].definitions) {
        if (!syntax_.rules[rule].implicit) definitions_.emplace(Location{definition.name.file, definition.whole}, rule);
      }
    }
  }

  /// The flaws, the conflicts, the overlapping tokens, the unused tags, the samples' diagnostics, and the others.
  std::vector<KnownFinding> name_all(const AllFindings& findings) {
    std::vector<KnownFinding> named;
    if (const Verdicts* const verdicts = findings.verdicts) {
      for (const Flaw& flaw : verdicts->flaws) named.push_back(name(flaw));
      for (const ExplainedConflict& conflict : verdicts->conflicts) named.push_back(name(conflict));
      for (const TokenAmbiguity& overlap : verdicts->token_ambiguities) named.push_back(name(overlap));
      for (const Diagnostic& diagnostic : verdicts->unused_tags) named.push_back(name(diagnostic));
    }
    for (const SampleResult& sample : findings.samples) {
      for (const Diagnostic& diagnostic : sample.diagnostics) named.push_back(name(diagnostic, sample));
    }
    for (const Diagnostic& diagnostic : findings.others) named.push_back(name(diagnostic));
    return named;
  }

  /// With what yacc declares for its tokens, since an operator that loses its precedence is a new flaw.
  uint32_t hash_of_alternative(ProductionId id) {
    uint64_t hash = stable_hash({fingerprints_.of_alternative(id), grammar_.production(id).dynamic_precedence});
    const auto add_rank = [&](SymbolId symbol) {
      if (!grammar_.declares_precedence() || !grammar_.is_terminal(symbol) || grammar_.ranks[symbol].level == kNone)
        return;
      hash = stable_hash({hash, stable_hash(grammar_.symbol(symbol).name),
                          static_cast<uint64_t>(grammar_.ranks[symbol].associativity)});
    };
    std::ranges::for_each(grammar_.rhs(id), add_rank);
    if (grammar_.production(id).precedence != kNone) add_rank(grammar_.production(id).precedence);
    return static_cast<uint32_t>(hash) & kAlternativeHashMask;
  }

 private:
  KnownFinding name(const Flaw& flaw) const {
    return {flaw.severity(), "ambiguous-rule", flaw.id,
            summary_of(grammar_.symbol(flaw.rule()).name + ", " + flaw.cause.title, flaw.witness.shown(grammar_))};
  }

  KnownFinding name(const ExplainedConflict& conflict) {
    // Which of a state's items stands for a shift depends on the order of the rules.
    const uint64_t one = conflict.conflict.has_shift() ? 0 : hash_of_place(conflict.sides[0].move.where);
    const uint64_t other = hash_of_place(conflict.sides[1].move.where);
    return {Severity::Warning, "conflict",
            stable_hash({std::min(one, other), std::max(one, other), stable_hash(conflict.token)}),
            summary_of(conflict.rule, fmt::format("{} before {}", conflict.kind, conflict.token))};
  }

  KnownFinding name(const TokenAmbiguity& overlap) const {
    std::set<std::string> names;
    for (const SymbolId terminal : overlap.terminals) {
      if (terminal != kNone) names.insert(grammar_.symbol(terminal).name);
    }
    const std::string summary = summary_of("tokens", fmt::to_string(fmt::join(names, " and ")));
    return {overlap.settled.empty() ? Severity::Warning : Severity::Information, "ambiguous-token",
            stable_hash(summary), summary};
  }

  static KnownFinding name(const Diagnostic& diagnostic, const SampleResult& result) {
    const std::string subject = result.file ? std::filesystem::path(result.file->path()).filename().string()
                                            : result.sample->files + result.sample->text.text();
    return {diagnostic.severity, std::string(diagnostic.code),
            stable_hash({stable_hash(diagnostic.code), hash_without_blanks(subject)}), summary_of("sample", subject)};
  }

  KnownFinding name(const Diagnostic& diagnostic) {
    const RuleId rule = rule_around(diagnostic.where);
    const std::string headline = with_short_headline(diagnostic.message);
    return {diagnostic.severity, std::string(diagnostic.code),
            stable_hash({stable_hash(diagnostic.code), hash_of_place(diagnostic.where)}),
            summary_of(rule == kNone ? "file" : syntax_.rules[rule].name, headline.substr(0, headline.find('\n')))};
  }

  RuleId rule_around(Location where) const {
    auto around = definitions_.upper_bound({where.file, {where.span.begin, kNone}});
    if (around == definitions_.begin() || (--around)->first.file != where.file) return kNone;
    return around->first.span.contains(where.span) ? around->second : RuleId(kNone);
  }

  /// Of its alternative; or else of its rule; or else of its text.
  uint64_t hash_of_place(Location where) {
    const RuleId rule = rule_around(where);
    if (rule == kNone) return hash_without_blanks(syntax_.text_at(where));
    const std::vector<Alternative>& alternatives = syntax_.rules[rule].alternatives;
    const auto around = std::ranges::find_if(alternatives, [&](const Alternative& each) {
      return each.where.file == where.file && each.where.span.contains(where.span);
    });
    return around == alternatives.end() ? stable_hash(syntax_.rules[rule].name)
                                        : fingerprints_.of_rule(rule)[around - alternatives.begin()];
  }

  const Syntax& syntax_;
  const Grammar& grammar_;
  Fingerprints fingerprints_;
  std::map<Location, RuleId> definitions_;
};

/// A search may tell one of these several times, in ways that change with its course.
bool is_told_in_passing(const KnownFinding& finding) {
  return finding.code == "conflict" || finding.code == "ambiguous-token";
}

bool is_written_rule(const Language& language, SymbolId symbol) {
  const Symbol& own = language.grammar().symbol(symbol);
  return !own.is_helper() && !language.syntax().rules[own.rule].implicit;
}

/// One flaw can be harmless in one witness and not in another, so of an old flaw only the same witness tells.
bool is_worse(const KnownFinding& now, const KnownFinding& before, bool was_there_anyway) {
  const auto witness_of = [](const std::string& summary) {
    return summary.substr(std::min(summary.find(": "), summary.size()));
  };
  return now.severity < before.severity && (!was_there_anyway || witness_of(now.summary) == witness_of(before.summary));
}

/// By finding: the index of its entry in the baseline, or kNone.
std::vector<uint32_t> entries_of(std::span<const KnownFinding> found, std::span<const KnownFinding> known) {
  std::vector<uint32_t> entries(found.size(), kNone);
  std::vector<bool> is_taken(known.size());
  const auto match_by = [&](const auto& key_of) {
    std::multimap<decltype(key_of(known[0])), uint32_t> free;
    for (uint32_t entry = 0; entry < known.size(); ++entry) {
      if (!is_taken[entry]) free.emplace(key_of(known[entry]), entry);
    }
    for (size_t index = 0; index < found.size(); ++index) {
      const auto match = entries[index] == kNone ? free.find(key_of(found[index])) : free.end();
      if (match == free.end()) continue;
      entries[index] = match->second;
      is_taken[match->second] = true;
      if (!is_told_in_passing(found[index])) free.erase(match);
    }
  };
  match_by([](const KnownFinding& each) { return each.id; });
  match_by([](const KnownFinding& each) { return each.code + each.summary; });
  return entries;
}

}  // namespace

std::vector<Diagnostic> AllFindings::diagnostics() const {
  std::vector<Diagnostic> all = verdicts != nullptr ? verdicts->diagnostics : std::vector<Diagnostic>();
  for (const SampleResult& sample : samples)
    all.insert(all.end(), sample.diagnostics.begin(), sample.diagnostics.end());
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

GrammarBaseline baseline_of(const AllFindings& findings) {
  FindingNamer namer(findings.language);
  GrammarBaseline baseline;
  std::unordered_set<uint64_t> told;
  for (KnownFinding& finding : namer.name_all(findings)) {
    if (!is_told_in_passing(finding) || told.insert(finding.id).second) baseline.findings.push_back(std::move(finding));
  }
  const Grammar& grammar = findings.language.grammar();
  const auto may_have_flaws = [&](SymbolId rule) {
    const Verdict verdict = findings.verdicts->rules[rule].verdict;
    return verdict == Verdict::Ambiguous || verdict == Verdict::Unknown;
  };
  if (findings.verdicts == nullptr || grammar.start == kNone || std::ranges::none_of(grammar.rules(), may_have_flaws))
    return baseline;
  for (const ProductionId id : grammar.productions()) {
    const SymbolId rule = grammar.production(id).lhs;
    if (is_written_rule(findings.language, rule))
      baseline.alternatives[printable(grammar.symbol(rule).name)].push_back(namer.hash_of_alternative(id));
  }
  return baseline;
}

NewFindings new_findings(const AllFindings& findings, const GrammarBaseline& baseline) {
  const Language& language = findings.language;
  FindingNamer namer(language);
  const std::vector<KnownFinding> found = namer.name_all(findings);
  const std::vector<uint32_t> entries = entries_of(found, baseline.findings);
  NewFindings fresh;
  std::set<uint32_t> met(entries.begin(), entries.end());
  met.erase(kNone);
  fresh.gone_count = baseline.findings.size() - met.size();

  // This takes the findings in the order of `name_all`.
  size_t next = 0;
  const auto is_known = [&](bool was_there_anyway = false) {
    const uint32_t entry = entries[next];
    const KnownFinding& now = found[next++];
    const bool known = entry == kNone ? was_there_anyway : !is_worse(now, baseline.findings[entry], was_there_anyway);
    fresh.known_count += known ? 1 : 0;
    return known;
  };
  const auto add_new = [&](std::span<const Diagnostic> diagnostics, std::vector<Diagnostic>& kept) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (!is_known()) kept.push_back(diagnostic);
    }
  };
  const auto is_old_step = [&](const TreeNode& node) {
    if (node.is_token() || !is_written_rule(language, node.symbol)) return true;
    const auto rule = baseline.alternatives.find(printable(language.grammar().symbol(node.symbol).name));
    return rule != baseline.alternatives.end() &&
           std::ranges::count(rule->second, namer.hash_of_alternative(node.production)) > 0;
  };
  if (const Verdicts* const verdicts = findings.verdicts) {
    Verdicts news{.warns_of_conflicts = verdicts->warns_of_conflicts};
    for (const Flaw& flaw : verdicts->flaws) {
      const auto is_old = [&](const Tree& tree) { return std::ranges::all_of(tree.nodes, is_old_step); };
      fresh.is_known_flaw.push_back(is_known(std::ranges::all_of(flaw.trees, is_old)));
      if (!fresh.is_known_flaw.back()) news.flaws.push_back(flaw);
    }
    for (const ExplainedConflict& conflict : verdicts->conflicts) {
      if (!is_known()) news.conflicts.push_back(conflict);
    }
    for (const TokenAmbiguity& overlap : verdicts->token_ambiguities) {
      if (!is_known()) news.token_ambiguities.push_back(overlap);
    }
    add_new(verdicts->unused_tags, news.unused_tags);
    fresh.diagnostics = warnings_of(language, news);
  }
  for (const SampleResult& sample : findings.samples) add_new(sample.diagnostics, fresh.diagnostics);
  add_new(findings.others, fresh.diagnostics);
  return fresh;
}

}  // namespace earley::inline ambiguity
