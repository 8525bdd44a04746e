#include "engine/text/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/core.h>
#include <pcre2.h>

#include <array>
#include <atomic>
#include <mutex>

#include "engine/text/characters.h"

namespace earley::inline text {

template <auto Free>
struct PcreFree {
  template <typename Object>
  void operator()(Object* object) const {
    Free(object);
  }
};

template <typename Object, auto Free>
using PcreOwner = std::unique_ptr<Object, PcreFree<Free>>;

namespace {

constexpr uint32_t kMatchesBeforeJit = 200;
/// In a text this long, one token may be too: machine code needs far less memory for it.
constexpr size_t kBytesWorthJit = 50'000;

PCRE2_SPTR pcre_bytes(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

}  // namespace

struct Regex::Code {
  PcreOwner<pcre2_code, pcre2_code_free> interpreted;
  std::string error;

  // Other threads may be matching with `interpreted`, so the JIT works on a copy, which `ready` then publishes.
  PcreOwner<pcre2_code, pcre2_code_free> native;
  std::atomic<const pcre2_code*> ready = nullptr;
  std::atomic<uint64_t> uses = 0;
  std::once_flag jit_once;

  const pcre2_code* native_if_worthwhile(size_t text_size) {
    if (const pcre2_code* code = ready.load(std::memory_order_acquire)) return code;
    if (uses.fetch_add(1, std::memory_order_relaxed) < kMatchesBeforeJit && text_size < kBytesWorthJit) return nullptr;
    std::call_once(jit_once, [&] {
      native.reset(pcre2_code_copy(interpreted.get()));
      if (native && pcre2_jit_compile(native.get(), PCRE2_JIT_COMPLETE) == 0) ready = native.get();
    });
    return ready;
  }
};

Regex::Regex(std::string_view pattern) : code_(std::make_unique<Code>()) {
  constexpr uint32_t kOptions = PCRE2_UTF | PCRE2_UCP | PCRE2_ANCHORED | PCRE2_NEVER_BACKSLASH_C | PCRE2_DUPNAMES;
  const PcreOwner<pcre2_compile_context, pcre2_compile_context_free> context(pcre2_compile_context_create(nullptr));
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_LF);
  pcre2_set_compile_extra_options(context.get(), PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  code_->interpreted.reset(
      pcre2_compile(pcre_bytes(pattern), pattern.size(), kOptions, &error, &error_offset, context.get()));
  if (!code_->interpreted) {
    std::array<PCRE2_UCHAR, 256> message{};
    pcre2_get_error_message(error, message.data(), message.size());
    code_->error = reinterpret_cast<const char*>(message.data());
  }
}

Regex::Regex(Regex&&) noexcept = default;
Regex& Regex::operator=(Regex&&) noexcept = default;
Regex::~Regex() = default;

const std::string& Regex::error() const { return code_->error; }

std::bitset<256> Regex::first_bytes() const {
  std::bitset<256> bytes;
  const pcre2_code* code = code_->interpreted.get();
  if (code == nullptr) return bytes;

  const uint8_t* bitmap = nullptr;
  uint32_t has_unit = 0;
  uint32_t unit = 0;
  pcre2_pattern_info(code, PCRE2_INFO_FIRSTBITMAP, static_cast<void*>(&bitmap));
  pcre2_pattern_info(code, PCRE2_INFO_FIRSTCODETYPE, &has_unit);
  pcre2_pattern_info(code, PCRE2_INFO_FIRSTCODEUNIT, &unit);
  for (uint32_t byte = 0; byte < bytes.size(); ++byte) {
    if (bitmap != nullptr) {
      bytes[byte] = ((bitmap[byte / 8] >> (byte % 8)) & 1) != 0;
    } else {
      // PCRE2 does not tell whether its one first byte stands for both cases.
      bytes[byte] = has_unit != 1 || (byte | 0x20) == (unit | 0x20) || byte >= 0x80;
    }
  }
  return bytes;
}

struct RegexMatcher::Memory {
  PcreOwner<pcre2_match_data, pcre2_match_data_free> data{pcre2_match_data_create(1, nullptr)};
  PcreOwner<pcre2_match_context, pcre2_match_context_free> context{pcre2_match_context_create(nullptr)};
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(data.get());
  /// Made when the JIT's small default stack runs out.
  PcreOwner<pcre2_jit_stack, pcre2_jit_stack_free> stack;

  bool grow_stack() {
    if (stack) return false;
    stack.reset(pcre2_jit_stack_create(size_t{1} << 20, kMaxRegexBytes, nullptr));
    pcre2_jit_stack_assign(context.get(), nullptr, stack.get());
    return stack != nullptr;
  }
};

RegexMatcher::RegexMatcher() : memory_(std::make_unique<Memory>()) {
  pcre2_set_match_limit(memory_->context.get(), kMaxRegexSteps);
  pcre2_set_heap_limit(memory_->context.get(), kMaxRegexBytes / 1024);
}

RegexMatcher::RegexMatcher(RegexMatcher&&) noexcept = default;
RegexMatcher::~RegexMatcher() = default;

uint32_t RegexMatcher::match(const Regex& regex, std::string_view text, uint32_t offset) {
  Regex::Code& code = *regex.code_;
  if (!code.interpreted) return kNone;
  pcre2_match_data* data = memory_->data.get();
  pcre2_match_context* context = memory_->context.get();
  const pcre2_code* native = code.native_if_worthwhile(text.size());
  if (native == nullptr) {
    return end_of_match(
        pcre2_match(code.interpreted.get(), pcre_bytes(text), text.size(), offset, PCRE2_NO_UTF_CHECK, data, context));
  }
  int result = 0;
  do {
    result = pcre2_jit_match(native, pcre_bytes(text), text.size(), offset, 0, data, context);
  } while (result == PCRE2_ERROR_JIT_STACKLIMIT && memory_->grow_stack());
  return end_of_match(result);
}

bool RegexMatcher::matches_whole(const Regex& regex, std::string_view text) {
  const pcre2_code* code = regex.code_->interpreted.get();
  return code != nullptr &&
         end_of_match(pcre2_match(code, pcre_bytes(text), text.size(), 0, PCRE2_NO_UTF_CHECK | PCRE2_ENDANCHORED,
                                  memory_->data.get(), memory_->context.get())) != kNone;
}

uint32_t RegexMatcher::end_of_match(int result) {
  if (result >= 0) return static_cast<uint32_t>(memory_->offsets[1]);
  over_limit_ |= result != PCRE2_ERROR_NOMATCH;
  return kNone;
}

std::string regex_escape(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (is_name_part(c)) {
      pattern += c;
    } else if (c > ' ' && c < 0x7F) {
      pattern += {'\\', c};
    } else {
      pattern += fmt::format("\\x{:02x}", static_cast<int>(c));
    }
  }
  return pattern;
}

}  // namespace earley::inline text
