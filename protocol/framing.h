// LSP's base protocol: header lines, an empty line, and a body of Content-Length bytes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace earley::lsp {

inline constexpr size_t kMaxMessageBytes = size_t{64} << 20;
inline constexpr size_t kMaxHeaderBytes = 8192;

struct Frame {
  enum class Kind : uint8_t {
    Message,
    /// Its body is skipped, and the next frame is read as usual.
    TooLarge,
    /// There is no telling where the next frame starts, so none follows.
    Broken,
  };

  Kind kind = Kind::Message;
  /// The body, or what is wrong.
  std::string text;

  bool operator==(const Frame&) const = default;
};

/// Cuts a stream into frames, however it arrives.
class FrameReader {
 public:
  explicit FrameReader(size_t max_message_bytes = kMaxMessageBytes) : max_message_bytes_(max_message_bytes) {}

  void feed(std::string_view bytes);
  /// Nothing until more is fed.
  std::optional<Frame> next();

 private:
  enum class State : uint8_t { Header, Body, Skipping, Broken };

  std::string_view unread() const { return std::string_view(buffer_).substr(read_); }
  std::optional<Frame> read_header();
  Frame give_up(std::string problem);

  size_t max_message_bytes_;
  State state_ = State::Header;
  std::string buffer_;
  size_t read_ = 0;
  size_t body_bytes_ = 0;
};

std::string framed(std::string_view body);

}  // namespace earley::lsp
