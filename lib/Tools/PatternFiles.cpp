// An entry of the cache is named by the build, the file's name and content, and the custom ops. It
// holds the plugin, the paths of the included files, their length, and a checksum of all that and
// of what those files held. So one comparison finds an entry that is damaged or stale.

#include "tfx/Tools/PatternFiles.h"

#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tfx/Tools/Files.h"
#include "tfx/Transforms/Decompose.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

#include <dlfcn.h>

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

class CachedFile {
public:
  CachedFile(StringRef source, StringRef extraOps) : source(source), extraOps(extraOps) {}

  LogicalResult load() {
    if (failed(report(source, locate())))
      return failure();
    std::string stored = readOrEmpty(entry);
    StringRef plugin = StringRef(stored).substr(0, stored.size() - kDigestLength);
    if (checksum(plugin) != StringRef(stored).take_back(kDigestLength) && failed(compile()))
      return failure();
    return report(source, open());
  }

private:
  llvm::Error locate() {
    fs::file_status status;
    if (std::error_code code = fs::status(source, status))
      return createStringError("cannot read the patterns: " + code.message());
    if (!fs::is_regular_file(status))
      return createStringError("--patterns takes a .td file");
    if (std::error_code code = fs::status(getExecutable(), status))
      return llvm::errorCodeToError(code);
    auto built = status.getLastModificationTime().time_since_epoch().count();
    key = digest({getExecutable(), std::to_string(status.getSize()), std::to_string(built),
                  path::filename(source).str(), readOrEmpty(source), extraOps.str()});

    // Whoever can write there could have this user run any code.
    bool hasFolder = path::cache_directory(entry);
    path::append(entry, "tfx-opt");
    if (!hasFolder || fs::create_directories(entry, /*IgnoreExisting=*/true, fs::owner_all))
      return createStringError("cannot make the cache " + entry +
                               "; set XDG_CACHE_HOME to a folder that you can write");
    // llvm::pruneCache knows entries by this prefix.
    path::append(entry, "llvmcache-" + key);
    return llvm::Error::success();
  }

  SmallVector<std::string> getInputs(StringRef plugin) const {
    if (plugin.size() < sizeof(uint64_t))
      return {};
    StringRef rest = plugin.drop_back(sizeof(uint64_t));
    StringRef names = rest.take_back(llvm::support::endian::read64le(rest.end()));
    constexpr size_t kLongestList = 1 << 20;
    SmallVector<std::string> inputs = {source.str()};
    for (StringRef name : llvm::split(names.take_front(kLongestList), '\0')) {
      SmallString<256> input(path::is_absolute(name) ? "" : path::parent_path(source));
      path::append(input, name);
      if (fs::is_regular_file(input))
        inputs.emplace_back(input);
    }
    return inputs;
  }

  std::string checksum(StringRef plugin) const {
    SmallVector<std::string> parts = {key, plugin.str()};
    for (const std::string &input : getInputs(plugin))
      parts.push_back(readOrEmpty(input));
    return digest(parts);
  }

  LogicalResult compile() {
    SmallString<256> script(path::parent_path(getExecutable())), signatures, output;
    path::append(script, "tfx-compile-patterns");
    std::error_code code = fs::createTemporaryFile("tfx-ops", "pbtxt", signatures);
    llvm::FileRemover removeSignatures(signatures);
    code = code ? code : fs::createTemporaryFile("tfx-patterns", "so", output);
    llvm::FileRemover removeOutput(output);
    if (code)
      return report(source, createStringError("cannot create a file: " + code.message()));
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
    std::string plugin = readOrEmpty(output);
    bool isCurrent = llvm::none_of(getInputs(plugin), [&](const std::string &input) {
      fs::file_status file;
      return fs::status(input, file) ||
             (file.getLastModificationTime() >= start &&
              file.getLastModificationTime() <= std::chrono::system_clock::now());
    });
    llvm::pruneCache(path::parent_path(entry), llvm::CachePruningPolicy());
    return write(entry, plugin + (isCurrent ? checksum(plugin) : ""));
  }

  static LogicalResult write(StringRef name, StringRef content) {
    return writeFile(name, [&](raw_ostream &os) {
      os << content;
      return success();
    });
  }

  llvm::Error open() {
    void *library = dlopen(entry.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *label = library ? dlsym(library, "tfxFileLabel") : nullptr;
    void *getInfo = label ? dlsym(library, "mlirGetPassPluginInfo") : nullptr;
    if (!getInfo)
      return createStringError(Twine("cannot load the compiled patterns: ") + dlerror());
    static llvm::BumpPtrAllocator labels;
    *static_cast<const char **>(label) = llvm::StringSaver(labels).save("file=" + source).data();
    reinterpret_cast<PassPluginLibraryInfo (*)()>(getInfo)().registerPassRegistryCallbacks();
    return llvm::Error::success();
  }

  StringRef source;
  StringRef extraOps;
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
  for (const std::string &source : paths) {
    const char *before = getLastTarget();
    if (failed(CachedFile(source, extraOps).load()))
      return failure();
    if (getLastTarget() == before)
      rewriteFiles.push_back(source);
  }
  return success();
}

} // namespace mlir::tfx
