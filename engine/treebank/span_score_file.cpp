#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "engine/text/numbers.h"
#include "engine/text/words.h"
#include "engine/treebank/span_scores.h"

namespace earley::inline treebank {
namespace {

class SpanScoreReader {
 public:
  SpanScoreReader(const SourceFile& file, const Grammar& grammar) : file_(file) {
    for (const SymbolId id : grammar.nonterminals()) {
      if (!grammar.symbol(id).is_helper()) labels_.emplace(grammar.symbol(id).name, id);
    }
  }

  SpanScoreFile read() && {
    bool starts_sentence = true;
    for (uint32_t index = 0; index < file_.line_count() && !result_.error; ++index) {
      Span line = file_.line(index);
      if (index == 0 && file_.text().starts_with(kByteOrderMark)) line.begin = kByteOrderMark.size();
      const std::vector<Span> fields = blank_separated(file_.text(), line);
      if (fields.empty()) {
        starts_sentence = true;
      } else if (!fields.front().in(file_.text()).starts_with('#')) {
        if (std::exchange(starts_sentence, false)) result_.sentences.emplace_back();
        read_entry(line, fields);
      }
    }
    return std::move(result_);
  }

 private:
  void fail(Span span, std::string message) {
    result_.error = Diagnostic{{kMainFile, span}, Severity::Error, "syntax", std::move(message)};
  }

  template <typename Number>
  bool read_number(Span span, Number& number) const {
    const std::optional<Number> read = number_in<Number>(span.in(file_.text()));
    number = read.value_or(0);
    return read.has_value();
  }

  void read_entry(Span line, const std::vector<Span>& fields) {
    constexpr double kLargestScore = 1e100;
    if (fields.size() != 4) return fail(line, "Expected BEGIN END LABEL SCORE, such as `0 2 NP 1.5`.");
    LabelledSpan span;
    double score = 0;
    if (!read_number(fields[0], span.begin)) return fail(fields[0], "Expected a token's position, counting from 0.");
    if (!read_number(fields[1], span.end) || span.end <= span.begin) {
      return fail(fields[1], "Expected a position after the span's beginning.");
    }
    if (!read_number(fields[3], score) || !(std::abs(score) <= kLargestScore))
      return fail(fields[3], "Expected a finite number.");

    SpanScores& sentence = result_.sentences.back();
    if (span.end > sentence.last_end)
      std::tie(sentence.last_end, sentence.last_end_at) = std::pair(span.end, fields[1]);
    const auto [label, is_new] = labels_.try_emplace(fields[2].in(file_.text()), kNone);
    if (is_new) result_.unknown_labels.emplace_back(label->first);
    span.label = label->second;
    if (span.label != kNone && !sentence.scores.emplace(span, score).second) {
      fail(line, "This span has a score already. A blank line starts the next sentence.");
    }
  }

  const SourceFile& file_;
  std::unordered_map<std::string_view, SymbolId> labels_;
  SpanScoreFile result_;
};

}  // namespace

SpanScoreFile read_span_scores(const SourceFile& file, const Grammar& grammar) {
  return SpanScoreReader(file, grammar).read();
}

}  // namespace earley::inline treebank
