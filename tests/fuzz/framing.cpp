// LSP's framing. The first byte says how large the pieces are in which the rest arrives.
#include "protocol/framing.h"

#include "tests/fuzz/checks.h"

using namespace earley::fuzzing;
using namespace earley::lsp;

namespace {

/// Small, so that short inputs reach the limit.
constexpr size_t kLargestBody = 200;

std::vector<Frame> frames_of(std::string_view stream, size_t piece) {
  FrameReader reader(kLargestBody);
  std::vector<Frame> frames;
  for (size_t at = 0; at < stream.size(); at += piece) {
    reader.feed(stream.substr(at, piece));
    while (std::optional<Frame> frame = reader.next()) frames.push_back(std::move(*frame));
  }
  return frames;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (size == 0) return 0;
  const std::string_view stream = text_of(data + 1, size - 1);
  const std::vector<Frame> frames = frames_of(stream, size);
  require(frames_of(stream, size_t{data[0]} + 1) == frames, "frames do not depend on how the bytes arrive");
  for (const Frame& frame : frames) {
    require(frame.kind != Frame::Kind::Broken || &frame == &frames.back(), "nothing follows a broken frame");
    if (frame.kind == Frame::Kind::Message)
      require(frames_of(framed(frame.text), 7) == std::vector{frame}, "a framed body reads back");
  }
  return 0;
}
