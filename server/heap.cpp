#include "server/heap.h"

#include <cstdlib>
#include <filesystem>

#include "engine/text/limits.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace earley {

// With small pages, faults are a quarter of the time that a large grammar takes to load. So the heap grows in one step,
// and asks for huge pages there. A small grammar would only pay for clearing them.
void prepare_heap_for_grammar([[maybe_unused]] const std::string& path) {
#ifdef __GLIBC__
  constexpr size_t kLeastFileBytes = 500'000;
  constexpr size_t kModelBytesPerFileByte = 16;
  constexpr int kLargeBlockBytes = 4 << 20;
  std::error_code ignored;
  const uintmax_t file_bytes = std::filesystem::file_size(path, ignored);
  if (file_bytes < kLeastFileBytes || file_bytes > kMaxGrammarBytes) return;
  mallopt(M_MMAP_THRESHOLD, kLargeBlockBytes);
  mallopt(M_TOP_PAD, static_cast<int>(file_bytes * kModelBytesPerFileByte));
  auto* const begin = static_cast<char*>(sbrk(0));
  void* volatile step = std::malloc(kLargeBlockBytes / 2);
  madvise(begin, static_cast<char*>(sbrk(0)) - begin, MADV_HUGEPAGE);
  std::free(step);
#endif
}

}  // namespace earley
