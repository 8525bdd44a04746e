#include "server/features/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cctype>
#include <utility>

#include "engine/text/display.h"
#include "server/render/diagrams/phrase.h"

namespace earley::inline features {
namespace {

/// For all the pictures of a hover. VS Code cuts Markdown at 100,000 characters, and base 64 adds a third.
constexpr size_t kMaxPictureBytes = 55'000;

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

/// Neovim shows the backslashes, so only what could mean something gets one.
bool could_be_markdown(std::string_view text, size_t at) {
  const bool follows_word = at > 0 && is_word_byte(text[at - 1]);
  const bool precedes_word = at + 1 < text.size() && is_word_byte(text[at + 1]);
  switch (text[at]) {
    case '_': return !follows_word || !precedes_word;
    case '@': return follows_word;
    case ':': return text.substr(at).starts_with("://");
    case '.': return text.substr(0, at).ends_with("www");
    case '#':
    case '>':
    case '+':
    case '-': return at == 0;
    default: return std::string_view("\\`*[]<&~").find(text[at]) != std::string_view::npos;
  }
}

/// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, size_t least) {
  size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

std::string base64_of(std::string_view bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string digits(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return digits.append((3 - bytes.size() % 3) % 3, '=');
}

}  // namespace

std::string Markup::escaped(std::string_view text) const {
  const std::string line = printable(text);
  std::string result;
  for (size_t at = 0; at < line.size(); ++at) {
    if (kind_ == Kind::Markdown && could_be_markdown(line, at)) result += '\\';
    result += line[at];
  }
  return result;
}

std::string Markup::prose(std::string_view text) const {
  if (kind_ == Kind::PlainText) return printable(text);
  std::string result;
  for (const Phrase& phrase : prose_of(text))
    result += phrase.look == Look::Quoted ? code(phrase.text) : escaped(phrase.text);
  return result;
}

std::string Markup::code(std::string_view text) const {
  std::string line = text.empty() ? "ε" : printable(text);
  if (kind_ == Kind::PlainText) return line;
  const std::string fence = fence_for(line, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", line);
}

std::string Markup::strong(std::string_view text) const {
  return kind_ == Kind::Markdown ? "**" + escaped(text) + "**" : escaped(text);
}

std::string Markup::link(std::string_view code_text, const lsp::Location& target) const {
  const uint32_t line = target.range.start.line + 1;
  if (kind_ == Kind::PlainText || target.uri.find_first_of("<>\\\r\n") != std::string::npos) {
    return fmt::format("{} (line {})", code(code_text), line);
  }
  return fmt::format("[{}](<{}#L{}>)", code(code_text), target.uri, line);
}

void Markup::add_paragraph(std::string_view pieces) { parts_.push_back({.text = std::string(pieces) + '\n'}); }

void Markup::add_message(std::string_view message) {
  std::string block;
  while (!message.empty()) {
    const std::string_view line = message.substr(0, message.find('\n'));
    message.remove_prefix(std::min(line.size() + 1, message.size()));
    if (line.starts_with(' ')) {
      block += printable(line) + '\n';
    } else {
      add_block(std::exchange(block, {}));
      add_paragraph(prose(line));
    }
  }
  add_block(block);
}

void Markup::add_block(std::string_view lines) {
  if (lines.empty()) return;
  if (!parts_.empty() && parts_.back().is_block) {
    parts_.back().text += '\n';
  } else {
    parts_.push_back({.is_block = true});
  }
  parts_.back().text += lines;
}

void Markup::add_rows(const std::vector<Row>& rows) {
  size_t width = 0;
  for (const auto& [label, value] : rows) width = std::max(width, display_width(printable(label)));
  std::string lines;
  for (const auto& [label, value] : rows) lines += padded_to(printable(label), width + 2) + printable(value) + '\n';
  add_block(lines);
}

bool Markup::add_picture(std::string_view svg, std::string_view description) {
  if (kind_ == Kind::PlainText || picture_bytes_ + svg.size() > kMaxPictureBytes) return false;
  picture_bytes_ += svg.size();
  add_paragraph(fmt::format("![{}](data:image/svg+xml;base64,{})", escaped(description), base64_of(svg)));
  return true;
}

lsp::MarkupContent Markup::content() const {
  std::string text;
  for (const Part& part : parts_) {
    if (!text.empty()) text += '\n';
    const bool is_fenced = part.is_block && kind_ == Kind::Markdown;
    text += is_fenced ? fmt::format("{0}text\n{1}{0}\n", fence_for(part.text, 3), part.text) : part.text;
  }
  return {kind_ == Kind::Markdown ? "markdown" : "plaintext", std::move(text)};
}

}  // namespace earley::inline features
