#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/text/characters.h"
#include "engine/text/display.h"
#include "server/render/diagrams/page.h"
#include "server/render/diagrams/palette.h"

namespace earley::inline render {

std::string anchor_for(std::string_view name) {
  std::string anchor;
  for (const char byte : name) {
    const bool is_plain = is_lower(to_lower(byte)) || is_digit(byte) || byte == '_' || byte == '-';
    anchor += is_plain ? std::string(1, byte) : fmt::format(".{:02x}", static_cast<unsigned char>(byte));
  }
  return anchor;
}

std::string HtmlPage::attributes_of(const Link& link) {
  if (!anchor_of_) {
    links_.push_back(link);
    return fmt::format(R"(href="#{0}" data-link="{0}")", links_.size() - 1);
  }
  const std::string anchor = link.page ? anchor_of_(*link.page) : "";
  return anchor.empty() ? "" : fmt::format(R"(href="#{}")", anchor);
}

std::string HtmlPage::html_of(const Phrases& line) {
  std::string html;
  for (const Phrase& phrase : line) {
    std::string text = xml_escaped(printable(phrase.text));
    if (phrase.look != Look::Prose) {
      const bool is_prose = phrase.look == Look::Strong || phrase.look == Look::Faint;
      text = fmt::format(R"(<{0} class="{1}">{2}</{0}>)", is_prose ? "span" : "code", class_of(phrase.look), text);
    }
    const std::string link = phrase.link ? attributes_of(*phrase.link) : "";
    html += link.empty() ? text : fmt::format("<a {}>{}</a>", link, text);
  }
  return html;
}

void HtmlPage::begin_section(const PageAddress& address, const Phrases& heading) {
  const std::string anchor = anchor_of_ ? anchor_of_(address) : "";
  if (std::exchange(has_section_, true)) body_ += "</section>\n";
  body_ += anchor.empty() ? "<section>" : fmt::format(R"(<section id="{}">)", anchor);
  body_ += fmt::format("<h2>{}</h2>\n", html_of(heading));
  if (anchor.empty()) return;
  index_.push_back(fmt::format(R"(<a href="#{}">{}</a>)", anchor, xml_escaped(printable(heading.front().text))));
}

void HtmlPage::add_subheading(std::string_view text) { body_ += fmt::format("<h3>{}</h3>\n", html_of(prose_of(text))); }

void HtmlPage::add_paragraph(const Phrases& line) { body_ += fmt::format("<p>{}</p>\n", html_of(line)); }

void HtmlPage::add_grid(const Grid& grid, GridKind kind) {
  const bool is_ruled = kind == GridKind::Ruled;
  body_ += is_ruled ? R"(<div class="scrolls"><table class="ruled">)" : R"(<div class="scrolls"><table>)";
  for (const std::vector<Phrases>& row : grid) {
    body_ += "<tr>";
    const std::string_view element = is_ruled && &row == grid.data() ? "th" : "td";
    for (const Phrases& cell : row) body_ += fmt::format("<{0}>{1}</{0}>", element, html_of(cell));
    body_ += "</tr>\n";
  }
  body_ += "</table></div>\n";
}

void HtmlPage::add_drawing(const Drawing& drawing, std::string_view title) {
  const std::string svg = inline_svg(drawing, title, [this](const Link& link) { return attributes_of(link); });
  body_ += fmt::format("<div class=\"scrolls\">{}</div>\n", svg);
}

std::string HtmlPage::fragment() const {
  return fmt::format("<div class=\"earley-page\">{}{}</div>\n", body_, has_section_ ? "</section>" : "");
}

std::string HtmlPage::document(std::string_view title, lsp::Theme theme) const {
  const std::string index = index_.size() > 1 ? fmt::format("<nav>\n{}\n</nav>\n", fmt::join(index_, "\n")) : "";
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<title>{0}</title>\n<style>{1}\n</style>\n</head>\n"
      "<body class=\"earley-page\">\n{2}<main>\n<h1>{0}</h1>\n{3}{4}</main>\n</body>\n</html>\n",
      xml_escaped(printable(title)), document_style(theme), index, body_, has_section_ ? "</section>\n" : "");
}

}  // namespace earley::inline render
