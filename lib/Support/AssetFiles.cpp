#include "tfx/Support/AssetFiles.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace mlir::tfx {

namespace stdfs = std::filesystem;

bool isBelow(const stdfs::path &path, const stdfs::path &folder) {
  stdfs::path steps = path.lexically_relative(folder);
  return !steps.empty() && *steps.begin() != "..";
}

llvm::Error checkAssetIsInside(const stdfs::path &asset, llvm::ArrayRef<stdfs::path> modelFiles) {
  std::error_code code;
  std::vector<stdfs::path> folders;
  for (const stdfs::path &file : modelFiles) {
    folders.push_back(stdfs::canonical(stdfs::absolute(file, code).parent_path(), code));
    if (stdfs::is_regular_file(file, code))
      folders.push_back(stdfs::canonical(file, code).parent_path());
  }
  std::set<stdfs::path> seen;
  for (std::vector<stdfs::path> pending = {asset}; !pending.empty();) {
    stdfs::path name = std::move(pending.back());
    pending.pop_back();
    // What is not there is reported when it is read.
    stdfs::path real = stdfs::canonical(name, code);
    if (code || !seen.insert(real).second)
      continue;
    if (llvm::none_of(folders, [&](const stdfs::path &folder) { return isBelow(real, folder); }))
      return llvm::createStringError("the asset " + name.string() +
                                     " leads outside the model, to " + real.string() +
                                     "; if it belongs there, copy it in");
    size_t known = pending.size();
    for (stdfs::directory_iterator entry(name, code), end; !code && entry != end;
         entry.increment(code))
      pending.push_back(entry->path());
    std::sort(pending.begin() + static_cast<ptrdiff_t>(known), pending.end());
  }
  return llvm::Error::success();
}

} // namespace mlir::tfx
