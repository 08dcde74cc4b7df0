#include "tfx/Tools/Heap.h"

#include "llvm/Support/MemAlloc.h"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace mlir::tfx {

void avoidPageFaults() {
#ifdef __GLIBC__
  constexpr int kLargestThreshold = 32 << 20;
  constexpr int kHeapStep = 256 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargestThreshold);
  mallopt(M_TOP_PAD, kHeapStep);
  void *start = sbrk(0);
  llvm::deallocate_buffer(llvm::allocate_buffer(kLargestThreshold / 2, 1), kLargestThreshold / 2,
                          1);
  madvise(start, kHeapStep, MADV_HUGEPAGE);
#endif
}

} // namespace mlir::tfx
