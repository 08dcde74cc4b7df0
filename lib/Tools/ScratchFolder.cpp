// LLVM removes only plain files on a signal.

#include "ScratchFolder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <atomic>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace mlir::tfx {
namespace {

constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU};

/// Found before LLVM sets its handlers, which hide that a run under `nohup` is to go on.
const sigset_t kIgnoredAtStart = []() noexcept {
  sigset_t ignored;
  sigemptyset(&ignored);
  for (int signal : kEndingSignals)
    if (struct sigaction action = {};
        sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      sigaddset(&ignored, signal);
  return ignored;
}();

std::atomic<ScratchFolder *> innermostFolder;
std::array<struct sigaction, NSIG> earlierActions;

/// Allocates nothing, so that a signal handler may call it.
void removeTree(int parent, const char *name) {
  int folder = openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) {
    unlinkat(parent, name, 0);
    return;
  }
  // An asset's copy has the mode of the original.
  fchmod(folder, S_IRWXU);
  alignas(dirent64) std::array<char, 2 * sizeof(dirent64)> entries;
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto *entry = reinterpret_cast<const dirent64 *>(&entries[at]);
      if (llvm::StringRef own = entry->d_name; own != "." && own != "..")
        removeTree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

sigset_t getEndingSignals() {
  sigset_t all;
  sigemptyset(&all);
  for (int signal : kEndingSignals)
    sigaddset(&all, signal);
  return all;
}

} // namespace

// LLVM's temporary files take each `%` of the whole path for a digit to fill in.
std::string makeScratchName(const std::filesystem::path &folder) {
  using llvm::sys::Process;
  return folder / (".tfx-" + llvm::utohexstr(Process::GetRandomNumber()) +
                   llvm::utohexstr(Process::getProcessId()));
}

ScratchFolder::ScratchFolder(const std::filesystem::path &parent)
    : path(makeScratchName(parent)), outer(innermostFolder) {
  DeferredSignals deferred;
  error = llvm::sys::fs::create_directory(path, /*IgnoreExisting=*/false, llvm::sys::fs::owner_all);
  isKept = static_cast<bool>(error);
  innermostFolder = this;
  if (outer)
    return;
  struct sigaction action = {};
  action.sa_mask = getEndingSignals();
  for (int signal : kEndingSignals) {
    action.sa_handler = sigismember(&kIgnoredAtStart, signal) ? SIG_IGN : removeAllAndEnd;
    sigaction(signal, &action, &earlierActions[signal]);
  }
}

ScratchFolder::~ScratchFolder() {
  DeferredSignals deferred;
  if (!isKept)
    removeTree(AT_FDCWD, path.c_str());
  innermostFolder = outer;
  if (!outer)
    for (int signal : kEndingSignals)
      sigaction(signal, &earlierActions[signal], nullptr);
}

void ScratchFolder::removeAllAndEnd(int signal) {
  for (const ScratchFolder *folder = innermostFolder; folder; folder = folder->outer)
    if (!folder->isKept)
      removeTree(AT_FDCWD, folder->path.c_str());
  sigaction(signal, &earlierActions[signal], nullptr);
  std::ignore = raise(signal);
}

std::filesystem::path ScratchFolder::getSystemParent() {
  llvm::SmallString<256> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  return parent.c_str();
}

DeferredSignals::DeferredSignals() : before() {
  sigset_t ending = getEndingSignals();
  pthread_sigmask(SIG_BLOCK, &ending, &before);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

} // namespace mlir::tfx
