#include "engine/lexer/cut_search.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace earley::inline lexer {

namespace {

constexpr uint32_t kMostNumbersPerOffset = 1024;

}  // namespace

CutSearch::CutSearch(std::unique_ptr<Cutter> cutter)
    : cutter_(std::move(cutter)),
      numbers_per_offset_(
          std::min(kMostNumbersPerOffset, UINT32_MAX / static_cast<uint32_t>(cutter_->text().size() + 2))) {
  nodes_[0].place = place_now();
  numbers_used_at_[0] = 1;
}

void CutSearch::scan(uint32_t number, Expected expected, std::vector<Token>& found) {
  Node& node = nodes_.at(number);
  if (!node.is_explored) explore(node);
  for (const uint32_t index : node.edges) {
    Edge& edge = edges_[index];
    if (!expected.contains(edge.token.terminal)) continue;
    if (edge.to == kNone) edge.to = number_for(edge.place, number);
    if (edge.to != kNone) found.push_back({edge.token.terminal, {number, edge.to}});
  }
  if (node.can_end) found.push_back({kEndOfInput, {number, number}});
}

/// Follows what is dropped, up to each token that can come next.
void CutSearch::explore(Node& node) {
  const size_t most_places = kMaxCutPlaces + kMaxCutPlacesPerByte * cutter_->text().size();
  node.is_explored = true;
  node.edges.first = static_cast<uint32_t>(edges_.size());
  std::vector<std::pair<uint32_t, uint32_t>> pending{{node.place, 0}};
  std::unordered_set<uint32_t> seen{node.place};
  for (size_t index = 0; index < pending.size() && !error; ++index) {
    const auto [from, detours_so_far] = pending[index];
    Ways ways;
    do {
      Token token;
      cutter_->go_to(places_[from], ways);
      const Cutter::Step step = cutter_->step(token);
      node.can_end |= step == Cutter::Step::End;
      if (step == Cutter::Step::Failed && cutter_->error().over_limit) error = cutter_->error();
      if (step == Cutter::Step::Failed && node.error == kNone) {
        node.error = static_cast<uint32_t>(errors_.size());
        errors_.push_back(cutter_->error());
      }
      if (step == Cutter::Step::End || step == Cutter::Step::Failed) continue;
      const Edge edge{token, detours_so_far + ways.detours(), place_now()};
      const auto is_same = [&](const Edge& other) {
        return other.place == edge.place && other.token.terminal == edge.token.terminal;
      };
      if (step == Cutter::Step::Dropped) {
        if (seen.insert(edge.place).second) pending.emplace_back(edge.place, edge.detours);
      } else if (std::none_of(edges_.begin() + node.edges.first, edges_.end(), is_same)) {
        edges_.push_back(edge);
      }
      if (++visits_ > most_places) {
        error = LexError{
            token.span,
            fmt::format("The lexer's code can cut this text in too many ways: the limit is {} places.", most_places),
            true};
      }
    } while (!error && ways.advance());
  }
  node.edges.limit = static_cast<uint32_t>(edges_.size());
}

uint32_t CutSearch::place_now() {
  const SequenceSet::Added added = places_.add(cutter_->place());
  if (added.is_new) numbers_.push_back(kNone);
  return added.id;
}

uint32_t CutSearch::number_for(uint32_t place, uint32_t after) {
  if (numbers_[place] != kNone && numbers_[place] > after) return numbers_[place];
  // An action can put text back, even from before its own match.
  const uint32_t offset = std::max(places_[place][0], after / numbers_per_offset_);
  uint32_t& used = numbers_used_at_[offset];
  if (used == numbers_per_offset_) {
    is_complete_ = false;
    return kNone;
  }
  numbers_[place] = offset * numbers_per_offset_ + used++;
  nodes_[numbers_[place]].place = place;
  return numbers_[place];
}

Span CutSearch::unexpected_at(uint32_t number) {
  const Node& node = nodes_.at(number);
  const auto end = static_cast<uint32_t>(cutter_->text().size());
  complaint_.clear();
  if (node.edges.size() > 0) return edges_[node.edges.first].token.span;
  if (node.error == kNone) return {end, end};
  complaint_ = errors_[node.error].message;
  return errors_[node.error].span;
}

const CutSearch::Edge& CutSearch::edge_of(const Token& found) const {
  const IdRange<> own = nodes_.at(found.span.begin).edges;
  return *std::find_if(edges_.begin() + own.first, edges_.begin() + own.limit, [&](const Edge& edge) {
    return edge.to == found.span.end && edge.token.terminal == found.terminal;
  });
}

}  // namespace earley::inline lexer
