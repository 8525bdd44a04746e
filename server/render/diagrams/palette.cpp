#include "server/render/diagrams/palette.h"

#include <fmt/format.h>

#include <array>

namespace earley::inline render {

namespace {

/// By Theme.
constexpr std::array<Palette, 5> kPalettes{{
    {"#ffffff",
     "#7d7d82",
     "#1c1c1e",
     "#7d7d82",
     "#8a8a8a",
     "#2f7fe0",
     {"#dce9fb", "#6b93cf"},
     {"#e0f2e2", "#5fa06c"},
     {"#f6f6f4", "#9a9a96"},
     {"#ffd98a", "#c98a00"},
     "#2479e0",
     "#d9650b",
     "0.7"},
    {"#ffffff",
     "#1f2328",
     "#1f2328",
     "#656d76",
     "#7c8591",
     "#0a5cc2",
     {"#e9eefc", "#7f93d0"},
     {"#e6f4e8", "#67a674"},
     {"#f6f6f4", "#9a9a96"},
     {"#ffe7ad", "#b97f00"},
     "#0b66d6",
     "#c75300",
     "0.6"},
    {"#1b1d21",
     "#d7dae0",
     "#e6e8ec",
     "#969ca6",
     "#7e8692",
     "#6cb0ff",
     {"#29324d", "#7083c4"},
     {"#21392a", "#579767"},
     {"#303236", "#80838a"},
     {"#54400f", "#d9a62e"},
     "#58a6ff",
     "#ffa04d",
     "0.6"},
    {"#000000",
     "#ffffff",
     "#ffffff",
     "#d0d0d0",
     "#ffffff",
     "#7fd0ff",
     {"#000000", "#9db8ff"},
     {"#000000", "#7dff9b"},
     {"#000000", "#ffffff"},
     {"#000000", "#ffe500"},
     "#4fc3ff",
     "#ffb000",
     "1"},
    {"#ffffff",
     "#000000",
     "#000000",
     "#3a3a3a",
     "#000000",
     "#00379e",
     {"#ffffff", "#12308f"},
     {"#ffffff", "#0a5a1e"},
     {"#ffffff", "#000000"},
     {"#ffffff", "#8a4b00"},
     "#0046c8",
     "#a63c00",
     "1"},
}};

/// By Look.
constexpr std::array<std::string_view, 12> kLookClasses{"prose", "strong",  "faint",   "code",  "quoted", "rule",
                                                        "token", "literal", "pattern", "first", "second", "conflict"};

constexpr std::string_view kCodeFonts = R"(ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace)";

constexpr std::string_view kPictureLayout = R"(
.earley-picture text{font-size:13px;white-space:pre}
.earley-picture .box text,.earley-picture .badge text{text-anchor:middle}
.earley-picture .literal text,.earley-picture .strong text,.earley-picture .conflict text{font-weight:bold}
.earley-picture .box.faint text{font-style:italic}
.earley-picture .badge text{font-size:11px;font-weight:bold}
.earley-picture rect{stroke-width:1.2}
.earley-picture .tracks{fill:none;stroke-width:1.5}
.earley-picture .path{fill:none;stroke-width:3}
.earley-picture .path.second{stroke-dasharray:5 3})";

constexpr std::string_view kPictureColours = R"(
.earley-picture text{{fill:{text}}}
.earley-picture .box text{{fill:{boxed_text}}}
.earley-picture .faint text,.earley-picture .box.faint text{{fill:{faint}}}
.earley-picture .tracks{{stroke:{track}}}
.earley-picture .signs{{fill:{track}}}
.earley-picture rect{{fill:{plain_fill};stroke:{plain}}}
.earley-picture .rule rect{{fill:{rule_fill};stroke:{rule}}}
.earley-picture .token rect,.earley-picture .literal rect{{fill:{token_fill};stroke:{token}}}
.earley-picture .rule:not(.box) text{{fill:{link}}}
.earley-picture .conflict text{{fill:{conflict}}}
.earley-picture .path.first{{stroke:{first}}}
.earley-picture .path.second{{stroke:{second}}}
.earley-picture .first text,.earley-picture .first circle{{fill:{first}}}
.earley-picture .second text,.earley-picture .second circle{{fill:{second}}}
.earley-picture .badge text{{fill:{background}}}
.earley-picture .aside text{{opacity:{dimming}}}
.earley-picture .aside rect{{stroke-opacity:{dimming}}})";

constexpr std::string_view kPageLayout = R"(
.earley-page{line-height:1.5}
.earley-page h1,.earley-page h2{font-size:1.2em;margin:0 0 .5em}
.earley-page h3{font-size:1em;margin:1.2em 0 .3em}
.earley-page h1 .faint,.earley-page h2 .faint{font-size:.8em;font-weight:normal}
.earley-page p{margin:.45em 0}
.earley-page section+section{margin-top:1.6em;padding-top:1.2em;border-top:1px solid #8884}
.earley-page code{font-size:1em;white-space:pre-wrap;overflow-wrap:anywhere;background:none;padding:0;color:inherit}
.earley-page code.quoted{background:#8882;padding:0 .25em;border-radius:3px}
.earley-page .strong{font-weight:bold}
.earley-page a{text-decoration:none}
.earley-page a:hover,.earley-page a:focus-visible{text-decoration:underline}
.earley-page a:hover rect,.earley-page a:focus-visible rect{stroke-width:2.5}
.earley-page .scrolls{overflow-x:auto;margin:.5em 0}
.earley-page svg{display:block}
.earley-page table{border-collapse:collapse}
.earley-page td,.earley-page th{padding:.1em .9em .1em 0;text-align:left;vertical-align:baseline}
.earley-page td:not(:last-child),.earley-page .ruled td{white-space:nowrap}
.earley-page td:not(:last-child) code,.earley-page .ruled code,.earley-page code.token,.earley-page code.rule{
white-space:pre}
.earley-page .ruled td,.earley-page .ruled th{padding:.15em .6em;border:1px solid #8885})";

constexpr std::string_view kPageColours = R"(
.earley-page{{color:{text}}}
.earley-page a,.earley-page a code{{color:{link}}}
.earley-page .faint{{color:{faint}}}
.earley-page code.conflict{{color:{boxed_text};background:{conflict_fill};outline:1px solid {conflict};padding:0 .2em}})";

constexpr std::string_view kDocumentLayout = R"(
body{margin:0;font:14px system-ui,sans-serif}
.earley-page{display:flex}
main{flex:1;min-width:0;padding:1.5em 2em 60vh}
.earley-page main h1{font-size:1.6em}
section{scroll-margin-top:.5em}
section:target h2{text-decoration:underline}
nav{position:sticky;top:0;flex:none;box-sizing:border-box;width:16em;height:100vh;overflow:auto;padding:1.5em 1em;
border-right:1px solid #8884}
nav a{display:block;overflow:hidden;text-overflow:ellipsis;white-space:nowrap}
@media (max-width:74em),print{nav{display:none}main{padding:1em}}
@media print{section{break-inside:avoid}svg{max-width:100%;height:auto}})";

std::string painted(std::string_view rules, lsp::Theme theme) {
  const Palette& palette = palette_of(theme);
  using fmt::arg;
  return fmt::format(fmt::runtime(rules), arg("background", palette.background), arg("text", palette.text),
                     arg("boxed_text", palette.boxed_text), arg("faint", palette.faint), arg("track", palette.track),
                     arg("link", palette.link), arg("rule_fill", palette.rule.fill), arg("rule", palette.rule.outline),
                     arg("token_fill", palette.token.fill), arg("token", palette.token.outline),
                     arg("plain_fill", palette.plain.fill), arg("plain", palette.plain.outline),
                     arg("conflict_fill", palette.conflict.fill), arg("conflict", palette.conflict.outline),
                     arg("first", palette.first_path), arg("second", palette.second_path),
                     arg("dimming", palette.dimming));
}

std::string document_colours(lsp::Theme theme) {
  const bool is_dark = theme == lsp::Theme::Dark || theme == lsp::Theme::HighContrast;
  return painted(kPictureColours, theme) + painted(kPageColours, theme) +
         fmt::format("\nhtml{{background:{};color-scheme:{}}}", palette_of(theme).background,
                     is_dark ? "dark" : "light");
}

std::string page_layout() {
  return fmt::format("{}{}\n.earley-page code,.earley-picture text{{font-family:var(--earley-code-font,{})}}",
                     kPictureLayout, kPageLayout, kCodeFonts);
}

}  // namespace

const Palette& palette_of(lsp::Theme theme) { return kPalettes[static_cast<size_t>(theme)]; }

std::string_view class_of(Look look) { return kLookClasses[static_cast<size_t>(look)]; }

std::string picture_style(lsp::Theme theme) {
  return fmt::format(".earley-picture text{{font-family:{}}}{}{}", kCodeFonts, kPictureLayout,
                     painted(kPictureColours, theme));
}

std::string page_style(lsp::Theme theme) {
  return page_layout() + painted(kPictureColours, theme) + painted(kPageColours, theme);
}

std::string document_style(lsp::Theme theme) {
  using lsp::Theme;
  const std::string layout = page_layout() + std::string(kDocumentLayout);
  if (theme != Theme::Any) return layout + document_colours(theme);
  return fmt::format(
      "{}{}\n@media screen and (prefers-color-scheme:dark){{{}}}\n@media (prefers-contrast:more){{{}}}\n"
      "@media screen and (prefers-contrast:more) and (prefers-color-scheme:dark){{{}}}",
      layout, document_colours(Theme::Light), document_colours(Theme::Dark), document_colours(Theme::HighContrastLight),
      document_colours(Theme::HighContrast));
}

}  // namespace earley::inline render
