#include "server/render/workbench/chart_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "engine/analysis/assumptions.h"
#include "engine/frontend/wording.h"
#include "engine/text/display.h"
#include "server/render/json.h"

namespace earley::inline render {
namespace {

/// A longer rule and origin push their reason to the right, instead of widening their whole set.
constexpr size_t kWidestItemColumn = 44;
constexpr size_t kOperationColumn = 8;
/// Of a right side, so many symbols are shown on each side of the dot.
constexpr uint32_t kSymbolsAroundDot = 24;
constexpr size_t kWidestCkyTable = 160;

std::string_view operation_name(ChartItem::Operation operation) {
  constexpr std::array kNames{"start", "predict", "scan", "complete", "skip", "leo"};
  return kNames[static_cast<size_t>(operation)];
}

/// A helper is shown as its author spelled it: `item*`, `("+" | "-")`.
std::string chart_name(const Language& language, const Symbol& symbol) {
  if (!symbol.is_helper()) return excerpt(symbol.name);
  return symbol.expression == nullptr ? "{…}" : spelling_at(language.syntax(), symbol.expression->where);
}

std::vector<std::string> cell_names(const CkyTable& table, size_t begin, size_t end) {
  std::vector<std::string> names;
  for (const CkyTable::Entry entry : table.cell(begin, end))
    names.push_back(table.forest().grammar->symbol(entry.symbol).name);
  return names;
}

std::string cell_text(const CkyTable& table, size_t begin, size_t end) {
  const std::vector<std::string> names = cell_names(table, begin, end);
  return names.empty() ? "·" : printable(fmt::format("{}", fmt::join(names, " ")));
}

std::string cky_list(const CkyTable& table, std::span<const CkyWord> words, std::string_view text) {
  std::string list;
  for (size_t length = 1; length <= words.size(); ++length) {
    for (size_t begin = 0, end = length; end <= words.size(); ++begin, ++end) {
      if (table.cell(begin, end).empty()) continue;
      const Span span{words[begin].span.begin, words[end - 1].span.end};
      list += fmt::format("[{}, {}] {}: {}\n", begin, end, excerpt(span.in(text)), cell_text(table, begin, end));
    }
  }
  return list;
}

}  // namespace

ChartWriter::ChartWriter(const Language& language, const TextbookChart& chart, std::string_view text)
    : language_(&language), chart_(&chart), text_(text) {
  const Grammar& grammar = chart.sets.grammar();
  for (SymbolId id = 0; id < grammar.symbol_count(); ++id) names_.push_back(chart_name(language, grammar.symbol(id)));
  rules_.resize(grammar.item_count());
  for (uint32_t index = 0; index < chart.sets.item_count(); ++index) {
    RuleText& rule = rules_[chart.sets.item(index).item];
    if (!rule.text.empty()) continue;
    rule.text = dotted_rule(chart.sets.item(index));
    rule.width = display_width(rule.text);
  }
}

std::string ChartWriter::dotted_rule(const ChartItem& item) const {
  const Grammar& grammar = chart_->sets.grammar();
  const auto rhs = grammar.rhs(grammar.production_of(item.item));
  const uint32_t dot = grammar.dot_of(item.item);
  const uint32_t first = dot - std::min(dot, kSymbolsAroundDot);
  const size_t limit = std::min<size_t>(rhs.size(), dot + kSymbolsAroundDot);
  std::string rule = names_[chart_->sets.lhs(item)] + (first > 0 ? " → …" : " →");
  for (size_t position = first; position <= limit; ++position) {
    if (position == dot) rule += " •";
    if (position < limit) rule += " " + names_[rhs[position]];
  }
  return limit < rhs.size() ? rule + " …" : rule;
}

std::string ChartWriter::number_of(uint32_t index) const {
  const uint32_t set = chart_->sets.set_of(index);
  return std::to_string(set) + '.' + std::to_string(index - chart_->sets.items_of(set).first + 1);
}

std::string ChartWriter::reason_for(const ChartItem& item) const {
  using Operation = ChartItem::Operation;
  switch (item.operation) {
    case Operation::Start: return "the added rule";
    case Operation::Predict:
    case Operation::Scan: return "from " + number_of(item.source);
    case Operation::Complete: return fmt::format("from {} with {}", number_of(item.source), number_of(item.completed));
    case Operation::Skip:
      return fmt::format("from {}: {} can be empty", number_of(item.source),
                         names_[chart_->sets.grammar().after_dot(item.item - 1)]);
    case Operation::Leo:
      return fmt::format("from {}, topmost of the chain that {} completes", number_of(item.source),
                         number_of(item.completed));
  }
  return {};
}

void ChartWriter::append_set(std::string& text, uint32_t set) const {
  const IdRange<> items = chart_->sets.items_of(set);
  const auto width_of = [&](const ChartItem& item) {
    return rules_[item.item].width + std::to_string(item.origin).size();
  };
  size_t width = 0;
  for (const uint32_t index : items) width = std::max(width, width_of(chart_->sets.item(index)));
  width = std::min(width, kWidestItemColumn);
  const std::string after = set == 0 ? "" : fmt::format(", after `{}`", excerpt(chart_->tokens[set].in(text_)));
  text += fmt::format("Set {}{}: {}\n", set, after, counted(items.size(), "item"));
  const size_t number_width = number_of(items.limit - 1).size();
  const auto pad = [&](size_t used, size_t column) { text.append(column - std::min(used, column) + 2, ' '); };
  for (const uint32_t index : items) {
    const ChartItem& item = chart_->sets.item(index);
    const std::string number = number_of(index);
    const std::string_view operation = operation_name(item.operation);
    text.append("  ").append(number);
    pad(number.size(), number_width);
    text.append("[").append(rules_[item.item].text).append(", ").append(std::to_string(item.origin)).append("]");
    pad(width_of(item), width);
    text.append(operation);
    pad(operation.size(), kOperationColumn);
    text.append(reason_for(item)).append("\n");
  }
}

std::string ChartWriter::outcome_text() const {
  const std::string size =
      fmt::format("{} in {}", counted(chart_->sets.item_count(), "item"), counted(chart_->sets.set_count(), "set"));
  if (chart_->outcome == Parse::Outcome::Accepted) return fmt::format("Accepted: {}.\n", size);
  return fmt::format("Rejected at set {}: {}. {}.\n", chart_->sets.set_count() - 1,
                     describe_rejection(language_->grammar(), text_, chart_->rejection), size);
}

ChartWriter::Listing ChartWriter::listing() const {
  Listing listing;
  for (uint32_t set = 0, line = 0; set < chart_->sets.set_count(); ++set) {
    listing.last_set_line = line;
    append_set(listing.text, set);
    listing.text += '\n';
    line += chart_->sets.items_of(set).size() + 2;
  }
  listing.text += outcome_text();
  return listing;
}

std::string ChartWriter::sets_json() const {
  std::string sets;
  for (uint32_t set = 0; set < chart_->sets.set_count(); ++set) {
    nlohmann::json items = nlohmann::json::array();
    for (const uint32_t index : chart_->sets.items_of(set)) {
      const ChartItem& item = chart_->sets.item(index);
      nlohmann::json& json = items.emplace_back();
      json["id"] = number_of(index);
      json["item"] = rules_[item.item].text;
      json["origin"] = item.origin;
      json["operation"] = operation_name(item.operation);
      json["reason"] = reason_for(item);
      json["leo"] = item.operation == ChartItem::Operation::Leo;
    }
    (sets += set == 0 ? '[' : ',') += json_line(items);
  }
  return std::move(sets) + ']';
}

std::string chart_notes(const Language& language, SymbolId start) {
  std::string notes = assumptions_about(language, start);
  if (!notes.empty()) notes += '\n';
  if (language.parsing_grammar(start)->has_precedence)
    notes += "This is the grammar as written: its precedence, which may remove parses, is not applied.\n";
  return notes;
}

std::string cky_text(const CkyTable& table, std::span<const CkyWord> words, std::string_view text) {
  if (words.empty()) return {};
  std::vector<std::string> rows{""};
  for (size_t begin = 0; begin < words.size(); ++begin) rows.push_back(std::to_string(begin));
  for (size_t end = 1; end <= words.size(); ++end) {
    size_t width = 0;
    for (const std::string& row : rows) width = std::max(width, display_width(row) + 2);
    if (width > kWidestCkyTable) return cky_list(table, words, text);
    rows[0] = padded_to(rows[0], width) + fmt::format("{} {}", end, excerpt(words[end - 1].span.in(text)));
    for (size_t begin = 0; begin < end; ++begin) {
      rows[begin + 1] = padded_to(rows[begin + 1], width) + cell_text(table, begin, end);
    }
  }
  return fmt::format("{}\n", fmt::join(rows, "\n"));
}

nlohmann::json cky_json(const CkyTable& table, size_t word_count) {
  nlohmann::json rows = nlohmann::json::array();
  for (size_t begin = 0; begin < word_count; ++begin) {
    nlohmann::json& row = rows.emplace_back(nlohmann::json::array());
    for (size_t end = begin + 1; end <= word_count; ++end) row.push_back(cell_names(table, begin, end));
  }
  return rows;
}

}  // namespace earley::inline render
