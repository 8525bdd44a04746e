#include "server/render/table_drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "engine/text/display.h"

namespace earley::inline render {

namespace {

constexpr size_t kLongestCardLine = 72;
constexpr size_t kMostPredictionsOnACard = 10;
constexpr size_t kMostWaysOnACard = 12;
/// From a card to the label of an arrow, and from the label to the next card.
constexpr uint32_t kColumnsBeforeLabel = 4;
constexpr uint32_t kColumnsAfterLabel = 3;

class StateCards {
 public:
  StateCards(const TableNames& names, const TableView& view) : names_(names), rows_(view.rows), cards_(rows_.size()) {
    for (uint32_t index = 0; index < rows_.size(); ++index) index_of_[rows_[index].number] = index;
    for (uint32_t root = 0; root < rows_.size(); ++root) {
      if (cards_[root].level == kNone) grow_tree(root);
    }
  }

  Drawing draw() && {
    for (auto index = order_.rbegin(); index != order_.rend(); ++index) {
      Card& card = cards_[*index];
      uint32_t below = 0;
      for (const uint32_t child : card.children) below += cards_[child].tree_rows;
      card.tree_rows = std::max(card.drawing.rows, below);
    }
    find_columns();
    Drawing whole;
    uint32_t next_root = 0;
    for (const uint32_t index : order_) {
      Card& card = cards_[index];
      if (card.level == 0) card.top = std::exchange(next_root, next_root + card.tree_rows);
      add_arrows(card, whole);
      whole.place(std::move(card.drawing), {levels_[card.level].left, card.top});
    }
    return whole;
  }

 private:
  struct Card {
    uint32_t level = kNone;
    std::vector<uint32_t> children;
    Drawing drawing;
    /// With all that its arrows lead to.
    uint32_t tree_rows = 0;
    uint32_t top = 0;
  };

  struct Level {
    uint32_t left = 0;
    uint32_t widest_card = 0;
    uint32_t widest_label = 0;
  };

  /// Breadth first.
  void grow_tree(uint32_t root) {
    cards_[root].level = 0;
    order_.push_back(root);
    for (size_t next = order_.size() - 1; next < order_.size(); ++next) {
      const uint32_t index = order_[next];
      std::vector<const TableRow::Cell*> other_ways;
      for (const TableRow::Cell& cell : rows_[index].cells) {
        if (!cell.entries[0].leads_to_state()) continue;
        const auto target = index_of_.find(cell.entries[0].target);
        if (target == index_of_.end() || cards_[target->second].level != kNone) {
          other_ways.push_back(&cell);
          continue;
        }
        cards_[target->second].level = cards_[index].level + 1;
        cards_[index].children.push_back(target->second);
        order_.push_back(target->second);
      }
      cards_[index].drawing = card_of(rows_[index], other_ways);
    }
  }

  Drawing card_of(const TableRow& row, const std::vector<const TableRow::Cell*>& other_ways) const {
    Drawing card{.rows = 1};
    const auto add_line = [&](Phrase phrase) { card.add_label({std::move(phrase), {2, card.rows}}); };
    const bool has_conflict = row.has_conflict();
    add_line({fmt::format("state {}{}", row.name, has_conflict ? ", conflict" : ""),
              has_conflict ? Look::Conflict : Look::Strong, link_to_state(row.number)});
    size_t predictions = 0;
    for (const TableRow::Item& item : row.items) {
      if (!item.is_kernel && ++predictions > kMostPredictionsOnACard) continue;
      add_line({excerpt(item.with_look_ahead(), kLongestCardLine), item.is_kernel ? Look::Code : Look::Faint});
    }
    if (predictions > kMostPredictionsOnACard)
      add_line({fmt::format("… {} more", predictions - kMostPredictionsOnACard), Look::Faint});
    add_ways(other_ways, card);

    const Drawing::Point corner{card.columns + 1, card.rows};
    card.add_track({{1, 0}, {corner.column, 0}, corner, {0, corner.row}, {0, 0}, {1, 0}});
    card.columns = corner.column + 1;
    card.rows = corner.row + 1;
    return card;
  }

  /// As many on a line as fit below the items.
  void add_ways(const std::vector<const TableRow::Cell*>& ways, Drawing& card) const {
    const uint32_t room = card.columns;
    Drawing::Point at{2, card.rows};
    for (size_t index = 0; index < ways.size() && index <= kMostWaysOnACard; ++index) {
      const uint32_t target = ways[index]->entries[0].target;
      Phrase way{fmt::format("on {} ▸ {}", excerpt(names_[ways[index]->symbol]), target), Look::Rule,
                 link_to_state(target)};
      if (index == kMostWaysOnACard) way = {fmt::format("… {} more", ways.size() - index), Look::Faint};
      const uint32_t width = display_width(way.text);
      if (index > 0 && at.column + width > room) at = {2, at.row + 1};
      card.add_label({std::move(way), at});
      at.column += width + 2;
    }
  }

  Drawing::Label label_into(uint32_t card) const { return {{excerpt(rows_[card].after), Look::Code}, {}, true}; }

  void find_columns() {
    for (uint32_t index = 0; index < cards_.size(); ++index) {
      levels_.resize(std::max<size_t>(levels_.size(), cards_[index].level + 1));
      Level& level = levels_[cards_[index].level];
      level.widest_card = std::max(level.widest_card, cards_[index].drawing.columns);
      level.widest_label = std::max(level.widest_label, label_into(index).width());
    }
    for (size_t level = 1; level < levels_.size(); ++level) {
      levels_[level].left = levels_[level - 1].left + levels_[level - 1].widest_card + kColumnsBeforeLabel +
                            levels_[level].widest_label + kColumnsAfterLabel;
    }
  }

  /// From the row of a card's title to those of its children, which it gives their places.
  void add_arrows(const Card& card, Drawing& whole) {
    const Level& level = levels_[card.level];
    const Drawing::Point start{level.left + card.drawing.columns - 1, card.top + 1};
    const uint32_t junction = level.left + level.widest_card + 1;
    uint32_t top = card.top;
    for (const uint32_t child : card.children) {
      cards_[child].top = std::exchange(top, top + cards_[child].tree_rows);
      Drawing::Label label = label_into(child);
      label.at = {level.left + level.widest_card + kColumnsBeforeLabel, cards_[child].top + 1};
      const Drawing::Point end{levels_[card.level + 1].left - 1, label.at.row};
      whole.add_track({start, {junction, start.row}, {junction, end.row}, end});
      whole.signs.push_back({Drawing::Sign::Kind::Rightwards, end});
      whole.add_label(std::move(label));
    }
  }

  const TableNames& names_;
  const std::vector<TableRow>& rows_;
  /// By state.
  std::unordered_map<uint32_t, uint32_t> index_of_;
  /// As `rows_`.
  std::vector<Card> cards_;
  /// Each card comes after the one whose arrow leads to it.
  std::vector<uint32_t> order_;
  std::vector<Level> levels_;
};

}  // namespace

Drawing state_drawing(const TableNames& names, const TableView& view) { return StateCards(names, view).draw(); }

Link link_to_state(uint32_t state) { return {PageAddress{.view = PageAddress::View::Table, .state = state}}; }

}  // namespace earley::inline render
