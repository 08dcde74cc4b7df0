// An entry of the cache is named by the build, the file's name, what it and the user's files that
// it includes hold, and the custom ops. It holds the plugin, the paths of the included files of
// tfx-opt and MLIR, their length, and a checksum of all that and of what those files held. So one
// comparison finds an entry that is damaged or stale.

#include "tfx/Tools/PatternFiles.h"

#include "ScratchFolder.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tfx/Tools/Files.h"
#include "tfx/Transforms/Decompose.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

#include <dlfcn.h>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace mlir::tfx {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::createStringError;

constexpr size_t kDigestLength = 32;

std::string digest(ArrayRef<std::string> parts) {
  llvm::BLAKE3 hash;
  for (const std::string &part : parts) {
    hash.update(std::to_string(part.size()) + ":");
    hash.update(part);
  }
  return llvm::toHex(hash.final<kDigestLength / 2>(), /*LowerCase=*/true);
}

/// Empty if it cannot be read. A copy, since another run may replace the file.
std::string readOrEmpty(const Twine &name) {
  auto file = llvm::MemoryBuffer::getFile(name, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                          /*IsVolatile=*/true);
  return file ? (*file)->getBuffer().str() : "";
}

std::string getExecutable() {
  return fs::getMainExecutable("", reinterpret_cast<void *>(&getExecutable));
}

/// The text of `source`, and of each file that an `include` may mean: TableGen looks in the working
/// folder, and beside `source`.
SmallVector<std::string> readWithIncludes(StringRef source) {
  SmallVector<std::string> texts = {readOrEmpty(source)};
  std::set<std::string> names;
  for (size_t next = 0; next < texts.size(); ++next) {
    std::string text = texts[next];
    for (StringRef rest : llvm::drop_begin(llvm::split(text, "include"))) {
      // The name may itself hold that word.
      StringRef name = StringRef(text).substr(rest.data() - text.data()).split('"').second;
      name = name.split('"').first;
      if (!names.insert(name.str()).second)
        continue;
      SmallString<256> beside(path::parent_path(source));
      path::append(beside, name);
      for (StringRef place : {name, beside.str()})
        texts.push_back(fs::is_regular_file(place) ? readOrEmpty(place) : "");
    }
  }
  return texts;
}

/// Whoever else could write the cache could have this user run any code.
bool isPrivate(const fs::file_status &status) {
  return status.getUser() == geteuid() &&
         (status.permissions() & (fs::group_write | fs::others_write)) == fs::no_perms;
}

/// Empty if it is not private. The check is of the open file, so no other can take its place.
std::string readIfPrivate(const Twine &name) {
  int file = -1;
  if (!fs::is_regular_file(name) || fs::openFileForRead(name, file))
    return "";
  llvm::scope_exit closeFile([&] { close(file); });
  SmallString<0> content;
  fs::file_status status;
  if (fs::status(file, status) || !isPrivate(status) ||
      llvm::errorToBool(fs::readNativeFileToEOF(file, content)))
    return "";
  return std::string(content);
}

class CachedFile {
public:
  CachedFile(StringRef source, StringRef extraOps) : source(source), extraOps(extraOps) {}

  LogicalResult load() {
    if (failed(report(source, locate())))
      return failure();
    std::string stored = entry.empty() ? "" : readIfPrivate(entry);
    std::string plugin = stored.substr(0, stored.size() - kDigestLength);
    if (checksum(plugin) != StringRef(stored).take_back(kDigestLength) && failed(compile(plugin)))
      return failure();
    return report(source, open(plugin));
  }

private:
  std::string computeKey() const {
    SmallVector<std::string> parts = {build, path::filename(source).str(), extraOps.str()};
    parts.append(readWithIncludes(source));
    return digest(parts);
  }

  /// Leaves `entry` empty if the cache is not to be trusted.
  llvm::Error locate() {
    fs::file_status status;
    if (std::error_code code = fs::status(source, status))
      return createStringError("cannot read the patterns: " + code.message());
    if (!fs::is_regular_file(status))
      return createStringError("--patterns takes a .td file");
    if (std::error_code code = fs::status(getExecutable(), status))
      return llvm::errorCodeToError(code);
    auto built = status.getLastModificationTime().time_since_epoch().count();
    build = digest({getExecutable(), std::to_string(status.getSize()), std::to_string(built)});
    key = computeKey();

    bool hasFolder = path::cache_directory(entry);
    path::append(entry, "tfx-opt");
    if (!hasFolder || fs::create_directories(entry, /*IgnoreExisting=*/true, fs::owner_all) ||
        fs::status(entry, status))
      return createStringError("cannot make the cache " + entry +
                               "; set XDG_CACHE_HOME to a folder that you can write");
    if (isPrivate(status)) {
      // llvm::pruneCache knows entries by this prefix.
      path::append(entry, "llvmcache-" + key);
    } else {
      llvm::errs() << source << ": warning: the cache " << entry
                   << " is not used, since others can write it; remove it, or set XDG_CACHE_HOME "
                      "to a folder of your own\n";
      entry.clear();
    }
    return llvm::Error::success();
  }

  static SmallVector<StringRef> getInputs(StringRef plugin) {
    if (plugin.size() < sizeof(uint64_t))
      return {};
    StringRef rest = plugin.drop_back(sizeof(uint64_t));
    StringRef names = rest.take_back(llvm::support::endian::read64le(rest.end()));
    constexpr size_t kLongestList = 1 << 20;
    SmallVector<StringRef> inputs;
    names.take_front(kLongestList).split(inputs, '\0');
    llvm::erase_if(inputs, [](StringRef name) { return !fs::is_regular_file(name); });
    return inputs;
  }

  std::string checksum(StringRef plugin) const {
    SmallVector<std::string> parts = {key, plugin.str()};
    for (StringRef input : getInputs(plugin))
      parts.push_back(readOrEmpty(input));
    return digest(parts);
  }

  LogicalResult compile(std::string &plugin) {
    SmallString<256> script(path::parent_path(getExecutable()));
    path::append(script, "tfx-compile-patterns");
    ScratchFolder scratch(ScratchFolder::getSystemParent());
    if (scratch.error)
      return report(source, createStringError("cannot create a file: " + scratch.error.message()));
    std::string signatures = scratch.path + "/ops.pbtxt", output = scratch.path + "/patterns.so";
    if (failed(write(signatures, extraOps)))
      return failure();

    auto start = std::chrono::system_clock::now();
    std::string why;
    // The tool's own input and output may be these streams.
    std::array<std::optional<StringRef>, 3> streams = {"", "", std::nullopt};
    int status = llvm::sys::ExecuteAndWait(script, {script, "--", source, signatures, output},
                                           std::nullopt, streams, 0, 0, &why);
    // With status 1, the script has said what is wrong.
    if (status == 1)
      return failure();
    if (status != 0)
      return report(source, createStringError("compiling patterns needs python3 on the path, and " +
                                              script + ": " + why));

    // What was saved while it was compiled serves this run only.
    plugin = readOrEmpty(output);
    bool hasChanged = computeKey() != key || llvm::any_of(getInputs(plugin), [&](StringRef input) {
                        fs::file_status file;
                        return fs::status(input, file) ||
                               (file.getLastModificationTime() >= start &&
                                file.getLastModificationTime() <= std::chrono::system_clock::now());
                      });
    if (entry.empty() || hasChanged)
      return success();
    llvm::pruneCache(path::parent_path(entry), llvm::CachePruningPolicy());
    if (failed(write(entry, plugin + checksum(plugin))))
      return failure();
    // The umask may have let the group write it. If this fails, the next run compiles again.
    std::ignore = fs::setPermissions(entry, fs::owner_read | fs::owner_write);
    return success();
  }

  static LogicalResult write(StringRef name, StringRef content) {
    return writeFile(name, [&](raw_ostream &os) {
      os << content;
      return success();
    });
  }

  /// Loads the very bytes that were checked, and apart from those of any like file.
  llvm::Error open(StringRef plugin) {
    // It stays open, since the loader knows a library by its path.
    int copy = memfd_create("patterns", MFD_CLOEXEC);
    if (copy < 0)
      return llvm::errorCodeToError(llvm::errnoAsErrorCode());
    llvm::raw_fd_ostream os(copy, /*shouldClose=*/false, /*unbuffered=*/true);
    os << plugin;
    if (std::error_code code = os.error()) {
      os.clear_error();
      return llvm::errorCodeToError(code);
    }
    void *library = dlopen(("/proc/self/fd/" + Twine(copy)).str().c_str(), RTLD_NOW | RTLD_LOCAL);
    void *fileName = library ? dlsym(library, "tfxFileName") : nullptr;
    void *getInfo = fileName ? dlsym(library, "mlirGetPassPluginInfo") : nullptr;
    if (!getInfo)
      return createStringError(Twine("cannot load the compiled patterns, which may name a dialect "
                                     "or a function that this tool lacks: ") +
                               dlerror());
    static llvm::BumpPtrAllocator names;
    *static_cast<const char **>(fileName) = llvm::StringSaver(names).save(source).data();
    reinterpret_cast<PassPluginLibraryInfo (*)()>(getInfo)().registerPassRegistryCallbacks();
    return llvm::Error::success();
  }

  StringRef source;
  StringRef extraOps;
  std::string build;
  std::string key;
  SmallString<256> entry;
};

} // namespace

PatternFiles::PatternFiles(llvm::cl::OptionCategory &category)
    : paths("patterns", llvm::cl::value_desc("file.td"), llvm::cl::cat(category),
            llvm::cl::desc("Add the patterns and targets of a .td file; repeat it for others")) {}

LogicalResult PatternFiles::load(StringRef extraOps) {
  if (!paths.empty())
    llvm::setBugReportMsg("The C++ of a pattern may have caused this crash; tfx-check finds such "
                          "faults. If it happens without --patterns too, please report it.\n");
  auto getLastTarget = [] {
    return getTargets().empty() ? nullptr : getTargets().back().ops.data();
  };
  std::set<StringRef> loaded;
  for (const std::string &source : paths) {
    if (!loaded.insert(source).second)
      continue;
    const char *before = getLastTarget();
    if (failed(CachedFile(source, extraOps).load()))
      return failure();
    if (getLastTarget() == before)
      rewriteFiles.push_back(source);
  }
  return success();
}

} // namespace mlir::tfx
