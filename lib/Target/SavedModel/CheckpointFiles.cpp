// A checkpoint's files: the index, which is a LevelDB table, and the shards that it points into.

#include "Checkpoint.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"

#include <isa-l/crc.h>
#include <leveldb/env.h>
#include <leveldb/options.h>
#include <leveldb/table.h>
#include <sys/mman.h>

namespace mlir::tfx::saved_model {
namespace {

constexpr size_t kChunkBytes = 16 << 20;

struct TableFile : leveldb::RandomAccessFile {
  explicit TableFile(StringRef bytes) : bytes(bytes) {}
  leveldb::Status Read(uint64_t offset, size_t size, leveldb::Slice *result,
                       char *) const override {
    StringRef part = bytes.substr(offset, size);
    *result = {part.data(), part.size()};
    return leveldb::Status::OK();
  }
  StringRef bytes;
};

/// The footer has no checksum, and LevelDB allocates whatever size it states for a block.
bool hasSoundFooter(StringRef table) {
  constexpr size_t kFooterBytes = 48;
  constexpr int kNumbers = 4;
  llvm::DataExtractor footer(table.take_back(kFooterBytes), /*IsLittleEndian=*/true, 0);
  llvm::DataExtractor::Cursor cursor(0);
  bool fits = true;
  for (int index = 0; index < kNumbers; ++index)
    fits &= footer.getULEB128(cursor) <= table.size();
  return !llvm::errorToBool(cursor.takeError()) && fits;
}

class Crc32c {
public:
  /// At most one chunk at a time.
  void add(StringRef bytes) {
    state = crc32_iscsi(const_cast<unsigned char *>(bytes.bytes_begin()),
                        static_cast<int>(bytes.size()), state);
  }
  /// The form in which a checkpoint stores it.
  uint32_t getMasked() const { return llvm::rotr(~state, 15) + 0xa282ead8U; }

private:
  uint32_t state = ~0U;
};

/// The key of a slice is binary. It has the tensor's name between its first zero bytes.
StringRef getTensorName(StringRef key) { return key.ltrim('\0').split('\0').first; }

} // namespace

Error Checkpoint::readIndex(StringRef bytes, proto::BundleHeader &header) {
  if (!hasSoundFooter(bytes))
    return error("its footer is not that of a table");
  TableFile file(bytes);
  leveldb::Options options;
  options.paranoid_checks = true;
  leveldb::Table *opened = nullptr;
  leveldb::Status status = leveldb::Table::Open(options, &file, bytes.size(), &opened);
  std::unique_ptr<leveldb::Table> table(opened);
  if (!status.ok())
    return error("{0}", status.ToString());

  leveldb::ReadOptions checked;
  checked.verify_checksums = true;
  std::unique_ptr<leveldb::Iterator> row(table->NewIterator(checked));
  for (row->SeekToFirst(); row->Valid(); row->Next()) {
    std::string key = row->key().ToString();
    auto &message = key.empty() ? static_cast<google::protobuf::Message &>(header) : entries[key];
    if (!message.ParseFromArray(row->value().data(), static_cast<int>(row->value().size())))
      return error("the entry of '{0}' does not parse", getTensorName(key));
  }
  if (!row->status().ok())
    return error("{0}", row->status().ToString());
  return header.num_shards() > 0 ? Error::success() : error("it has no header");
}

Error Checkpoint::openShard(StringRef key, const proto::BundleEntry &entry, int numShards) {
  if (entry.shard_id() < 0 || entry.shard_id() >= numShards)
    return error("{0}: '{1}' is said to be in shard {2}, but there are {3} shards", indexPath,
                 getTensorName(key), entry.shard_id(), numShards);
  Shard &shard = shards[entry.shard_id()];
  if (!shard.file) {
    shard.path = llvm::formatv("{0}.data-{1:D5}-of-{2:D5}", prefix, entry.shard_id(), numShards);
    if (Error failure = openFile(shard.path).moveInto(shard.file))
      return failure;
  }
  if (size_t size = shard.file->getBufferSize();
      llvm::SaturatingAdd(entry.offset(), entry.size()) > size)
    return error("{0}: the file is truncated, or the index is another's: '{1}' has {2} bytes at "
                 "offset {3}, beyond the end of the file at {4}",
                 shard.path, getTensorName(key), entry.size(), entry.offset(), size);
  return Error::success();
}

Error Checkpoint::open() {
  if (isOpen)
    return Error::success();
  if (!llvm::sys::fs::exists(indexPath) && llvm::sys::fs::is_regular_file(prefix))
    return error("{0}: the checkpoint has the V1 format, without an index; restore it in "
                 "TensorFlow and save it again",
                 prefix);
  auto index = openFile(indexPath);
  if (!index)
    return index.takeError();
  proto::BundleHeader header;
  if (Error failure = readIndex((*index)->getBuffer(), header))
    return error("{0}: the index is truncated or damaged: {1}", indexPath,
                 toString(std::move(failure)));
  if (header.is_big_endian())
    return error("{0}: the checkpoint is big-endian, which only TensorFlow reads", indexPath);
  for (const auto &[key, entry] : entries)
    if (entry.slices().empty())
      if (Error failure = openShard(key, entry, header.num_shards()))
        return failure;
  isOpen = true;
  return Error::success();
}

StringRef Checkpoint::getBytes(const proto::BundleEntry &entry) const {
  return shards.at(entry.shard_id()).file->getBuffer().substr(entry.offset(), entry.size());
}

void Checkpoint::dropPages() {
  // `dontNeedIfMmap` calls `posix_madvise`, which glibc ignores.
  for (const Shard &shard : llvm::make_second_range(shards))
    if (shard.file->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
      madvise(const_cast<char *>(shard.file->getBufferStart()), shard.file->getBufferSize(),
              MADV_DONTNEED);
  residentBytes = 0;
}

void Checkpoint::stream(StringRef bytes, function_ref<void(StringRef)> consume) {
  for (; !bytes.empty(); bytes = bytes.substr(kChunkBytes)) {
    consume(bytes.take_front(kChunkBytes));
    residentBytes += std::min(bytes.size(), kChunkBytes);
    if (residentBytes >= kChunkBytes)
      dropPages();
  }
}

// All lengths come first, then their checksum, then the strings.
Error Checkpoint::splitStrings(const proto::BundleEntry &entry,
                               SmallVectorImpl<StringRef> &strings) const {
  uint64_t count = 1;
  for (const auto &dim : entry.shape().dim())
    count = llvm::SaturatingMultiply<uint64_t>(count, dim.size());
  llvm::DataExtractor data(getBytes(entry), /*IsLittleEndian=*/true, 0);
  llvm::DataExtractor::Cursor cursor(0);
  std::vector<uint64_t> lengths;
  while (cursor && lengths.size() < count)
    lengths.push_back(data.getULEB128(cursor));
  data.skip(cursor, sizeof(uint32_t));
  for (uint64_t length : lengths)
    strings.push_back(data.getBytes(cursor, length));
  bool isWhole = data.eof(cursor);
  return llvm::errorToBool(cursor.takeError()) || !isWhole
             ? error("the lengths of its strings contradict its size")
             : Error::success();
}

Expected<uint32_t> Checkpoint::computeChecksum(const proto::BundleEntry &entry) {
  Crc32c crc;
  StringRef bytes = getBytes(entry);
  if (entry.dtype() == proto::DT_STRING) {
    SmallVector<StringRef> strings;
    if (Error failure = splitStrings(entry, strings))
      return failure;
    // The lengths count as plain numbers, not as they are stored.
    size_t rest = sizeof(uint32_t);
    for (StringRef text : strings) {
      uint64_t length = text.size();
      crc.add({reinterpret_cast<const char *>(&length),
               llvm::isUInt<32>(length) ? sizeof(uint32_t) : sizeof(uint64_t)});
      rest += length;
    }
    bytes = bytes.take_back(rest);
  }
  stream(bytes, [&](StringRef chunk) { crc.add(chunk); });
  return crc.getMasked();
}

Error Checkpoint::verify() {
  for (const auto &[key, entry] : entries) {
    // A variant has a layout of its own, and is never read.
    if (!entry.slices().empty() || entry.dtype() == proto::DT_VARIANT)
      continue;
    Expected<uint32_t> checksum = computeChecksum(entry);
    if (!checksum || *checksum != entry.crc32c())
      return error("{0}: the file is damaged: '{1}' has a wrong checksum{2}",
                   shards.at(entry.shard_id()).path, getTensorName(key),
                   checksum ? "" : "; " + toString(checksum.takeError()));
  }
  dropPages();
  return Error::success();
}

} // namespace mlir::tfx::saved_model
