#include "server/render/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/text/characters.h"
#include "engine/text/display.h"

namespace earley::inline render {
namespace {

/// Bytes of a long line that are shown on each side of the caret.
constexpr uint32_t kCaretContext = 100;

/// The editor and JSON have them all.
constexpr size_t kMostNotesShown = 6;

/// In the order of Severity.
constexpr std::array<Ink, 4> kSeverityInks{Ink::Red, Ink::Yellow, Ink::Cyan, Ink::Faint};

std::string shown_source(std::string_view text) {
  std::string spaced;
  for (const char c : text) spaced += c == '\t' ? "    " : std::string_view(&c, 1);
  return printable(spaced);
}

std::string source_with_caret(const SourceFile& file, Span span, Ink ink, Colour colour) {
  const std::string_view text = file.text();
  const uint32_t number = file.line_of(span.begin);
  const Span line{file.offset_of({number, 0}, ColumnUnit::Character), file.line(number).end};
  const uint32_t caret = std::clamp(span.begin, line.begin, line.end);
  Span shown{caret - std::min(caret - line.begin, kCaretContext), std::min(line.end, caret + kCaretContext)};
  while (shown.begin < caret && shown.begin > line.begin && is_continuation_byte(text[shown.begin])) ++shown.begin;
  while (shown.end > caret && shown.end < line.end && is_continuation_byte(text[shown.end])) --shown.end;
  const uint32_t marked_end = std::clamp(span.end, caret, shown.end);

  const std::string before = (shown.begin > line.begin ? "…" : "") + shown_source(Span{shown.begin, caret}.in(text));
  const std::string marked = shown_source(Span{caret, marked_end}.in(text));
  const std::string after = shown_source(Span{marked_end, shown.end}.in(text)) + (shown.end < line.end ? "…" : "");
  const std::string underline = '^' + std::string(std::max<size_t>(display_width(marked), 1) - 1, '~');
  const std::string margin = fmt::format("{:5}", number + 1);
  return fmt::format("{} | {}{}{}\n{:{}} | {}{}\n", margin, before, marked, after, "", margin.size(),
                     std::string(display_width(before), ' '), inked(underline, ink, colour));
}

std::string place_text(const SourceFile& file, Span span, Colour colour) {
  const Position position = file.position_of(span.begin, ColumnUnit::Character);
  return inked(fmt::format("{}:{}:{}:", printable(file.path()), position.line + 1, position.column + 1), Ink::Bold,
               colour);
}

/// A message may have several lines, which are indented so that none can pass for a diagnostic.
std::string message_text(std::string_view message) {
  std::string text;
  for (size_t end = 0; (end = message.find('\n')) != std::string_view::npos; message.remove_prefix(end + 1)) {
    text += printable(message.substr(0, end)) + "\n    ";
  }
  return text + printable(message);
}

}  // namespace

std::string inked(std::string_view text, Ink ink, Colour colour) {
  constexpr std::array<std::string_view, 6> kCodes{"1", "2", "1;31", "1;32", "1;33", "1;36"};
  return colour == Colour::Off ? std::string(text)
                               : fmt::format("\x1B[{}m{}\x1B[0m", kCodes[static_cast<size_t>(ink)], text);
}

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 4> kNames{"error", "warning", "information", "hint"};
  return kNames[static_cast<size_t>(severity) - 1];
}

std::string diagnostic_text(std::span<const SharedFile> files, const Diagnostic& diagnostic, Colour colour) {
  const Ink ink = kSeverityInks[static_cast<size_t>(diagnostic.severity) - 1];
  const SourceFile& file = *files[diagnostic.where.file];
  const std::string message = message_text(with_short_headline(diagnostic.message));
  const size_t headline_end = std::min(message.find('\n'), message.size());
  std::string text =
      fmt::format("{} {} {} {}{}\n{}", place_text(file, diagnostic.where.span, colour),
                  inked(fmt::format("{}:", name_of(diagnostic.severity)), ink, colour), message.substr(0, headline_end),
                  inked(fmt::format("[{}]", diagnostic.code), Ink::Faint, colour), message.substr(headline_end),
                  source_with_caret(file, diagnostic.where.span, ink, colour));
  for (const RelatedLocation& related :
       std::span(diagnostic.related).first(std::min(diagnostic.related.size(), kMostNotesShown))) {
    const SourceFile& other = *files[related.where.file];
    text +=
        fmt::format("{} {} {}\n{}", place_text(other, related.where.span, colour), inked("note:", Ink::Cyan, colour),
                    message_text(related.message), source_with_caret(other, related.where.span, Ink::Cyan, colour));
  }
  return text;
}

}  // namespace earley::inline render
