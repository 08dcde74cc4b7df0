#ifndef TFX_LIB_TARGET_SAVEDMODEL_CHECKPOINT_H
#define TFX_LIB_TARGET_SAVEDMODEL_CHECKPOINT_H

#include "Model.h"

namespace mlir::tfx::saved_model {

/// What a restore op asks of the checkpoint.
struct SavedTensor {
  std::string key;
  /// Empty for the whole tensor. Otherwise its shape and a range of each dimension: `6 4 0,3:-`.
  std::string slice;
  proto::DataType dtype = proto::DT_INVALID;
  /// The constant that the restore op reshapes it to, if any.
  const proto::Tensor *shape = nullptr;

  bool operator==(const SavedTensor &) const = default;
};

/// An index and its mapped shards.
class Checkpoint {
public:
  explicit Checkpoint(std::string prefix) : prefix(std::move(prefix)) {}

  /// Reads the index, unless that is done, and checks that each tensor lies within its shard.
  Error open();

  bool contains(StringRef key) const { return entries.contains(key); }

  /// Compares the checksum of every tensor.
  Error verify();

  Expected<RankedTensorType> getType(const SavedTensor &tensor, graph::Converter &converter) const;

  /// With `mapsData`, a large tensor is a resource that keeps its shard mapped.
  Expected<ElementsAttr> read(const SavedTensor &tensor, graph::Converter &converter,
                              bool mapsData);

  /// A range of each dimension.
  struct Box {
    SmallVector<int64_t> starts;
    SmallVector<int64_t> sizes;
  };

  /// Gives the mapped pages back to the system, which reads them again if they are needed.
  void dropPages();

private:
  struct Shard {
    std::string path;
    std::shared_ptr<llvm::MemoryBuffer> file;
  };
  struct Piece {
    Box box;
    const proto::BundleEntry *entry;
  };

  Error readIndex(StringRef bytes, proto::BundleHeader &header);
  Error openShard(StringRef key, const proto::BundleEntry &entry, int numShards);
  StringRef getBytes(const proto::BundleEntry &entry) const;
  Error splitStrings(const proto::BundleEntry &entry, SmallVectorImpl<StringRef> &strings) const;
  Expected<uint32_t> computeChecksum(const proto::BundleEntry &entry);

  /// Passes on `bytes` in chunks, and has the system drop the mapped pages that were read.
  void stream(StringRef bytes, function_ref<void(StringRef)> consume);

  Expected<Box> findBox(const SavedTensor &tensor) const;
  Expected<std::vector<Piece>> findPieces(StringRef key, const Box &box, size_t width) const;
  Error assemble(ArrayRef<Piece> pieces, const Box &box, size_t width, char *target);
  Expected<ElementsAttr> readBox(StringRef key, const Box &box, RankedTensorType type,
                                 graph::Converter &converter, bool mapsData);

  std::string prefix;
  std::string indexPath = prefix + ".index";
  bool isOpen = false;
  /// Sorted, so that the first fault is always the same one.
  std::map<std::string, proto::BundleEntry, std::less<>> entries;
  std::map<int, Shard> shards;
  size_t residentBytes = 0;
  unsigned numResources = 0;
};

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_CHECKPOINT_H
