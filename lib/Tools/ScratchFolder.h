#ifndef TFX_LIB_TOOLS_SCRATCHFOLDER_H
#define TFX_LIB_TOOLS_SCRATCHFOLDER_H

#include <csignal>
#include <filesystem>

namespace mlir::tfx {

/// A hidden name that nothing in the folder has.
std::string makeScratchName(const std::filesystem::path &folder);

/// A new folder that only this user can read. It goes with this object, or when a signal ends the
/// process.
class ScratchFolder {
public:
  explicit ScratchFolder(const std::filesystem::path &parent);
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// Where the system keeps temporary files.
  static std::filesystem::path getSystemParent();

  std::string path;
  /// Why it could not be made.
  std::error_code error;
  /// Set if it holds the only copy of something.
  bool isKept = false;

private:
  static void removeAllAndEnd(int signal);

  ScratchFolder *outer;
};

/// Puts off the signals that end the process, for steps that must not stop halfway.
class DeferredSignals {
public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals &) = delete;
  DeferredSignals &operator=(const DeferredSignals &) = delete;
  ~DeferredSignals();

private:
  sigset_t before;
};

} // namespace mlir::tfx

#endif // TFX_LIB_TOOLS_SCRATCHFOLDER_H
