#include "server/heap.h"

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "engine/text/limits.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace earley {

// Page faults are a quarter of the time that a large grammar takes to load. So the heap grows in one step, and another
// thread takes the faults ahead of the reader. Huge pages are no cure: a virtual machine may have to fetch each anew.
void prepare_heap_for_grammar([[maybe_unused]] const std::string& path) {
#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)
  constexpr size_t kLeastFileBytes = 500'000;
  constexpr size_t kModelBytesPerFileByte = 10;
  constexpr int kLargeBlockBytes = 4 << 20;
  std::error_code ignored;
  const uintmax_t file_bytes = std::filesystem::file_size(path, ignored);
  if (file_bytes < kLeastFileBytes || file_bytes > kMaxGrammarBytes) return;
  mallopt(M_TRIM_THRESHOLD, kMaxGrammarBytes * kModelBytesPerFileByte);
  mallopt(M_MMAP_THRESHOLD, kLargeBlockBytes);
  mallopt(M_TOP_PAD, static_cast<int>(file_bytes * kModelBytesPerFileByte));
  auto* const begin = static_cast<char*>(sbrk(0));
  void* volatile step = std::malloc(kLargeBlockBytes / 2);
  std::free(step);
  std::thread([begin, end = static_cast<char*>(sbrk(0))] {
    // In pieces, since each holds a lock that the reader's own requests for memory wait for.
    constexpr ptrdiff_t kPieceBytes = 1 << 20;
    for (char* piece = begin; end - piece >= kPieceBytes; piece += kPieceBytes) {
      madvise(piece, kPieceBytes, MADV_POPULATE_WRITE);
    }
  }).detach();
#endif
}

}  // namespace earley
