#include "Import.h"

namespace mlir::tfx::graph {

using Info = proto::GraphDebugInfo;

llvm::StringMap<LocationAttr> importSourceLocations(const Info &info, MLIRContext *context) {
  // Each frame nests the location one level deeper, and MLIR's printer recurses.
  constexpr size_t kMaxFrames = 100;
  std::map<uint64_t, const Info::Frame *> frames;
  for (const auto &entry : info.frames_by_id())
    frames[entry.key()] = &entry.value();

  auto convert = [&](const Info::Trace &trace) -> LocationAttr {
    SmallVector<Location> stack;
    auto add = [&](const Info::Frame *frame) {
      if (frame && frame->file_index() >= 0 && frame->file_index() < info.files_size() &&
          stack.size() < kMaxFrames)
        stack.push_back(FileLineColLoc::get(context, info.files(frame->file_index()),
                                            std::max(frame->line(), 0), std::max(frame->col(), 0)));
    };
    for (const Info::Frame &frame : trace.file_line_cols())
      add(&frame);
    for (uint64_t id : trace.frame_id())
      add(frames[id]);
    if (stack.size() <= 1)
      return stack.empty() ? LocationAttr(UnknownLoc::get(context)) : LocationAttr(stack.front());
    return CallSiteLoc::get(stack.front(), ArrayRef(stack).drop_front());
  };

  llvm::StringMap<LocationAttr> locations;
  for (const auto &entry : info.traces())
    locations[StringRef(entry.key()).rtrim('@')] = convert(entry.value());
  std::map<uint64_t, LocationAttr> traces;
  for (const auto &entry : info.traces_by_id())
    traces[entry.key()] = convert(entry.value());
  for (const auto &entry : info.name_to_trace_id())
    locations[StringRef(entry.key()).rtrim('@')] = traces[entry.value()];
  return locations;
}

} // namespace mlir::tfx::graph
