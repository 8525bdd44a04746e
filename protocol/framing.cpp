#include "protocol/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

namespace earley::lsp {
namespace {

constexpr std::string_view kHeaderLineEnd = "\r\n";
constexpr std::string_view kHeaderEnd = "\r\n\r\n";

bool is_length_field(std::string_view line) {
  constexpr std::string_view kName = "content-length:";
  return std::ranges::equal(line.substr(0, kName.size()), kName,
                            [](unsigned char given, char wanted) { return std::tolower(given) == wanted; });
}

std::optional<size_t> content_length(std::string_view header) {
  while (!is_length_field(header)) {
    const size_t line_end = header.find(kHeaderLineEnd);
    if (line_end == std::string_view::npos) return std::nullopt;
    header.remove_prefix(line_end + kHeaderLineEnd.size());
  }
  std::string_view digits = header.substr(0, header.find(kHeaderLineEnd)).substr(header.find(':') + 1);
  digits = digits.substr(0, digits.find_last_not_of(" \t") + 1);
  digits.remove_prefix(std::min(digits.find_first_not_of(" \t"), digits.size()));
  size_t length = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result result = std::from_chars(digits.data(), end, length);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return length;
}

}  // namespace

void FrameReader::feed(std::string_view bytes) {
  if (state_ == State::Broken) return;
  buffer_.erase(0, read_);
  read_ = 0;
  buffer_.append(bytes);
}

std::optional<Frame> FrameReader::next() {
  if (state_ == State::Skipping) {
    const size_t skipped = std::min(body_bytes_, unread().size());
    read_ += skipped;
    body_bytes_ -= skipped;
    if (body_bytes_ == 0) state_ = State::Header;
  }
  if (state_ == State::Header) {
    if (std::optional<Frame> fault = read_header()) return fault;
  }
  if (state_ != State::Body || unread().size() < body_bytes_) return std::nullopt;
  Frame message{.text = std::string(unread().substr(0, body_bytes_))};
  read_ += body_bytes_;
  state_ = State::Header;
  return message;
}

std::optional<Frame> FrameReader::read_header() {
  const size_t end = unread().substr(0, kMaxHeaderBytes).find(kHeaderEnd);
  if (end == std::string_view::npos) {
    if (unread().size() < kMaxHeaderBytes) return std::nullopt;
    return give_up(fmt::format("a header is longer than the limit of {} bytes", kMaxHeaderBytes));
  }
  const std::optional<size_t> length = content_length(unread().substr(0, end));
  if (!length) return give_up("a header has no valid Content-Length");
  read_ += end + kHeaderEnd.size();
  body_bytes_ = *length;
  if (body_bytes_ > max_message_bytes_) {
    state_ = State::Skipping;
    return Frame{Frame::Kind::TooLarge,
                 fmt::format("a message of {} bytes is over the limit of {}", body_bytes_, max_message_bytes_)};
  }
  state_ = State::Body;
  return std::nullopt;
}

Frame FrameReader::give_up(std::string problem) {
  state_ = State::Broken;
  return {Frame::Kind::Broken, std::move(problem)};
}

std::string framed(std::string_view body) { return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body); }

}  // namespace earley::lsp
