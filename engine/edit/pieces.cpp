#include "engine/edit/pieces.h"

#include <algorithm>
#include <map>
#include <set>

namespace earley::editing {
namespace {

class PieceCutter {
 public:
  PieceCutter(const WrittenFile& file, const WrittenRule& rule)
      : file_(file), region_{rule.mark.begin, file.after_trailing_comments(rule.terminator.end)} {
    for (const Span comment : file.comments_in(region_)) know(comment, Piece::Kind::Comment);
    for (const Span code : file.code_in(region_)) know(code, Piece::Kind::Code);
    know(rule.mark, Piece::Kind::Mark);
    know(rule.terminator, Piece::Kind::Terminator);
    for (const WrittenAlternative& written : rule.alternatives) {
      if (written.bar != kNone) know({written.bar, written.bar + 1}, Piece::Kind::Bar);
      know_items(file.alternative(rule, written).items, written.span);
    }
  }

  std::vector<Piece> cut() const {
    std::vector<Piece> pieces;
    for (uint32_t end = region_.begin; end < region_.end; end = pieces.back().span.end) {
      uint32_t begin = end;
      while (begin < region_.end && is_space(file_.text()[begin]) && !known_.contains(begin)) ++begin;
      if (begin == region_.end) break;
      Piece piece = piece_at(begin);
      piece.breaks = file_.line_ends_in({end, begin});
      if (piece.breaks == 0) piece.gap = gap_in({end, begin});
      pieces.push_back(piece);
    }
    return pieces;
  }

 private:
  void know(Span span, Piece::Kind kind) {
    if (span.empty()) return;
    Piece& known = known_[span.begin];
    if (span.end > known.span.end) known = {span, kind};
  }

  void know_items(std::span<const Expression> items, Span alternative) {
    uint32_t items_end = alternative.begin;
    walk_expressions(items, [&](const Expression& item) {
      const Span span = item.where.span;
      // An action that the notation turned into a rule is no item to the eye.
      if (span.empty() || !file_.code_in({span.begin, span.begin + 1}).empty()) return;
      item_begins_.insert(span.begin);
      item_ends_.insert(span.end);
      items_end = std::max(items_end, span.end);
      if (item.kind == Expression::Kind::Repeat) {
        if (std::string_view("?*+").find(file_.text()[span.end - 1]) != std::string::npos)
          postfixes_.insert(span.end - 1);
      } else if (item.kind == Expression::Kind::Name || (item.children.empty() && !item.text.empty())) {
        know(span, Piece::Kind::Text);
      }
    });
    tails_[alternative.end] = items_end;
  }

  Piece piece_at(uint32_t begin) const {
    const auto tail = tails_.upper_bound(begin);
    const bool in_tail = tail != tails_.end() && tail->second <= begin;
    const auto known = known_.lower_bound(begin);
    Piece piece{{begin, begin + 1}, in_tail ? Piece::Kind::Text : kind_of_sign(file_.text()[begin])};
    if (known != known_.end() && known->first == begin) {
      piece = known->second;
    } else if (piece.kind == Piece::Kind::Text) {
      piece.span.end = end_of_word({begin, known == known_.end() ? region_.end : known->first}, in_tail);
    }
    piece.in_tail = in_tail;
    return piece;
  }

  Piece::Kind kind_of_sign(char sign) const {
    if (sign == '(' || sign == '[' || sign == '{') return Piece::Kind::Open;
    if (sign == ')' || sign == ']' || sign == '}') return Piece::Kind::Close;
    return sign == file_.syntax().notation->style.bar ? Piece::Kind::InnerBar : Piece::Kind::Text;
  }

  /// For text that the syntax model says nothing about, such as an operator or a rewrite. Quotes hold it together.
  uint32_t end_of_word(Span room, bool in_tail) const {
    char quote = 0;
    for (uint32_t at = room.begin; at < room.end; ++at) {
      const char byte = file_.text()[at];
      if (is_line_end(byte)) return at;
      if (quote != 0) {
        if (byte == quote) quote = 0;
        if (byte == '\\' && at + 1 < room.end && !is_line_end(file_.text()[at + 1])) ++at;
      } else if (byte == '"' || byte == '\'') {
        quote = byte;
      } else if (is_blank(byte) || (!in_tail && kind_of_sign(byte) != Piece::Kind::Text)) {
        return at;
      }
    }
    return room.end;
  }

  Piece::Gap gap_in(Span gap) const {
    if (postfixes_.contains(gap.end) && item_ends_.contains(gap.begin)) return Piece::Gap::None;
    if (!gap.empty()) return gap.in(file_.text()) == " " ? Piece::Gap::Space : Piece::Gap::Padding;
    return item_ends_.contains(gap.begin) && item_begins_.contains(gap.end) ? Piece::Gap::Space : Piece::Gap::None;
  }

  const WrittenFile& file_;
  Span region_;
  /// By where they begin.
  std::map<uint32_t, Piece> known_;
  /// From each alternative's end to the end of its items.
  std::map<uint32_t, uint32_t> tails_;
  std::set<uint32_t> item_begins_;
  std::set<uint32_t> item_ends_;
  std::set<uint32_t> postfixes_;
};

void move_trailing_bars(std::vector<Piece>& pieces) {
  for (auto bar = pieces.begin(); bar != pieces.end(); ++bar) {
    if (bar->kind != Piece::Kind::Bar || bar->breaks > 0) continue;
    auto line_start = pieces.end();
    auto next = bar;
    while (++next != pieces.end()) {
      if (next->breaks > 0) line_start = next;
      if (next->kind != Piece::Kind::Comment) break;
    }
    if (next == pieces.end() || next->is_separator() || line_start == pieces.end()) continue;
    std::swap(bar->breaks, line_start->breaks);
    std::rotate(bar, bar + 1, line_start);
  }
}

void mark_short_groups(const WrittenFile& file, std::vector<Piece>& pieces) {
  std::vector<Piece*> open;
  for (Piece& piece : pieces) {
    if (piece.kind == Piece::Kind::Open) open.push_back(&piece);
    if (piece.kind != Piece::Kind::Close || open.empty()) continue;
    if (file.is_one_line({open.back()->span.begin, piece.span.end})) {
      piece.short_group = open.back()->short_group = file.text()[open.back()->span.begin];
    }
    open.pop_back();
  }
}

}  // namespace

std::vector<Piece> pieces_of(const WrittenFile& file, const WrittenRule& rule) {
  std::vector<Piece> pieces = PieceCutter(file, rule).cut();
  move_trailing_bars(pieces);
  mark_short_groups(file, pieces);
  return pieces;
}

}  // namespace earley::editing
