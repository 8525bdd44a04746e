#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "engine/analysis/token_notes.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "server/features/hover.h"
#include "server/features/targets.h"
#include "server/render/folded_view.h"
#include "server/render/text.h"

namespace earley::inline features {
namespace {

constexpr size_t kHoverTreeNodes = 24;
constexpr size_t kHoverRulesAbove = 6;
constexpr size_t kHoverPrintedLines = 16;
constexpr size_t kHoverFiles = 10;
/// Among more, the first few trees say little.
constexpr uint64_t kMostParsesWithTrees = 8;

class SampleHover {
 public:
  SampleHover(const Context& context, const Language& language, const SampleResult& result, uint32_t offset,
              Markup& markup)
      : context_(context),
        language_(language),
        grammar_(language.grammar()),
        result_(result),
        offset_(offset),
        cursor_(result.sample->files.empty() ? result.sample->text.offset_at(offset) : std::nullopt),
        markup_(markup) {}

  std::optional<Span> write() {
    add_outcome();
    add_remarks();
    if (!result_.parse.accepted() || !result_.obstacle.empty()) return std::nullopt;
    const ReadingList readings(language_, result_.parse.forest, result_.text, result_.lexer, result_.reading);
    const BestReadings& first = readings.first();
    if (!first.obstacle.empty()) markup_.add_paragraph(markup_.prose(first.obstacle));
    const std::optional<Span> word = cursor_ ? add_word(first.trees.front(), *cursor_) : std::nullopt;
    if (first.trees.size() == 1) {
      add_only_tree(first);
    } else {
      add_readings(readings);
    }
    return word;
  }

 private:
  std::string name_of_symbol(SymbolId symbol) const { return markup_.code(excerpt(grammar_.symbol(symbol).name)); }

  void add_outcome() {
    // That diagnostic is the outcome.
    if (std::ranges::count(result_.diagnostics, "rejected-sample", &Diagnostic::code) > 0) {
      return markup_.add_paragraph(
          fmt::format("From {} · {} lexer", name_of_symbol(result_.rule), markup_.prose(result_.lexer.name)));
    }
    const bool is_rejected = result_.obstacle.empty() && !result_.parse.accepted();
    std::string line = markup_.strong(!result_.obstacle.empty() ? result_.obstacle
                                      : is_rejected             ? "rejected"
                                                                : describe_count(result_.count));
    if (result_.rule != kNone) line += (is_rejected ? " by " : " from ") + name_of_symbol(result_.rule);
    if (result_.parse.accepted() && result_.tool.accepts == Answer::No) {
      line += ", but " + markup_.strong(tool_title(language_) + " rejects it");
    }
    if (result_.ok() && result_.sample->parses != "1") line += ", as expected";
    if (result_.added_newline) line += " · with a final newline";
    markup_.add_paragraph(fmt::format("{} · {} lexer", line, markup_.prose(result_.lexer.name)));
  }

  bool is_shown_by_editor(const Diagnostic& diagnostic) const {
    return diagnostic.where.span.touches(offset_) && context_.client.has({"experimental", "earleyDiagnosticsInHover"});
  }

  void add_remarks() {
    if (result_.ok() && !result_.parse.accepted()) {
      markup_.add_paragraph(
          markup_.prose(as_sentence(describe_rejection(grammar_, result_.text, result_.parse.rejection))));
      const TextOptions options{result_.rule, result_.lexer, {.stop = context_.stop}};
      const TokenNotes notes = explain_tokens(language_, result_.text, options, result_.parse.rejection);
      if (!notes.sentences.empty()) markup_.add_paragraph(markup_.prose(notes.sentences));
    }
    for (const Diagnostic& diagnostic : result_.diagnostics) {
      const bool is_shown_below = diagnostic.code == "ambiguous-sample" && result_.sample->parses == "1";
      if (!is_shown_below && !is_shown_by_editor(diagnostic)) markup_.add_message(diagnostic.message);
    }
    if (result_.tool.accepts == Answer::Unknown && !result_.tool.reason.empty() && !result_.tool.parsers_disagree) {
      markup_.add_paragraph(markup_.prose(result_.tool.reason));
    }
    if (result_.diagnostics.empty() && !result_.reservation.note.empty()) {
      markup_.add_paragraph(markup_.prose("Note: " + result_.reservation.note + "."));
    }
  }

  std::optional<Span> add_word(const Tree& tree, uint32_t cursor) {
    const auto word = std::ranges::find_if(tree.nodes, [&](const TreeNode& node) {
      return node.is_token() && node.span.begin <= cursor && cursor < node.span.end;
    });
    if (word == tree.nodes.end()) return std::nullopt;
    std::vector<std::string> above;
    for (uint32_t node = word->parent; node != kNone; node = tree.nodes[node].parent) {
      if (!grammar_.symbol(tree.nodes[node].symbol).is_helper())
        above.push_back(name_of_symbol(tree.nodes[node].symbol));
    }
    if (above.size() > kHoverRulesAbove) {
      above.erase(above.begin() + kHoverRulesAbove - 1, above.end() - 1);
      above[kHoverRulesAbove - 2] = "…";
    }
    markup_.add_paragraph(fmt::format("{} is the token {} in {}{}", markup_.code(excerpt(word->span.in(result_.text))),
                                      name_of_symbol(word->symbol), fmt::join(above, " ‹ "),
                                      result_.count.clamped > 1 ? ", in the first parse" : ""));
    return result_.locate(word->span).span;
  }

  void add_printed_tree() {
    if (result_.tool.accepts != Answer::Yes) return;
    const ToolText text{result_.text,         result_.rule,  result_.lexer,
                        result_.parse.forest, context_.stop, result_.sample->lexer.has_value()};
    const std::string printed = printed_tree_text(language_, text, kHoverPrintedLines);
    if (printed.empty()) return;
    markup_.add_paragraph(markup_.prose(fmt::format("The tree that {} builds:", tool_title(language_))));
    markup_.add_block(printed);
    markup_.add_paragraph("By the grammar's rules:");
  }

  void add_only_tree(const BestReadings& first) {
    const std::string standing = describe_standing(first.standings.front());
    if (!standing.empty()) markup_.add_paragraph(markup_.prose(standing));
    add_printed_tree();
    const TreeView view = folded_view_of(language_, first.trees.front(), words_in(result_.text), kHoverTreeNodes);
    add_trees(context_, {&view, 1}, markup_);
  }

  void add_readings(const ReadingList& readings) {
    const std::vector<TreeView> views = first_views(readings, kShownReadings);
    const bool has_more = result_.count.clamped > views.size();
    markup_.add_block(readings_text(views) + (has_more ? "   and more: the lens opens them all\n" : ""));
    add_printed_tree();
    if (result_.count.clamped <= kMostParsesWithTrees) add_trees(context_, views, markup_);
    if (has_more) add_place_at_cursor();
  }

  /// The first readings may all agree there.
  void add_place_at_cursor() {
    const auto place = std::ranges::find_if(
        result_.ambiguities, [&](const AmbiguousSpan& each) { return cursor_ && each.span.touches(*cursor_); });
    if (place == result_.ambiguities.end()) return;
    markup_.add_paragraph(fmt::format("Here, {} reads as:", markup_.code(excerpt(place->span.in(result_.text)))));
    std::string lines;
    for (const Reading& reading : contrast(language_.syntax(), grammar_, place->readings, words_in(result_.text))) {
      lines += reading.text + '\n';
    }
    markup_.add_block(lines);
  }

  const Context& context_;
  const Language& language_;
  const Grammar& grammar_;
  const SampleResult& result_;
  /// The cursor in the grammar, and in the sample's text if it is there.
  uint32_t offset_;
  std::optional<uint32_t> cursor_;
  Markup& markup_;
};

/// Those that fail come first.
void describe_sample_files(const Language& language, std::span<const SampleResult> results, Markup& markup) {
  markup.add_paragraph(fmt::format("{} · {} lexer", markup.strong(files_title(language, results)),
                                   markup.prose(results.front().lexer.name)));
  std::vector<const SampleResult*> shown;
  for (const SampleResult& result : results) shown.push_back(&result);
  std::ranges::stable_sort(shown, {}, &SampleResult::ok);
  shown.resize(std::min(shown.size(), kHoverFiles));
  std::vector<Markup::Row> rows;
  for (const SampleResult* result : shown) {
    const std::string name = result->file ? std::filesystem::path(result->file->path()).filename().string() : "";
    rows.emplace_back(excerpt(name), sample_title(language, *result));
  }
  if (results.size() > shown.size()) rows.emplace_back("…", fmt::format("{} more", results.size() - shown.size()));
  markup.add_rows(rows);
}

}  // namespace

std::optional<Span> describe_sample(const Context& context, const Document& document, const Sample& sample,
                                    uint32_t offset, Markup& markup) {
  const std::span<const SampleResult> results = results_of(sample, document.samples(context.stop));
  if (results.size() > 1) {
    describe_sample_files(document.language(), results, markup);
    return std::nullopt;
  }
  return SampleHover(context, document.language(), results.front(), offset, markup).write();
}

}  // namespace earley::inline features
