// A tensor, or a part of one, from the pieces that it was saved in.

#include "Checkpoint.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx::saved_model {
namespace {

using Box = Checkpoint::Box;
using Slice = proto::BundleEntry::Slice;

/// Smaller tensors are plain attributes, which every pattern can match.
constexpr size_t kMinMappedBytes = 16 << 10;

SmallVector<int64_t> getSizes(const proto::TensorShape &shape) {
  return llvm::map_to_vector(shape.dim(), [](const auto &dim) { return dim.size(); });
}

uint64_t countElements(ArrayRef<int64_t> sizes) {
  uint64_t count = 1;
  for (int64_t size : sizes)
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return count;
}

Box getWhole(ArrayRef<int64_t> sizes) {
  return {SmallVector<int64_t>(sizes.size()), llvm::to_vector(sizes)};
}

Expected<Box> toBox(const Slice &slice, ArrayRef<int64_t> shape) {
  if (slice.extent_size() != std::ssize(shape))
    return error("a slice has another rank than the tensor");
  Box box;
  for (auto [extent, size] : llvm::zip(slice.extent(), shape)) {
    int64_t length = extent.has_length() ? extent.length() : size;
    if (extent.start() < 0 || length < 0 || length > size || extent.start() > size - length)
      return error("a slice lies outside the tensor");
    box.starts.push_back(extent.start());
    box.sizes.push_back(length);
  }
  return box;
}

Box intersect(const Box &lhs, const Box &rhs) {
  Box both;
  for (size_t dim = 0; dim < lhs.sizes.size(); ++dim) {
    both.starts.push_back(std::max(lhs.starts[dim], rhs.starts[dim]));
    int64_t end = std::min(lhs.starts[dim] + lhs.sizes[dim], rhs.starts[dim] + rhs.sizes[dim]);
    both.sizes.push_back(std::max<int64_t>(end - both.starts[dim], 0));
  }
  return both;
}

/// The position of the element at `index` among those of `box`.
uint64_t getOffset(const Box &box, ArrayRef<int64_t> index) {
  uint64_t offset = 0;
  for (auto [start, size, at] : llvm::zip(box.starts, box.sizes, index))
    offset = offset * size + (at - start);
  return offset;
}

/// Big-endian and sign-extended, with as many leading bits flipped as there are bytes.
void appendSigned(int64_t number, std::string &key) {
  APInt value(64, number, /*isSigned=*/true);
  unsigned bytes = llvm::divideCeil(value.getSignificantBits(), 7U);
  APInt code = value.sextOrTrunc(8 * bytes) ^ APInt::getHighBitsSet(8 * bytes, bytes);
  for (unsigned byte : llvm::reverse(llvm::seq(bytes)))
    key.push_back(static_cast<char>(code.extractBitsAsZExtValue(8, 8 * byte)));
}

/// The key that the data of a slice is filed under.
std::string getSliceKey(StringRef name, const Slice &slice) {
  std::string key(1, '\0');
  for (char c : name) {
    key.push_back(c);
    if (c == '\0' || c == '\xff')
      key.push_back(static_cast<char>(~c));
  }
  key.append({'\0', '\1'});
  // The rank, after the number of bytes that it takes.
  key.push_back(slice.extent().empty() ? '\0' : '\1');
  if (!slice.extent().empty())
    key.push_back(static_cast<char>(slice.extent_size()));
  for (const auto &extent : slice.extent()) {
    appendSigned(extent.start(), key);
    appendSigned(extent.has_length() ? extent.length() : -1, key);
  }
  return key;
}

/// False if `text` is not a shape and a range for each dimension.
bool parseSlice(StringRef text, SmallVectorImpl<int64_t> &shape, Slice &slice) {
  auto [sizes, ranges] = text.rsplit(' ');
  for (StringRef size : llvm::split(sizes, ' '))
    if (size.getAsInteger(10, shape.emplace_back()))
      return false;
  for (StringRef range : llvm::split(ranges, ':')) {
    auto &extent = *slice.add_extent();
    int64_t start = 0;
    int64_t length = 0;
    if (range == "-")
      continue;
    if (range.split(',').first.getAsInteger(10, start) ||
        range.split(',').second.getAsInteger(10, length))
      return false;
    extent.set_start(start);
    extent.set_length(length);
  }
  return true;
}

Error reshape(SmallVectorImpl<int64_t> &sizes, const proto::Tensor &shape,
              graph::Converter &converter) {
  constexpr int kMaxRank = 254;
  Expected<ElementsAttr> value = converter.importTensor(shape);
  if (!value)
    return value.takeError();
  auto numbers = dyn_cast<DenseIntElementsAttr>(*value);
  if (!numbers || numbers.size() > kMaxRank)
    return error("the restore op reshapes it to something that is no shape");
  auto wanted = llvm::map_to_vector(numbers, [](const APInt &size) { return size.getSExtValue(); });
  if (countElements(wanted) != countElements(sizes) ||
      llvm::any_of(wanted, [](int64_t size) { return !llvm::isUInt<56>(size); }))
    return error("it has the shape [{0}], which the restore op cannot reshape to [{1}]",
                 llvm::iterator_range(sizes), llvm::iterator_range(wanted));
  sizes.assign(wanted);
  return Error::success();
}

} // namespace

Expected<Box> Checkpoint::findBox(const SavedTensor &tensor) const {
  auto found = entries.find(tensor.key);
  if (found == entries.end())
    return error("the checkpoint has no such tensor");
  const proto::BundleEntry &entry = found->second;
  if (entry.dtype() != tensor.dtype)
    return error("it was saved as {0}, but is restored as {1}", proto::DataType_Name(entry.dtype()),
                 proto::DataType_Name(tensor.dtype));
  SmallVector<int64_t> shape = getSizes(entry.shape());
  auto nonzero = llvm::filter_to_vector(shape, [](int64_t size) { return size != 0; });
  if (!llvm::isUInt<56>(countElements(nonzero)))
    return error("its shape is not valid");
  if (tensor.slice.empty())
    return getWhole(shape);
  SmallVector<int64_t> expected;
  Slice slice;
  if (!parseSlice(tensor.slice, expected, slice) || expected != shape)
    return error("it has the shape [{0}], which '{1}' is no slice of", llvm::iterator_range(shape),
                 tensor.slice);
  return toBox(slice, shape);
}

/// The pieces that `box` is made of. `width` is that of an element, or 0 for strings.
Expected<std::vector<Checkpoint::Piece>> Checkpoint::findPieces(StringRef key, const Box &box,
                                                                size_t width) const {
  const proto::BundleEntry &whole = entries.find(key)->second;
  SmallVector<int64_t> shape = getSizes(whole.shape());
  std::vector<Piece> pieces;
  if (whole.slices().empty())
    pieces.push_back({getWhole(shape), &whole});
  for (const Slice &slice : whole.slices()) {
    Expected<Box> part = toBox(slice, shape);
    if (!part)
      return part.takeError();
    if (countElements(intersect(*part, box).sizes) == 0)
      continue;
    auto found = entries.find(getSliceKey(key, slice));
    if (found == entries.end() || !found->second.slices().empty())
      return error("one of its slices is missing");
    pieces.push_back({*part, &found->second});
  }

  uint64_t covered = 0;
  for (const auto &[part, entry] : pieces) {
    uint64_t count = countElements(part.sizes);
    if (entry->dtype() != whole.dtype() || getSizes(entry->shape()) != part.sizes ||
        (width ? entry->size() != count * width : entry->size() < count))
      return error("its size of {0} bytes contradicts its dtype and shape", entry->size());
    covered = llvm::SaturatingAdd(covered, countElements(intersect(part, box).sizes));
  }
  if (covered != countElements(box.sizes))
    return error("its slices overlap or leave a gap");
  return pieces;
}

/// A string is copied as a StringRef.
Error Checkpoint::assemble(ArrayRef<Piece> pieces, const Box &box, size_t width, char *target) {
  for (const auto &[part, entry] : pieces) {
    StringRef source = getBytes(*entry);
    SmallVector<StringRef> strings;
    if (entry->dtype() == proto::DT_STRING) {
      if (Error failure = splitStrings(*entry, strings))
        return failure;
      source = {reinterpret_cast<const char *>(strings.data()), strings.size() * width};
    }
    // A run of elements is contiguous on both sides: it has the last dimensions that are whole in
    // both, and one more.
    Box both = intersect(part, box);
    size_t outer = 0;
    for (auto [dim, size] : llvm::enumerate(both.sizes))
      if (size != part.sizes[dim] || size != box.sizes[dim])
        outer = dim;
    uint64_t run = countElements(ArrayRef(both.sizes).drop_front(outer));
    SmallVector<int64_t> index = both.starts;
    for (uint64_t left = countElements(both.sizes); left > 0; left -= run) {
      char *to = target + (getOffset(box, index) * width);
      stream(source.substr(getOffset(part, index) * width, run * width),
             [&](StringRef chunk) { to = llvm::copy(chunk, to); });
      for (size_t dim : llvm::reverse(llvm::seq(outer))) {
        if (++index[dim] < both.starts[dim] + both.sizes[dim])
          break;
        index[dim] = both.starts[dim];
      }
    }
  }
  return Error::success();
}

Expected<ElementsAttr> Checkpoint::readBox(StringRef key, const Box &box, RankedTensorType type,
                                           graph::Converter &converter, bool mapsData) {
  Type element = type.getElementType();
  size_t width = tf_type::getElementBytes(element);
  if (width == 0 && !isa<tf_type::StringType>(element))
    return error("only TensorFlow reads a tensor of {0}", element);
  Expected<std::vector<Piece>> pieces = findPieces(key, box, width);
  if (!pieces)
    return pieces.takeError();
  if (width == 0) {
    std::vector<StringRef> strings(type.getNumElements());
    if (Error failure =
            assemble(*pieces, box, sizeof(StringRef), reinterpret_cast<char *>(strings.data())))
      return failure;
    return DenseElementsAttr::get(type, ArrayRef(strings));
  }

  size_t size = type.getNumElements() * width;
  // MLIR lays out booleans, and numbers of under a byte, in its own way.
  if (size < kMinMappedBytes || !isa<IntegerType, FloatType, ComplexType>(element) ||
      (element.isIntOrFloat() && element.getIntOrFloatBitWidth() < 8)) {
    proto::Tensor tensor;
    tensor.set_dtype(entries.find(key)->second.dtype());
    *tensor.mutable_tensor_shape() = graph::Converter::exportShape(type);
    tensor.mutable_tensor_content()->resize(size);
    if (Error failure = assemble(*pieces, box, width, tensor.mutable_tensor_content()->data()))
      return failure;
    return converter.importTensor(tensor);
  }

  AsmResourceBlob blob;
  const Piece &first = pieces->front();
  StringRef bytes = getBytes(*first.entry);
  size_t alignment = std::min(width, alignof(double));
  if (pieces->size() == 1 && bytes.size() == size &&
      llvm::isAddrAligned(llvm::Align(alignment), bytes.data())) {
    auto keepMapped = [file = shards.at(first.entry->shard_id()).file](void *, size_t, size_t) {};
    blob = UnmanagedAsmResourceBlob::allocateWithAlign(ArrayRef(bytes.begin(), size), alignment,
                                                       keepMapped);
  } else {
    blob = HeapAsmResourceBlob::allocate(size, alignment);
    llvm::fill(blob.getMutableData(), 0);
    if (Error failure = assemble(*pieces, box, width, blob.getMutableData().data()))
      return failure;
  }
  if (mapsData)
    return DenseResourceElementsAttr::get(type, ("weight_" + Twine(numResources++)).str(),
                                          std::move(blob));
  ElementsAttr value = DenseElementsAttr::getFromRawBuffer(type, blob.getData());
  stream({blob.getData().data(), size}, [](StringRef) {});
  return value;
}

Expected<RankedTensorType> Checkpoint::getType(const SavedTensor &tensor,
                                               graph::Converter &converter) const {
  Box box;
  Type element;
  Error failure = findBox(tensor).moveInto(box);
  if (!failure)
    failure = converter.importType(tensor.dtype).moveInto(element);
  if (!failure && tensor.shape)
    failure = reshape(box.sizes, *tensor.shape, converter);
  if (failure)
    return error("{0}: '{1}': {2}", indexPath, tensor.key, toString(std::move(failure)));
  return RankedTensorType::get(box.sizes, element);
}

Expected<ElementsAttr> Checkpoint::read(const SavedTensor &tensor, graph::Converter &converter,
                                        bool mapsData) {
  Expected<RankedTensorType> type = getType(tensor, converter);
  if (!type)
    return type.takeError();
  Expected<ElementsAttr> value =
      readBox(tensor.key, llvm::cantFail(findBox(tensor)), *type, converter, mapsData);
  if (!value)
    return error("{0}: '{1}': {2}", indexPath, tensor.key, toString(value.takeError()));
  return value;
}

} // namespace mlir::tfx::saved_model
