// A page of headings, paragraphs, grids and drawings, with links. It is written once, as HTML or as text.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/render/diagrams/drawing.h"

namespace earley::inline render {

inline constexpr uint32_t kLeastPageColumns = 32;
inline constexpr uint32_t kMostPageColumns = 1'000;

class Page {
 public:
  using Grid = std::vector<std::vector<Phrases>>;
  /// A ruled grid has a row of headings.
  enum class GridKind : uint8_t { List, Ruled };

  /// `columns` is the room, in characters.
  explicit Page(uint32_t columns) : columns_(columns) {}
  virtual ~Page() = default;

  uint32_t columns() const { return columns_; }

  /// Whether a link can lead there.
  virtual bool reaches(const PageAddress& address) const = 0;
  /// Appends a link to a heading, if it can lead there.
  void append_shortcut(Phrases& heading, std::string text, const PageAddress& address) const;

  /// What links to `address` lead to.
  virtual void begin_section(const PageAddress& address, const Phrases& heading) = 0;
  virtual void add_subheading(std::string_view text) = 0;
  virtual void add_paragraph(const Phrases& line) = 0;
  virtual void add_grid(const Grid& grid, GridKind kind) = 0;
  virtual void add_drawing(const Drawing& drawing, std::string_view title) = 0;

 private:
  uint32_t columns_;
};

/// Appends the items with a separator between them. Past `most` it says how many more there are.
void append_list(Phrases& line, std::vector<Phrases> items, std::string_view separator, size_t most);

class HtmlPage final : public Page {
 public:
  /// The id of a section, or nothing for one that is not on this page.
  using AnchorOf = std::function<std::string(const PageAddress& address)>;

  /// For an editor. Each link has its index in `links` as `data-link`.
  explicit HtmlPage(uint32_t columns) : Page(columns) {}
  /// For a document of its own. Only links to its sections are kept.
  HtmlPage(uint32_t columns, AnchorOf anchor_of) : Page(columns), anchor_of_(std::move(anchor_of)) {}

  bool reaches(const PageAddress& address) const override { return !anchor_of_ || !anchor_of_(address).empty(); }
  void begin_section(const PageAddress& address, const Phrases& heading) override;
  void add_subheading(std::string_view text) override;
  void add_paragraph(const Phrases& line) override;
  void add_grid(const Grid& grid, GridKind kind) override;
  void add_drawing(const Drawing& drawing, std::string_view title) override;

  const std::vector<Link>& links() const { return links_; }
  /// One element, for `page_style`.
  std::string fragment() const;
  /// With its style, and with an index of the sections if there are several. It loads nothing and has no script.
  std::string document(std::string_view title, lsp::Theme theme) const;

 private:
  std::string attributes_of(const Link& link);
  std::string html_of(const Phrases& line);

  AnchorOf anchor_of_;
  std::vector<Link> links_;
  std::string body_;
  std::vector<std::string> index_;
  bool has_section_ = false;
};

/// A name as an id, which needs no escape in an attribute or a URL.
std::string anchor_for(std::string_view name);

class TextPage final : public Page {
 public:
  /// Only an editor can follow links.
  TextPage(uint32_t columns, bool is_for_an_editor) : Page(columns), is_for_an_editor_(is_for_an_editor) {}

  bool reaches(const PageAddress& /*address*/) const override { return is_for_an_editor_; }
  void begin_section(const PageAddress& address, const Phrases& heading) override;
  void add_subheading(std::string_view text) override;
  void add_paragraph(const Phrases& line) override;
  void add_grid(const Grid& grid, GridKind kind) override;
  void add_drawing(const Drawing& drawing, std::string_view title) override;

  const std::string& text() const { return text_; }
  /// Where the text has a look of its own, and where it has a link.
  const std::vector<std::pair<Span, Look>>& looks() const { return looks_; }
  const std::vector<std::pair<Span, Link>>& links() const { return links_; }

 private:
  void begin_block();
  void add_phrase(const Phrase& phrase, std::string_view shown);
  /// Further lines start in the column where it starts.
  void add_wrapped(const Phrases& line);
  void pad_to(size_t column);
  void end_line();

  bool is_for_an_editor_;
  std::string text_;
  size_t column_ = 0;
  bool follows_subheading_ = false;
  std::vector<std::pair<Span, Look>> looks_;
  std::vector<std::pair<Span, Link>> links_;
};

}  // namespace earley::inline render
