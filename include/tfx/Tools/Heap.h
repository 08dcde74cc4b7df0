#ifndef TFX_TOOLS_HEAP_H
#define TFX_TOOLS_HEAP_H

namespace mlir::tfx {

/// Each weight passes through buffers of megabytes, which glibc would map one by one, and the
/// kernel fill page by page. From now on they come from one large heap, in huge pages.
void avoidPageFaults();

} // namespace mlir::tfx

#endif // TFX_TOOLS_HEAP_H
