#include <fmt/format.h>

#include <algorithm>

#include "engine/analysis/caveats.h"
#include "engine/analysis/lost_sentence.h"
#include "engine/analysis/text_parser.h"
#include "engine/analysis/token_notes.h"
#include "engine/frontend/wording.h"
#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "engine/treebank/weighted_parser.h"
#include "server/cli/arguments.h"
#include "server/cli/check_report.h"
#include "server/cli/parse_export.h"
#include "server/cli/progress_line.h"
#include "server/cli/workbench/model_parse.h"
#include "server/cli/workbench/ranked_parse.h"
#include "server/native/threads.h"
#include "server/render/folded_view.h"
#include "server/render/json.h"
#include "server/render/text.h"

namespace earley::inline cli {
namespace {

/// How much is shown where no flag asks for more.
constexpr size_t kOverviewPlaces = 3;
constexpr size_t kOverviewReadings = 4;
constexpr size_t kOverviewWarnings = 3;
constexpr size_t kOverviewTreeNodes = 400;
/// About a twentieth of a second.
constexpr size_t kQuietParseReports = 64;

struct ParseArguments {
  GrammarArguments grammar;
  std::vector<std::string> paths;
  std::optional<std::string> text;
  ExportOptions exports;
  bool lines = false;
  bool json = false;

  InputArguments only_input() const { return {paths.empty() ? std::nullopt : std::optional(paths.front()), text}; }
};

/// A tool's tree has line ends and tabs of its own. Other control characters must not reach a terminal.
std::string printable_lines(std::string_view text) {
  std::string shown;
  for (size_t end = text.find_first_of("\n\t"); end != std::string_view::npos; end = text.find_first_of("\n\t")) {
    (shown += printable(text.substr(0, end))) += text[end];
    text.remove_prefix(end + 1);
  }
  return shown + printable(text);
}

class ParseRun {
 public:
  ParseRun(const ParseArguments& arguments, const Console& console)
      : arguments_(arguments),
        console_(console),
        format_(arguments.json ? "json" : arguments.exports.format),
        language_(arguments.grammar.load(console)),
        start_(arguments.grammar.start_in(*language_)),
        input_(has_many_files() ? nullptr : arguments.only_input().read(console)),
        parser_(*language_),
        reservations_(*language_),
        ranking_(*language_, arguments.exports, console),
        weighted_parser_(*language_, parser_),
        marks_(NameMarks::of(*language_)) {}

  int run() { return finish(has_many_files() ? run_files() : run_input()); }

 private:
  bool has_many_files() const { return arguments_.paths.size() > 1; }
  /// There are several, so each has its name, and in plain text no more than its count.
  bool lists_sentences() const { return arguments_.lines || has_many_files(); }

  /// A file that cannot be read or printed does not stop the others.
  int run_files() {
    int worst = kExitClean;
    size_t clean = 0;
    for (const std::string& path : arguments_.paths) {
      int status = kExitCouldNotRun;
      input_.reset();
      fallback_.reset();
      try {
        input_ = InputArguments{path}.read(console_);
        status = run_input();
      } catch (const CommandError& error) {
        const std::string message = (input_ ? path + ": " : "") + error.what();
        console_.complain(message);
        if (format_ == "json") console_.out << json_line({{"file", path}, {"error", message}}) << '\n';
        if (!arguments_.lines) print_missing_tree();
      }
      console_.out.flush();
      worst = std::max(worst, status);
      clean += status == kExitClean ? 1 : 0;
    }
    if (format_ == "text") {
      const std::string total = fmt::format("{} of {} accepted", clean, counted(arguments_.paths.size(), "file"));
      console_.out << '\n' << inked(total, worst == kExitClean ? Ink::Green : Ink::Red, console_.colour) << '\n';
    }
    return worst;
  }

  int run_input() {
    const bool needs_heading =
        format_ == "tool" || format_ == "tokens" || format_ == "leftmost" || format_ == "rightmost";
    if (has_many_files() && needs_heading) console_.out << "==> " << printable(input_->path()) << " <==\n";
    const uint32_t lines = input_->line_count() - (input_->line(input_->line_count() - 1).empty() ? 1 : 0);
    ranking_.expect_sentences(arguments_.lines ? lines : 1);
    if (!arguments_.lines) return run_sentence({0, static_cast<uint32_t>(input_->text().size())});
    int status = kExitClean;
    for (uint32_t line = 0; line < lines; ++line) status = std::max(status, run_sentence(input_->line(line)));
    return status;
  }

  std::string row_of(nlohmann::json json) const {
    if (has_many_files()) json["file"] = input_->path();
    if (fallback_) {
      json["fallback"] = true;
      json["readings"] = nlohmann::json::array({{{"tree", write_bracket_tree(*fallback_)}}});
    }
    return json_line(json);
  }

  bool has_overview() const { return !arguments_.exports.is_asked_for() && format_ == "text" && !lists_sentences(); }

  /// The least that gives what is to be printed.
  ParseOptions::Wanted wanted_of_parse() const {
    const ExportOptions& exports = arguments_.exports;
    if (ranking_.always_ranks() || exports.forest || exports.tree || exports.trees)
      return ParseOptions::Wanted::AllTrees;
    // Bison's GLR parser fails at a fork.
    if (language_->tool().parser() == ParserKind::Glr) return ParseOptions::Wanted::SomeTrees;
    if (format_ == "tool") return ParseOptions::Wanted::Acceptance;
    const bool shows_a_tree = has_overview() || exports.is_asked_for() || !language_->tags().heads.empty();
    return shows_a_tree ? ParseOptions::Wanted::SomeTrees : ParseOptions::Wanted::Count;
  }

  TextOptions options_for(ParseOptions::Wanted wanted) const {
    return {.start = start_, .parse = {.step_limit = kMaxParseSteps * language_->limit_factor(), .wanted = wanted}};
  }

  WeightedParse parse_sentence(std::string_view text, ParseOptions::Wanted trees) {
    const ExportOptions& exports = arguments_.exports;
    ProgressLine progress(console_, "parsing " + input_->path());
    TextOptions options = options_for(trees);
    options.parse.on_progress = progress.listener(kQuietParseReports);
    if (!ranking_.goes_by_weights() || exports.forest || exports.tree > 1U || format_ == "tool")
      return {parser_.parse(text, options)};
    // Of equally probable trees, `--tree 1` must give another than `--tree 2`.
    const Wanted wanted = exports.tree || exports.trees > 1U       ? Wanted::RunnersUp
                          : has_overview()                         ? Wanted::Overview
                          : format_ == "text" || format_ == "json" ? Wanted::Count
                                                                   : Wanted::Nothing;
    return weighted_parser_.parse(text, options, wanted);
  }

  int run_sentence(Span span) { return run_sentence(span, wanted_of_parse()); }

  int run_sentence(Span span, ParseOptions::Wanted wanted) {
    WeightedParse found;
    const auto parse_text = [&] { found = parse_sentence(span.in(input_->text()), wanted); };
    // The tool's tables are built meanwhile.
    if (is_refused_ || !language_->tool().picks_a_reading() || language_->tool().parser() == ParserKind::Antlr) {
      parse_text();
    } else {
      on_two_threads(parse_text, [&] { is_refused(); });
    }
    const Parse& parse = found.parse;
    fallback_.reset();
    if (marks_ && !parse.accepted() && !std::ranges::all_of(span.in(input_->text()), is_space))
      fallback_ = weighted_parser_.fallback_tree(span.in(input_->text()), {.start = start_}, *marks_);
    if (parse.outcome == Parse::Outcome::OverLimit)
      return report_unknown(span, "limit", parse.limit + limit_hint(parse.limit));
    const Reservation reservation = reservations_.about(parse, start_, language_->lexer_kind());
    if (reservation.voids_result) return report_void(span, parse, reservation);
    const ToolText text{span.in(input_->text()), start_, language_->lexer_kind(), parse.forest};
    tool_run_ =
        reservation.doubts_tokens ? ToolRun{.reason = std::string(kDoubtedTokens)} : language_->tool().run(text);
    if (tool_run_.accepts != Answer::Unknown && is_refused()) tool_run_ = {.reason = refusal_note()};
    if (format_ == "tool" && (parse.accepted() || tool_run_.accepts == Answer::Yes)) return print_tool_tree(span, text);
    if (!parse.accepted()) {
      report_rejection(span, parse.rejection, reservation);
      return kExitFindings;
    }
    const Count count = found.count ? *found.count : count_trees(parse.forest, {}, language_->limit_factor());
    const ParsedText parsed{*language_, *input_, span, parse.forest, count, found.count.has_value()};
    best_ = best_readings(parsed);
    if (format_ == "json") {
      print_json(parsed, reservation);
    } else {
      print_text(parsed, reservation);
      report_tool(span);
    }
    return kExitClean;
  }

  std::string limit_hint(const std::string& limit) const {
    const bool can_be_raised = limit.starts_with("The parse takes") && language_->limit_factor() < kMaxLimitFactor;
    return can_be_raised ? " `--limit-factor` raises it." : "";
  }

  bool is_refused() {
    // A parser of ANTLR's kind says so itself, and a whole build would take long.
    const Tool& tool = language_->tool();
    if (!is_refused_) is_refused_ = tool.parser() != ParserKind::Antlr && tool.build({}).builds == Answer::No;
    return *is_refused_;
  }

  std::string refusal_note() const {
    return fmt::format("{} refuses the grammar, so it has no parser. `check` says why.", language_->tool().name());
  }

  /// Where the author's own parser disagrees with the grammar.
  void report_tool(Span span) const {
    if (tool_run_.accepts != Answer::No && !tool_run_.parsers_disagree) return;
    print_diagnostic({span.begin + tool_run_.where.begin, span.begin + tool_run_.where.end}, Severity::Warning,
                     tool_run_.parsers_disagree ? "unclear-parser" : "lost-sample", tool_run_.reason,
                     tool_run_.related);
  }

  int print_tool_tree(Span span, const ToolText& text) {
    const auto tree = tool_run_.accepts == Answer::Yes ? language_->tool().printed_tree(text) : std::nullopt;
    // Some tools find their tree from the tokens alone, and the others need the grammar's.
    if (!tree && tool_run_.accepts == Answer::Yes && text.forest.omission && text.forest.root == kNone)
      return run_sentence(span, ParseOptions::Wanted::SomeTrees);
    if (tree) {
      console_.out << printable_lines(*tree) << '\n';
    } else if (tool_run_.accepts == Answer::No || tool_run_.parsers_disagree) {
      report_tool(span);
    } else {
      print_diagnostic(
          {span.begin, span.begin}, Severity::Warning, "unknown",
          tool_run_.reason.empty()
              ? "The text has several parses, and which one the tool takes is not known. `@parser` may settle that."
              : tool_run_.reason);
    }
    return tree ? kExitClean : kExitFindings;
  }

  nlohmann::json tool_json() const {
    nlohmann::json json{{"accepts", answer_json(tool_run_.accepts)}};
    if (!tool_run_.reason.empty()) json["reason"] = tool_run_.reason;
    return json;
  }

  std::optional<BestReadings> best_readings(const ParsedText& parsed) const {
    if (!has_overview() && !arguments_.exports.is_asked_for() && !ranking_.always_ranks()) return std::nullopt;
    return ranking_.best(parsed, input_->line_of(parsed.span.begin), arguments_.exports,
                         has_overview() ? kShownReadings : 1);
  }

  /// A warning about the grammar, such as an undefined name, may be why a text failed.
  int finish(int status) const {
    if (status == kExitClean || format_ == "json") return status;
    size_t shown = 0;
    for (const Diagnostic& diagnostic : language_->reading_diagnostics()) {
      if (diagnostic.severity != Severity::Warning || ++shown > kOverviewWarnings) continue;
      console_.report(language_->syntax().files, diagnostic);
    }
    return status;
  }

  /// About a span of the input. Its notes are about the grammar.
  void print_diagnostic(Span span, Severity severity, std::string_view code, std::string message,
                        std::vector<RelatedLocation> notes = {}) const {
    std::vector<SharedFile> files = language_->syntax().files;
    Diagnostic diagnostic{
        {static_cast<FileId>(files.size()), span}, severity, code, std::move(message), std::move(notes)};
    files.push_back(input_);
    if (format_ == "text") {
      console_.out << diagnostic_text(files, diagnostic, console_.colour);
    } else {
      console_.report(files, diagnostic);
    }
  }

  /// `eval` pairs trees by their order, so a sentence with none still takes its line.
  void print_missing_tree() const {
    if (fallback_ && (format_ != "text" || !lists_sentences())) {
      console_.out << plain_tree_text(*fallback_, format_);
    } else if (format_ == "brackets" && lists_sentences()) {
      console_.out << "[]\n";
    }
  }

  int report_unknown(Span span, std::string_view code, const std::string& reason) const {
    if (format_ == "json") {
      console_.out << row_of({{"accepted", nullptr},
                              {"parses", "unknown"},
                              {"tool", {{"accepts", nullptr}}},
                              {code == "limit" ? "limit" : "caveat", reason}})
                   << '\n';
    } else {
      print_missing_tree();
      print_diagnostic({span.begin, span.begin}, Severity::Warning, code, reason);
    }
    return kExitFindings;
  }

  int report_void(Span span, const Parse& parse, const Reservation& reservation) const {
    std::string reason = "The result " + reservation.note + ".";
    if (parse.accepted()) return report_unknown(span, "unknown", reason);
    const uint32_t offset = span.begin + parse.rejection.span.begin;
    const Position at = input_->position_of(offset, ColumnUnit::Character);
    reason += fmt::format(" Without that, it fails at {}:{}: {}.", at.line + 1, at.column + 1,
                          describe_rejection(language_->grammar(), span.in(input_->text()), parse.rejection));
    return report_unknown({offset, offset}, "unknown", reason);
  }

  void report_rejection(Span span, const Rejection& rejection, const Reservation& reservation) {
    const Grammar& grammar = language_->grammar();
    const std::string_view text = span.in(input_->text());
    const Span where{span.begin + rejection.span.begin, span.begin + rejection.span.end};
    std::string message = as_sentence(describe_rejection(grammar, text, rejection));
    TokenNotes tokens = explain_tokens(*language_, text, options_for(ParseOptions::Wanted::Acceptance), rejection);
    if (!tokens.sentences.empty()) message += ' ' + tokens.sentences;
    if (format_ != "json") {
      print_missing_tree();
      if (format_ == "tokens") print_ready_tokens(span);
      if (!reservation.note.empty()) message += " (" + reservation.note + ")";
      std::vector<RelatedLocation> notes = std::move(tokens.related);
      if (auto declaration = declaration_that_rejects(*language_, text, {.start = start_}))
        notes.push_back(*declaration);
      if (tool_run_.stops_early) message += ' ' + tool_run_.reason;
      return print_diagnostic(where, Severity::Error, "rejected", message + hint_for(text, rejection),
                              std::move(notes));
    }
    const Position position = input_->position_of(where.begin, ColumnUnit::Character);
    std::vector<std::string_view> expected;
    for (const SymbolId terminal : rejection.expected) expected.emplace_back(grammar.symbol(terminal).name);
    std::ranges::sort(expected);
    nlohmann::json json{{"accepted", false}, {"parses", "0"}, {"tool", tool_json()}};
    json["error"] = {
        {"line", position.line + 1}, {"column", position.column + 1}, {"expected", expected}, {"message", message}};
    if (!reservation.note.empty()) json["caveat"] = reservation.note;
    console_.out << row_of(std::move(json)) << '\n';
  }

  std::string hint_for(std::string_view text, const Rejection& rejection) {
    const std::string_view rest = text.substr(rejection.span.begin);
    if ((rest == "\n" || rest == "\r\n") && std::ranges::count(rejection.expected, kEndOfInput) > 0) {
      return " The grammar does not skip the final newline.";
    }
    const std::optional<LexerKind> other = language_->named_lexer() || language_->named_parser()
                                               ? std::nullopt
                                               : lexer_named(language_->lexer_kind().rival);
    if (!other ||
        !parser_.parse(text, {start_, other, {.step_limit = kMaxSampleSteps / 10, .explain_rejection = false}})
             .accepted())
      return "";
    return fmt::format(" With `--lexer {}` it is accepted.", other->name);
  }

  /// A lexer that needs no parser can show its tokens for a rejected text too.
  void print_ready_tokens(Span span) const {
    const Input input = language_->lexer().read(span.in(input_->text()), start_, {});
    if (const auto* stream = std::get_if<TokenStream>(&input)) {
      console_.out << tokens_text(language_->grammar(), *input_, span.begin, stream->tokens) << std::flush;
    }
  }

  std::string exported(const ParsedText& parsed) const {
    if (arguments_.exports.forest) return export_forest(parsed, format_);
    if (best_) return export_trees(parsed, best_->trees, format_, best_->standings);
    return export_trees(parsed, chosen_trees(parsed, arguments_.exports), format_);
  }

  nlohmann::json ambiguities_json(const ParsedText& parsed) const {
    nlohmann::json places = nlohmann::json::array();
    for (const AmbiguousSpan& place : smallest_ambiguous_spans(parsed.forest, kOverviewPlaces, 2)) {
      const Position begin = input_->position_of(parsed.span.begin + place.span.begin, ColumnUnit::Character);
      const Position end = input_->position_of(parsed.span.begin + place.span.end, ColumnUnit::Character);
      places.push_back({{"line", begin.line + 1},
                        {"column", begin.column + 1},
                        {"endLine", end.line + 1},
                        {"endColumn", end.column + 1},
                        {"rule", language_->grammar().symbol(place.rule).name}});
    }
    return places;
  }

  void print_json(const ParsedText& parsed, const Reservation& reservation) const {
    nlohmann::json json{{"accepted", true},
                        {"parses", parsed.count.text},
                        {"tokens", count_tokens(parsed.forest)},
                        {"tool", tool_json()}};
    if (parsed.count.is_unknown()) {
      json.update({{"limit", kCountOverLimit}, {"ambiguous", true}, {"ambiguities", ambiguities_json(parsed)}});
    }
    if (!reservation.note.empty()) json["caveat"] = reservation.note;
    if (best_) json["readings"] = readings_json(parsed, *best_);
    if (!language_->tags().heads.empty()) {
      json["dependencies"] =
          dependencies_json(parsed, best_ ? best_->trees.front() : chosen_trees(parsed, arguments_.exports).front());
    }
    std::string line = row_of(std::move(json));
    if (arguments_.exports.is_asked_for()) {
      append_json_member(line, arguments_.exports.forest ? "forest" : "trees", exported(parsed));
    }
    console_.out << line << '\n';
  }

  void print_text(const ParsedText& parsed, const Reservation& reservation) const {
    std::string summary =
        fmt::format("{} · {}", describe_count(parsed.count), counted(count_tokens(parsed.forest), "token"));
    if (!reservation.note.empty()) summary += " (" + reservation.note + ")";
    if (best_ && best_->trees.size() == 1 && !arguments_.exports.is_asked_for()) {
      summary +=
          (parsed.count.clamped == 1 ? ", with " : "; the best has ") + describe_standing(best_->standings.front());
    }
    if (arguments_.lines) {
      summary.insert(0, fmt::format("{}:{}: ", printable(input_->path()), input_->line_of(parsed.span.begin) + 1));
    } else if (has_many_files()) {
      summary.insert(0, printable(input_->path()) + ": ");
    }
    const bool has_trees = arguments_.exports.is_asked_for();
    const auto stream =
        has_trees ? tree_streamer(parsed, arguments_.exports, best_ ? &best_->trees : nullptr, format_) : nullptr;
    const std::string details = stream ? "" : has_trees ? exported(parsed) : lists_sentences() ? "" : overview(parsed);
    if (format_ != "text") {
      console_.out << details;
      if (stream) stream(console_.out);
      const bool is_all_told =
          parsed.count.clamped == 1 || arguments_.exports.forest || arguments_.exports.tree || arguments_.exports.trees;
      if (!is_all_told && !best_)
        console_.complain(summary + (parsed.forest.omission ? "; this is one of them"
                                                            : "; this is the first, and --trees prints more"));
      return;
    }
    console_.out << inked(summary, parsed.count.clamped == 1 ? Ink::Green : Ink::Yellow, console_.colour)
                 << (details.empty() && !stream ? "\n" : "\n\n") << details;
    if (stream) stream(console_.out);
  }

  std::string overview(const ParsedText& parsed) const {
    if (marks_) return exported(parsed);
    const WordOf word_of = words_in(parsed.text());
    if (best_ && best_->trees.size() > 1) {
      const std::vector<TreeView> views = ranked_views(*language_, *best_, word_of);
      return readings_text(views) + '\n' + trees_text(views);
    }
    if (!best_ && parsed.count.clamped > 1) {
      std::string text;
      for (const AmbiguousSpan& place : smallest_ambiguous_spans(parsed.forest, kOverviewPlaces, kOverviewReadings)) {
        const Position at = input_->position_of(parsed.span.begin + place.span.begin, ColumnUnit::Character);
        text += fmt::format("{}At {}:{}, in {}:\n{}", text.empty() ? "" : "\n", at.line + 1, at.column + 1,
                            excerpt(language_->grammar().symbol(place.rule).name),
                            ambiguities_text(*language_, {&place, 1}, word_of));
      }
      return text;
    }
    const TreeView view = best_ ? folded_view_of(*language_, best_->trees.front(), word_of, kOverviewTreeNodes)
                                : folded_view_of(*language_, parsed.forest, parsed.text(), kOverviewTreeNodes);
    const bool is_folded = std::ranges::count(view.nodes, ViewNode::Kind::Folded, &ViewNode::kind) > 0;
    return tree_text(view) + (is_folded ? "\nDeeper parts are folded; --tree 1 prints them all.\n" : "");
  }

  const ParseArguments& arguments_;
  const Console& console_;
  std::string format_;
  std::shared_ptr<const Language> language_;
  SymbolId start_;
  SharedFile input_;
  TextParser parser_;
  Reservations reservations_;
  ParseRanking ranking_;
  WeightedParser weighted_parser_;
  std::optional<NameMarks> marks_;
  /// Of the sentence at hand, where a treebank's grammar has no tree for it.
  std::optional<BracketTree> fallback_;
  /// Of the sentence at hand, where its trees have an order of merit.
  std::optional<BestReadings> best_;
  ToolRun tool_run_;
  std::optional<bool> is_refused_;
};

int run_model(const ParseArguments& arguments, const Console& console) {
  const ExportOptions& exports = arguments.exports;
  const GrammarArguments& grammar = arguments.grammar;
  const std::shared_ptr<const SpanModel> model = load_model(grammar.path, console);
  if (exports.forest || exports.tree > 1U || exports.trees > 1U || exports.span_scores || exports.model ||
      grammar.start || grammar.lexer || grammar.parser) {
    throw CommandError(grammar.path +
                       " is a model, which gives one tree; of the flags it takes --format, --json and --lines");
  }
  std::vector<InputArguments> inputs{arguments.only_input()};
  for (size_t index = 1; index < arguments.paths.size(); ++index) inputs.push_back({arguments.paths[index]});
  return parse_with_model(*model, inputs, arguments.json ? "json" : exports.format, arguments.lines, console);
}

int run_parse(const ParseArguments& arguments, const Console& console) {
  const std::string& format = arguments.exports.format;
  arguments.exports.validate();
  if (arguments.json && format != "text" && format != "json") {
    throw CommandError("--json and --format " + format + " exclude each other");
  }
  if (arguments.lines && format == "svg") {
    throw CommandError("an SVG picture holds one sentence, so it takes no --lines");
  }
  if (arguments.paths.size() > 1) {
    if (arguments.text) throw CommandError("give the input once: as files, as - or with --text");
    if (format == "svg") throw CommandError("an SVG picture holds one sentence, so it takes one file");
    if (arguments.exports.span_scores) throw CommandError("--span-scores is for the sentences of one file");
  }
  return is_model_file(arguments.grammar.path) ? run_model(arguments, console) : ParseRun(arguments, console).run();
}

}  // namespace

Command parse_command() {
  const auto arguments = std::make_shared<ParseArguments>();
  return {"parse", "Count a text's parses, and print its trees or its forest.",
          all_of_options({arguments->grammar.options(),
                          {{.name = "INPUT",
                            .target = &arguments->paths,
                            .help = "The texts' files, or - for standard input.",
                            .may_be_empty = true},
                           {"--text", &arguments->text, "The text itself, in place of INPUT.", "TEXT"},
                           {"--lines", &arguments->lines, "Parse each line as a sentence."},
                           json_option(arguments->json)},
                          arguments->exports.options()}),
          [arguments](const Console& console) { return run_parse(*arguments, console); }};
}

}  // namespace earley::inline cli
