#include "server/render/svg_canvas.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/text/display.h"

namespace earley::inline render {
namespace {

/// Fixed-pitch fonts are 0.6 of their size wide.
constexpr double kSvgFontSize = 12;
constexpr double kSvgCharacterWidth = 7.3;
constexpr double kSvgPadding = 6;
constexpr double kSvgMargin = 10;

}  // namespace

SvgBox SvgBox::of(const ViewNode& node, std::string text) {
  const Look plain = node.kind == ViewNode::Kind::Token ? Look::Token : Look::Rule;
  return {node.shown_label(), std::move(text), node.differs ? Look::Marked : plain};
}

double SvgBox::width() const {
  const size_t columns = display_width(name) + display_width(text) + (name.empty() || text.empty() ? 0 : 1);
  return static_cast<double>(columns) * kSvgCharacterWidth + 2 * kSvgPadding;
}

void SvgCanvas::draw(const SvgBox& box) {
  // By SvgBox::Look.
  const std::array<Palette::Paint, 4> paints{
      {palette_.rule, palette_.plain, palette_.conflict, {palette_.plain.fill, palette_.plain.fill}}};
  const Palette::Paint paint = paints[static_cast<size_t>(box.look)];
  const double width = box.width();
  boxes_ += fmt::format(R"(<rect x="{:.1f}" y="{:.0f}" width="{:.1f}" height="{:.0f}" rx="5" fill="{}" stroke="{}"/>)",
                        box.x - width / 2, box.y, width, SvgBox::kHeight, paint.fill, paint.outline);
  boxes_ += fmt::format(R"(<text x="{:.1f}" y="{:.0f}">{}{})", box.x, box.y + 14, xml_escaped(box.name),
                        box.name.empty() || box.text.empty() ? "" : " ");
  if (!box.text.empty()) boxes_ += fmt::format(R"(<tspan font-weight="bold">{}</tspan>)", xml_escaped(box.text));
  boxes_ += "</text>\n";
  right_ = std::max(right_, box.x + width / 2);
  bottom_ = std::max(bottom_, box.y + SvgBox::kHeight);
}

void SvgCanvas::connect(const SvgBox& from, const SvgBox& to, Line line) {
  const double top = from.y + SvgBox::kHeight;
  const std::string_view dashes = line == Line::Dashed ? R"( stroke-dasharray="3 3")" : "";
  if (to.y > from.y) {
    lines_ += fmt::format("<path d=\"M{:.1f} {:.0f}L{:.1f} {:.0f}\"{}/>\n", from.x, top, to.x, to.y, dashes);
    return;
  }
  // A line that closes a cycle swings round to the side of the box above.
  const double side = to.x + to.width() / 2;
  const double swing = std::max(side, from.x + from.width() / 2) + 40;
  lines_ += fmt::format("<path d=\"M{0:.1f} {1:.0f}C{2:.1f} {3:.0f} {2:.1f} {5:.0f} {4:.1f} {5:.0f}\"/>\n", from.x, top,
                        swing, top + SvgBox::kHeight, side, to.y + SvgBox::kHeight / 2);
  right_ = std::max(right_, swing);
}

std::string SvgCanvas::finish() const {
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"{2:.0f} {2:.0f} "
      "{0:.0f} {1:.0f}\">\n"
      "<g fill=\"none\" stroke=\"{6}\" stroke-width=\"1.3\">\n{3}</g>\n"
      "<g fill=\"{7}\" font-family=\"monospace\" font-size=\"{4:.0f}\" text-anchor=\"middle\">\n{5}</g>\n</svg>\n",
      right_ + 2 * kSvgMargin, bottom_ + 2 * kSvgMargin, -kSvgMargin, lines_, kSvgFontSize, boxes_, palette_.track,
      palette_.boxed_text);
}

}  // namespace earley::inline render
