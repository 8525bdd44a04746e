#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/lexer/cutter.h"

namespace earley::inline lexer {

// Offers the parser every cut that a Cutter can make. Say that `/` starts a regex only if a predicate holds:
//
//     a / b / c        ○─ NAME ─○─ REGEX ──────────────○─ NAME ─○
//                               └─ SLASH ─○─ NAME ─○─ SLASH ─┘
//
// A circle is a place: an offset together with the lexer's state. Ways that meet there go on as one. A place is
// explored only when the parser gets to it, so a wrong way ends at its first wrong token.
//
// The parser takes places for a scanner's offsets. So each gets a number that grows along every way, even over a token
// that is empty.

/// Places that one search may visit: so many, and so many more for each byte of the text.
inline constexpr size_t kMaxCutPlaces = 200'000;
inline constexpr size_t kMaxCutPlacesPerByte = 4;

class CutSearch final : public Scanner {
 public:
  struct Edge {
    /// With its span in the text.
    Token token;
    /// How often it leaves the likeliest outcome.
    uint32_t detours;
    uint32_t place;
    /// Its place's number, once it has been offered.
    uint32_t to = kNone;
  };

  explicit CutSearch(std::unique_ptr<Cutter> cutter);

  void scan(uint32_t number, Expected expected, std::vector<Token>& found) override;
  Span unexpected_at(uint32_t number) override;

  /// For a token that `scan` has found, other than the end of the input.
  const Edge& edge_of(const Token& found) const;
  /// The lexer's complaint about the span that `unexpected_at` gave last, if it has one.
  const std::string& complaint() const { return complaint_; }
  const Cutter& cutter() const { return *cutter_; }
  /// False if there were too many states at one offset, so that some were left out.
  bool is_complete() const { return is_complete_; }

 private:
  struct Node {
    uint32_t place = 0;
    bool is_explored = false;
    bool can_end = false;
    IdRange<> edges;
    /// An index into `errors_`.
    uint32_t error = kNone;
  };

  void explore(Node& node);
  uint32_t place_now();
  uint32_t number_for(uint32_t place, uint32_t after);

  std::unique_ptr<Cutter> cutter_;
  uint32_t numbers_per_offset_;
  SequenceSet places_;
  /// By place: its latest number, or kNone.
  std::vector<uint32_t> numbers_;
  std::unordered_map<uint32_t, uint32_t> numbers_used_at_;
  std::unordered_map<uint32_t, Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<LexError> errors_;
  std::string complaint_;
  size_t visits_ = 0;
  bool is_complete_ = true;
};

}  // namespace earley::inline lexer
