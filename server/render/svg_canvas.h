// Boxes of text and the lines between them. Every text has a box of its own behind it and lines are mid grey, so a
// picture needs no background and suits any theme.
#pragma once

#include <string>

#include "server/render/diagrams/palette.h"
#include "server/render/tree_view.h"

namespace earley::inline render {

struct SvgBox {
  enum class Look : uint8_t { Rule, Token, Marked, Caption };

  /// Printable. Either may be empty.
  std::string name;
  std::string text;
  Look look = Look::Rule;
  /// The middle of its top edge.
  double x = 0;
  double y = 0;

  static constexpr double kHeight = 20;
  /// Between neighbours.
  static constexpr double kGap = 8;

  static SvgBox of(const ViewNode& node, std::string text);
  double width() const;
};

class SvgCanvas {
 public:
  enum class Line : uint8_t { Solid, Dashed };

  explicit SvgCanvas(lsp::Theme theme = lsp::Theme::Any) : palette_(palette_of(theme)) {}

  void draw(const SvgBox& box);
  /// From the bottom of one box to the top of another, behind all boxes.
  void connect(const SvgBox& from, const SvgBox& to, Line line = Line::Solid);
  std::string finish() const;

 private:
  const Palette& palette_;
  std::string lines_;
  std::string boxes_;
  double right_ = 0;
  double bottom_ = 0;
};

}  // namespace earley::inline render
