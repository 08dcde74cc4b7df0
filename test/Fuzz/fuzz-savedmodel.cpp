// An input is a model's three files with separators between them; savedmodel_seeds.py makes some.

#include "Fuzzing.h"
#include "tfx/SavedModel/SavedModel.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/LEB128.h"

#include <isa-l/crc.h>

using namespace mlir;

namespace {

constexpr llvm::StringLiteral kSeparator = "<FILE>";

/// Makes the checksum of the index's first block right, so that changes reach the entries.
std::string seal(std::string index) {
  constexpr size_t kFooterBytes = 48;
  if (index.size() < kFooterBytes)
    return index;
  auto *bytes = reinterpret_cast<uint8_t *>(index.data());
  // The footer starts with the offset of the second block.
  uint64_t end =
      llvm::decodeULEB128(bytes + index.size() - kFooterBytes, nullptr, bytes + index.size());
  if (end < sizeof(uint32_t) || end > index.size())
    return index;
  end -= sizeof(uint32_t);
  uint32_t crc = ~crc32_iscsi(bytes, static_cast<int>(end), ~0U);
  llvm::support::endian::write32le(bytes + end, llvm::rotr(crc, 15) + 0xa282ead8U);
  return index;
}

class Folder {
public:
  Folder() {
    if (llvm::sys::fs::createUniqueDirectory("fuzz-savedmodel", path) ||
        llvm::sys::fs::create_directory(path + "/assets"))
      llvm::report_fatal_error("cannot make a folder");
    write("assets/words.txt", "red\n");
  }
  ~Folder() { std::ignore = llvm::sys::fs::remove_directories(path); }

  std::string write(StringRef name, StringRef content) const {
    std::string file = (path + "/" + name).str();
    std::error_code code;
    llvm::raw_fd_ostream(file, code) << content;
    return file;
  }

  SmallString<128> path;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Folder folder;
  auto [graph, rest] = StringRef(reinterpret_cast<const char *>(data), size).split(kSeparator);
  auto [index, shard] = rest.split(kSeparator);
  tfx::ModelFiles files{folder.write("saved_model.pb", graph), (folder.path + "/variables").str(),
                        std::string(folder.path)};
  folder.write("variables.index", seal(index.str()));
  folder.write("variables.data-00000-of-00001", shard);

  tfx::SavedModelOptions options;
  options.mapsWeights = size % 2 == 0;
  if (size % 5 == 0) {
    options.outputs = {"y"};
    llvm::consumeError(tfx::listSavedModel(files, llvm::nulls()));
  }
  Location loc = UnknownLoc::get(&tfx::fuzzingContext());
  if (auto module = tfx::importSavedModel(files, loc, options).module)
    tfx::exercise(*module);
  return 0;
}
