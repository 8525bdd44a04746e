#include "engine/analysis/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "engine/analysis/best_readings.h"
#include "engine/analysis/causes/causes.h"
#include "engine/analysis/expected_tree.h"
#include "engine/analysis/explore/reading_list.h"
#include "engine/analysis/lost_sentence.h"
#include "engine/analysis/sample_files.h"
#include "engine/analysis/sample_lexer.h"
#include "engine/analysis/sentence_ends.h"
#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_notes.h"
#include "engine/analysis/tree_snapshots.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"

namespace earley::inline analysis {
namespace {

constexpr size_t kSampleAmbiguities = 3;
constexpr size_t kSampleReadings = 3;

class SampleRunner {
 public:
  SampleRunner(const Language& language, const SampleOptions& options)
      : language_(language),
        grammar_(language.grammar()),
        options_(options),
        parser_(language),
        ends_(grammar_),
        reservations_(language) {}

  std::vector<SampleResult> run() && {
    for (const Sample& sample : language_.tags().samples) {
      if (is_stopped()) break;
      if (rule_of_sample(language_, sample) == kNone) {
        fail(add_result(sample), "no such rule",
             {sample.from->where, Severity::Warning, "undefined-symbol",
              "There is no rule " + quoted_excerpt(sample.from->name) + " to parse this sample from."});
      } else if (sample.files.empty()) {
        run_text(add_result(sample), sample.text.text());
      } else {
        run_files(sample);
      }
    }
    if (is_stopped() && !results_.empty()) results_.pop_back();
    return std::move(results_);
  }

 private:
  bool is_stopped() const { return options_.stop.stop_requested(); }

  SampleResult& add_result(const Sample& sample) {
    return results_.emplace_back(SampleResult{
        .sample = &sample, .rule = rule_of_sample(language_, sample), .lexer = lexer_of_sample(language_, sample)});
  }

  static void fail(SampleResult& result, std::string obstacle, Diagnostic diagnostic) {
    result.obstacle = std::move(obstacle);
    result.diagnostics.push_back(std::move(diagnostic));
  }

  static void give_up(SampleResult& result, std::string reason) {
    result.status = SampleResult::Status::Unknown;
    fail(result, "over the limit",
         {{kMainFile, result.sample->tag.keyword}, Severity::Warning, "limit", std::move(reason)});
  }

  static void miss_file(SampleResult& result, std::string_view name, std::string_view problem) {
    fail(result, "no file",
         {{kMainFile, result.sample->tag.whole},
          Severity::Error,
          "missing-sample",
          fmt::format("{} {}.", quoted_excerpt(name, 120), problem)});
  }

  void run_files(const Sample& sample) {
    const FoundFiles found =
        options_.finder && options_.loader ? files_of_sample(language_, sample, options_.finder) : FoundFiles{};
    if (found.paths.size() > kMaxSampleFiles) {
      return give_up(add_result(sample),
                     fmt::format("This pattern matches more than the limit of {} files.", kMaxSampleFiles));
    }
    if (found.paths.empty()) {
      miss_file(add_result(sample), sample.files, found.problem.empty() ? "matches no file" : found.problem);
    }
    for (const std::string& path : found.paths) {
      if (is_stopped()) return;
      SampleResult& result = add_result(sample);
      if (!has_steps_for(result)) return;
      const LoadedFile loaded = options_.loader(path);
      result.file = loaded.file;
      if (loaded.file) {
        run_text(result, without_byte_order_mark(loaded.file->text()));
      } else {
        miss_file(result, path, loaded.problem);
      }
    }
  }

  bool has_steps_for(SampleResult& result) const {
    if (steps_ < step_limit_) return true;
    give_up(result, fmt::format("The samples above have used up the limit of {} steps for one grammar.", step_limit_));
    return false;
  }

  TextOptions text_options(SymbolId rule, LexerKind lexer) const {
    // With half of what is left at most, a few runaway samples leave enough for the others.
    const uint64_t left = step_limit_ - std::min(steps_, step_limit_);
    return {rule,
            lexer,
            {.step_limit = std::min(kMaxSampleSteps * language_.limit_factor(), left / 2),
             .stop = options_.stop,
             .wanted = wanted_}};
  }

  enum class Explain : uint8_t { No, Yes };

  Input read(std::string_view text, SymbolId rule, LexerKind lexer) {
    steps_ += text.size();
    return parser_.read(text, text_options(rule, lexer));
  }

  Parse parse(Input input, SymbolId rule, LexerKind lexer, Explain explain = Explain::No) {
    TextOptions options = text_options(rule, lexer);
    options.parse.explain_rejection = explain == Explain::Yes;
    Parse parse = parser_.parse_input(std::move(input), options);
    steps_ += parse.steps;
    if (!parse.accepted()) parse.forest = {};
    return parse;
  }

  static bool goes_on_from(const Parse& longer, const TokenStream& shorter) {
    const auto is_same = [](const Token& one, const Token& other) { return one.terminal == other.terminal; };
    return longer.forest.is_stream &&
           std::ranges::mismatch(shorter.tokens, longer.forest.tokens, is_same).in1 == shorter.tokens.end();
  }

  /// A comment cannot end its last line, so a sample that fails only there is tried again with a newline.
  Parse parse_sample(const SampleResult& result, std::string& text, SymbolId rule, LexerKind lexer) {
    Input input = read(text, rule, lexer);
    const bool is_exact = result.file || (result.sample->escaped && result.sample->parses == "0");
    if (is_exact) return parse(std::move(input), rule, lexer);

    const std::string line = text + '\n';
    std::optional<Parse> ended;
    const auto is_line_accepted = [&] {
      if (!ended) ended = parse(read(line, rule, lexer), rule, lexer);
      return ended->accepted();
    };
    // Where lines end in a token every sample needs one, and this shows it with one parse instead of two.
    const auto* const stream = std::get_if<TokenStream>(&input);
    if (stream == nullptr || !ends_.rules_out(*stream, rule) || !is_line_accepted() || !goes_on_from(*ended, *stream)) {
      Parse plain = parse(std::move(input), rule, lexer);
      // A sample's last token, too, may lack only the newline.
      const bool may_lack_newline = result.sample->parses == "0"
                                        ? plain.rejection.span.empty()
                                        : text.find('\n', plain.rejection.span.end) == std::string::npos;
      if (plain.outcome != Parse::Outcome::Rejected || !may_lack_newline || !is_line_accepted()) return plain;
    }
    text = line;
    return std::move(*ended);
  }

  bool would_accept(const SampleResult& result, SymbolId rule, LexerKind lexer) {
    std::string text = result.text;
    return parse_sample(result, text, rule, lexer).accepted();
  }

  void run_text(SampleResult& result, std::string_view text) {
    result.text = text;
    const bool needs_all_trees = ranks_trees_ || result.sample->tree || result.sample->snapshot;
    wanted_ = needs_all_trees ? ParseOptions::Wanted::AllTrees : ParseOptions::Wanted::SomeTrees;
    if (!has_steps_for(result)) return;
    result.parse = parse_sample(result, result.text, result.rule, result.lexer);
    if (result.parse.outcome == Parse::Outcome::Rejected) {
      result.parse = parse(read(text, result.rule, result.lexer), result.rule, result.lexer, Explain::Yes);
    }
    result.added_newline = result.text.size() > text.size();
    if (result.parse.outcome == Parse::Outcome::Cancelled) return;
    if (result.parse.outcome == Parse::Outcome::OverLimit) return give_up(result, result.parse.limit);
    result.reservation = reservations_.about(result.parse, result.rule, result.lexer);
    if (result.parse.accepted())
      result.count = count_trees(result.parse.forest, options_.stop, language_.limit_factor());
    // A count that is not known is still more than 1.
    const std::string& expected = result.sample->parses;
    if (result.count.is_unknown() && expected != "any" && expected != "0" && expected != "1") {
      return give_up(result, std::string(kCountOverLimit));
    }
    // With other tokens, the real parser may well reject it.
    if (result.reservation.voids_result || (result.reservation.doubts_tokens && result.sample->parses == "0")) {
      result.status = SampleResult::Status::Unknown;
      result.obstacle = "unknown";
      return;
    }
    if (result.count.clamped > 1) {
      result.ambiguities = smallest_ambiguous_spans(result.parse.forest, kSampleAmbiguities, kSampleReadings);
      result.reading = language_.tool().reading(result.parse.forest, result.lexer);
    }
    judge(result);
  }

  void judge(SampleResult& result) {
    const std::string& expected = result.sample->parses;
    const bool count_holds = expected == "any" ? result.parse.accepted() : expected == result.count.text;
    if (!count_holds) {
      if (!result.parse.accepted()) {
        report_rejection(result);
      } else if (expected == "0") {
        report(result, whole_text(result), Severity::Error, "accepted-sample",
               fmt::format("This must be rejected, but {} accepts it{}.", rule_name(result.rule),
                           result.added_newline ? " with a final newline" : ""));
      } else {
        report_count(result);
      }
    }
    if (result.sample->tree && result.parse.accepted()) {
      if (auto mismatch = check_expected_tree(language_, result)) result.diagnostics.push_back(std::move(*mismatch));
    }
    judge_by_tool(result);
    if (result.sample->snapshot && options_.checks_snapshots) judge_by_snapshot(result);
    if (result.diagnostics.empty()) result.status = SampleResult::Status::Passed;
  }

  void judge_by_tool(SampleResult& result) const {
    // While a rule is half typed, the tool has no parser.
    if (has_errors_) return;
    if (result.reservation.doubts_tokens) {
      result.tool = {.reason = std::string(kDoubtedTokens)};
      return;
    }
    const ToolRun& run = result.tool = language_.tool().run(
        {result.text, result.rule, result.lexer, result.parse.forest, options_.stop, result.sample->lexer.has_value()});
    const auto tell = [&](Severity severity, std::string_view code, const std::string& headline) {
      report(result, run.where.empty() && run.where.begin == 0 ? whole_text(result) : run.where, severity, code,
             headline + run.reason)
          .related = run.related;
    };
    const bool is_reject = result.sample->parses == "0";
    if (run.parsers_disagree) {
      tell(Severity::Warning, "unclear-parser", "");
    } else if (is_reject && run.stops_early && std::ranges::count(grammar_.entries, result.rule) > 0) {
      tell(Severity::Warning, "missing-eof", "");
    } else if (!is_reject && result.parse.accepted() && run.accepts == Answer::No) {
      tell(Severity::Error, "lost-sample", "The grammar allows this sample, but its parser does not. ");
    }
  }

  void judge_by_snapshot(SampleResult& result) {
    if (has_errors_ || !result.parse.accepted() || result.tool.accepts == Answer::No) return;
    const std::string path = snapshot_path(language_, *result.sample, result.file->path());
    const auto subject = std::tuple(result.file->path(), result.rule, result.lexer.name);
    if (snapshot_subjects_.try_emplace(path, subject).first->second != subject) {
      report(result, {}, Severity::Error, "missing-snapshot",
             fmt::format("{} is the snapshot of another sample. Give this tag a folder of its own with `snapshot=`.",
                         printable(path)));
    } else if (std::optional<SnapshotFinding> finding = check_snapshot(language_, result, path, options_)) {
      report(result, finding->where, finding->severity, finding->code, std::move(finding->message));
    }
  }

  static Span whole_text(const SampleResult& result) { return {0, static_cast<uint32_t>(result.text.size())}; }

  std::string rule_name(SymbolId rule) const { return quoted_excerpt(grammar_.symbol(rule).name); }

  static Diagnostic& report(SampleResult& result, Span span, Severity severity, std::string_view code,
                            std::string message) {
    if (result.file) {
      const auto skipped = static_cast<uint32_t>(result.file->text().size() - result.text.size());
      result.places_in_file[result.diagnostics.size()] = {span.begin + skipped, span.end + skipped};
      const Position at = result.file->position_of(span.begin + skipped, ColumnUnit::Character);
      message = fmt::format("{}:{}:{}: {}", printable(result.file->path()), at.line + 1, at.column + 1, message);
    }
    if (!result.reservation.note.empty()) message += " (" + result.reservation.note + ")";
    return result.diagnostics.emplace_back(Diagnostic{result.locate(span), severity, code, std::move(message)});
  }

  void report_rejection(SampleResult& result) {
    find_offers(result);
    std::string message = fmt::format("{} rejects this sample: {}.", rule_name(result.rule),
                                      describe_rejection(grammar_, result.text, result.parse.rejection));
    TokenNotes tokens =
        explain_tokens(language_, result.text, text_options(result.rule, result.lexer), result.parse.rejection);
    if (!tokens.sentences.empty()) message += ' ' + tokens.sentences;
    if (result.offered_rule != kNone) {
      message += fmt::format(" The start symbol accepts it: write `@sample(from={})`.",
                             excerpt(grammar_.symbol(result.offered_rule).name));
    }
    if (result.offered_lexer) {
      message += fmt::format(" The {0} lexer accepts it: if that is the one you use, add `@lexer {0}`.",
                             result.offered_lexer->name);
    }
    Diagnostic& diagnostic =
        report(result, result.parse.rejection.span, Severity::Error, "rejected-sample", std::move(message));
    diagnostic.related = std::move(tokens.related);
    if (auto declaration = declaration_that_rejects(language_, result.text, text_options(result.rule, result.lexer))) {
      diagnostic.related.push_back(std::move(*declaration));
    }
  }

  void find_offers(SampleResult& result) {
    if (!result.sample->from && result.rule != grammar_.start && would_accept(result, grammar_.start, result.lexer)) {
      result.offered_rule = grammar_.start;
    }
    if (result.sample->lexer || language_.tags().lexer || language_.named_parser()) return;
    const std::optional<LexerKind> other = language_.notation().lexer_named(result.lexer.rival);
    if (other && would_accept(result, result.rule, *other)) result.offered_lexer = other;
  }

  void report_count(SampleResult& result) const {
    const std::string& expected = result.sample->parses;
    std::string message = "This sample has " + describe_count(result.count);
    if (expected != "1") message += ", not " + (expected == "infinite" ? "infinitely many" : excerpt(expected));
    if (result.ambiguities.empty()) {
      report(result, whole_text(result), Severity::Warning, "ambiguous-sample", message + ".");
      return;
    }
    AmbiguousSpan place = result.ambiguities.front();
    const ReadingList list(language_, result.parse.forest, result.text, result.lexer, result.reading);
    const BestReadings& first = list.first();
    const bool has_choice =
        move_to_front(first.trees.front(), place.readings) && !first.standings.front().preferred_by.empty();
    const Syntax& syntax = language_.syntax();
    std::vector<Reading> readings;
    if (result.count.clamped == place.readings.size() && result.count.clamped == first.trees.size()) {
      for (const Tree& tree : first.trees) readings.push_back(list.caption_of(tree));
    } else {
      readings = contrast(syntax, grammar_, place.readings, words_in(result.text));
    }
    const std::optional<Cause> cause =
        find_cause_in_text(language_, {place.readings[0], place.readings[1]}, words_in(result.text));
    Diagnostic& diagnostic =
        report(result, place.span, Severity::Warning, "ambiguous-sample",
               message + (cause ? fmt::format(" ({}): ", cause->title) : ": ") + side_by_side(readings) +
                   (has_choice ? fmt::format(". {} takes the first.", capitalised(language_.tool().title())) : ""));
    if (cause) diagnostic.message += '\n' + as_sentence(cause->explanation);
    for (const Reading& reading : readings) {
      diagnostic.related.push_back(
          {alternative_location(syntax, grammar_, reading.production),
           reading.text + " uses " + describe_alternative(syntax, grammar_, reading.production)});
    }
  }

  const Language& language_;
  const Grammar& grammar_;
  const SampleOptions& options_;
  TextParser parser_;
  SentenceEnds ends_;
  Reservations reservations_;
  bool has_errors_ = language_.has_errors();
  /// With a step for each byte, since the texts are kept too.
  uint64_t steps_ = 0;
  const uint64_t step_limit_ = kMaxStepsOfAllSamples * language_.limit_factor();
  const bool ranks_trees_ = ReadingRanker(language_).is_weighted() || language_.tags().model.has_value();
  /// For the sample at hand.
  ParseOptions::Wanted wanted_ = ParseOptions::Wanted::AllTrees;
  /// By a snapshot's path: the file, the rule and the lexer that it shows.
  std::map<std::string, std::tuple<std::string, SymbolId, std::string_view>> snapshot_subjects_;
  std::vector<SampleResult> results_;
};

}  // namespace

Location SampleResult::locate(Span span) const {
  return {kMainFile, sample->text.text().empty() ? sample->tag.whole : sample->text.in_file(span)};
}

std::vector<SampleResult> run_samples(const Language& language, const SampleOptions& options) {
  if (language.tags().samples.empty() || language.grammar().start == kNone) return {};
  return SampleRunner(language, options).run();
}

SymbolId rule_of_sample(const Language& language, const Sample& sample) {
  const Grammar& grammar = language.grammar();
  if (sample.from) return grammar.find_rule(sample.from->name);
  const SymbolId touched =
      sample.tag.touched == kNone ? kNone : grammar.find_rule(language.syntax().rules[sample.tag.touched].name);
  return touched == kNone ? grammar.start : touched;
}

}  // namespace earley::inline analysis
