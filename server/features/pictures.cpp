#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "engine/text/display.h"
#include "server/features/commands.h"
#include "server/features/features.h"
#include "server/render/diagrams/palette.h"
#include "server/render/diagrams/rule_pages.h"
#include "server/render/table_pages.h"

namespace earley::inline features {

namespace {

constexpr uint32_t kDefaultPageColumns = 100;

/// A PageAddress that outlasts edits. A client makes one from a cursor.
struct PictureTarget {
  std::string uri;
  std::optional<std::string> view;
  std::optional<lsp::Position> position;
  std::optional<std::string> rule;
  std::optional<uint32_t> state;
  /// A flaw's id, as a text: JSON's numbers are too small.
  std::optional<std::string> flaw;
  std::optional<bool> plain;
};
EARLEY_JSON(PictureTarget, uri, view, position, rule, state, flaw, plain)

struct PictureParams {
  PictureTarget target;
  std::optional<std::string> format;
  std::optional<uint32_t> columns;
  std::optional<std::string> theme;
};
EARLEY_JSON(PictureParams, target, format, columns, theme)

struct PictureLink {
  std::optional<PictureTarget> target;
  std::optional<lsp::Location> location;
  std::optional<lsp::Range> range;
};
EARLEY_JSON(PictureLink, target, location, range)

struct PictureMark {
  lsp::Range range;
  std::string kind;
};
EARLEY_JSON(PictureMark, range, kind)

struct Picture {
  PictureTarget target;
  std::string title;
  std::string content;
  std::vector<PictureLink> links;
  std::optional<std::string> style;
  std::optional<std::vector<PictureMark>> marks;
};
EARLEY_JSON(Picture, target, title, content, links, style, marks)

/// The rule or token whose definition the cursor is in, or kNone.
RuleId rule_with_diagram_at(const Syntax& syntax, uint32_t offset) {
  for (RuleId id = 0; id < syntax.rules.size(); ++id) {
    const auto holds_cursor = [&](const Definition& each) {
      return each.name.file == kMainFile && each.whole.touches(offset);
    };
    if (has_diagram(syntax.rules[id]) && std::ranges::any_of(syntax.rules[id].definitions, holds_cursor)) return id;
  }
  return kNone;
}

/// The start rule, or in a lexer grammar the first token.
RuleId first_rule_to_draw(const Language& language) {
  const Grammar& grammar = language.grammar();
  if (grammar.start != kNone) return grammar.symbol(grammar.start).rule;
  const std::vector<Rule>& rules = language.syntax().rules;
  const auto first = std::ranges::find_if(rules, has_diagram);
  return first == rules.end() ? RuleId(kNone) : RuleId(first - rules.begin());
}

std::string_view mark_kind_of(Look look) {
  if (look == Look::Strong) return "heading";
  return look == Look::Quoted || look == Look::Pattern ? "literal" : class_of(look);
}

/// Finds the page that a target names, and writes it.
class PictureWriter {
 public:
  PictureWriter(const Context& context, const std::string& uri)
      : context_(context),
        document_(context.document(uri)),
        language_(document_.language()),
        syntax_(language_.syntax()) {}

  /// Nothing if there is no such page.
  std::optional<Picture> write(const PictureTarget& target, Page& page) const {
    std::optional<PageAddress> address = address_of(target);
    if (address && address->view == PageAddress::View::Diagram) {
      address = RulePages(language_, document_.verdicts()).write_live(*address, page);
    } else if (address) {
      address = write_table(*address, page);
    }
    if (!address) return std::nullopt;
    const std::string title = address->state != kNone  ? fmt::format("state {}", address->state)
                              : address->rule != kNone ? excerpt(syntax_.rules[address->rule].name)
                                                       : "tables";
    return Picture{target_of(*address), title};
  }

  PictureLink link_for_client(const Link& link) const {
    PictureLink shown;
    if (link.page) shown.target = target_of(*link.page);
    // What is built in has no file to open, so it leads to the top of the grammar.
    if (link.where)
      shown.location =
          context_.location_of(syntax_, syntax_.files[link.where->file]->is_built_in() ? Location() : *link.where);
    return shown;
  }

 private:
  std::optional<PageAddress> address_of(const PictureTarget& target) const {
    const std::string view = target.view.value_or("diagram");
    if (view != "diagram" && view != "table")
      throw lsp::Error(lsp::ErrorCode::InvalidParams, "view is diagram or table");
    if (!document_.is_grammar()) return std::nullopt;
    PageAddress address{.view = view == "table" ? PageAddress::View::Table : PageAddress::View::Diagram,
                        .state = view == "table" ? target.state.value_or(kNone) : kNone,
                        .is_plain = target.plain.value_or(false)};
    if (target.flaw)
      std::from_chars(target.flaw->data(), target.flaw->data() + target.flaw->size(), address.flaw.emplace());
    if (target.rule) {
      address.rule = RuleFinder(syntax_).find(*target.rule);
    } else if (target.position) {
      address.rule = rule_with_diagram_at(syntax_, context_.offset_of(document_.file(), *target.position));
    } else if (view == "diagram") {
      address.rule = first_rule_to_draw(language_);
    } else {
      return address;
    }
    if (address.rule == kNone || !has_diagram(syntax_.rules[address.rule])) return std::nullopt;
    return view == "table" && syntax_.rules[address.rule].kind != Rule::Kind::Rule ? std::nullopt
                                                                                   : std::optional(address);
  }

  PictureTarget target_of(const PageAddress& address) const {
    PictureTarget target{document_.uri(), address.view == PageAddress::View::Table ? "table" : "diagram"};
    if (address.rule != kNone) target.rule = syntax_.rules[address.rule].name;
    if (address.state != kNone) target.state = address.state;
    if (address.flaw) target.flaw = std::to_string(*address.flaw);
    if (address.is_plain) target.plain = true;
    return target;
  }

  /// After an edit a state may be gone, and then the first page takes its place.
  std::optional<PageAddress> write_table(const PageAddress& address, Page& page) const {
    if (language_.grammar().start == kNone) return std::nullopt;
    const TableSource source(language_, kNone, context_.stop);
    context_.throw_if_cancelled();
    if (!source.has_tables()) {
      page.begin_section(address, {{"Tables", Look::Strong}});
      page.add_paragraph({{"The tables are too large to build."}});
      return address;
    }
    // An older text's conflicts have other states.
    const SearchResult* const findings = document_.state().findings.get();
    const bool are_current = findings != nullptr && findings->language.get() == &language_;
    const TablePages pages(
        source, are_current ? std::span(findings->verdicts.conflicts) : std::span<const ExplainedConflict>());
    if (address.rule != kNone) {
      pages.write_rule(address.rule, page);
      return PageAddress{address.view, address.rule};
    }
    if (pages.has_state(address.state)) {
      pages.write_state(address.state, page);
      return address;
    }
    pages.write_first(page);
    return PageAddress{address.view};
  }

  const Context& context_;
  const Document& document_;
  const Language& language_;
  const Syntax& syntax_;
};

std::optional<Picture> picture_as_text(const Context& context, const PictureTarget& target, uint32_t columns) {
  const PictureWriter writer(context, target.uri);
  TextPage page(columns, true);
  std::optional<Picture> picture = writer.write(target, page);
  if (!picture) return picture;
  picture->content = page.text();
  const SourceFile content("", page.text());
  for (const auto& [span, link] : page.links()) {
    picture->links.emplace_back(writer.link_for_client(link)).range = context.range_of(content, span);
  }
  picture->marks.emplace();
  for (const auto& [span, look] : page.looks()) {
    picture->marks->push_back({context.range_of(content, span), std::string(mark_kind_of(look))});
  }
  return picture;
}

std::optional<Picture> picture_request(const Context& context, const PictureParams& params) {
  const uint32_t columns =
      std::clamp(params.columns.value_or(kDefaultPageColumns), kLeastPageColumns, kMostPageColumns);
  const std::string format = params.format.value_or("html");
  if (format == "text") return picture_as_text(context, params.target, columns);
  if (format != "html") throw lsp::Error(lsp::ErrorCode::InvalidParams, "format is html or text");
  const std::optional<lsp::Theme> theme = params.theme ? lsp::theme_named(*params.theme) : context.settings.theme;
  if (!theme) throw lsp::Error(lsp::ErrorCode::InvalidParams, "there is no theme " + quoted_excerpt(*params.theme));

  const PictureWriter writer(context, params.target.uri);
  HtmlPage page(columns);
  std::optional<Picture> picture = writer.write(params.target, page);
  if (!picture) return picture;
  picture->content = page.fragment();
  picture->style = page_style(*theme);
  for (const Link& link : page.links()) picture->links.push_back(writer.link_for_client(link));
  return picture;
}

/// With the cursor in no rule, it shows the first page.
void show_picture(const Context& context, PictureTarget target, const std::string& view) {
  const PictureWriter writer(context, target.uri);
  TextPage page(kDefaultPageColumns, false);
  target.view = view;
  if (!writer.write(target, page) && !writer.write({target.uri, view}, page)) {
    throw lsp::Error(lsp::ErrorCode::RequestFailed, "The file has no rule.");
  }
  context.show_text(view + ".txt", page.text());
}

void show_diagram_command(const Context& context, const PictureTarget& target) {
  show_picture(context, target, "diagram");
}

void show_table_command(const Context& context, const PictureTarget& target) { show_picture(context, target, "table"); }

}  // namespace

void add_pictures(Handlers& handlers) {
  handlers.request("earley/picture", picture_request);
  handlers.command(kShowDiagramCommand, show_diagram_command);
  handlers.command(kShowTableCommand, show_table_command);
}

}  // namespace earley::inline features
