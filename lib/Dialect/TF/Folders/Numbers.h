// Folders compute in one of two wide types, a chunk at a time. To round a double to a narrower
// float gives what arithmetic in that float does.

#ifndef TFX_LIB_DIALECT_TF_FOLDERS_NUMBERS_H
#define TFX_LIB_DIALECT_TF_FOLDERS_NUMBERS_H

#include "Folding.h"

namespace mlir::TF::folders {

/// Holds every signed and unsigned element.
using Integer = __int128;

inline constexpr int64_t kChunk = 1024;

/// The kernels of the 8-bit floats and of the narrow integers have rules of their own.
bool isPlainNumber(Type element);

/// Fills `numbers`, of which there are at most kChunk, with the reader's next elements.
void load(Reader &reader, Type element, MutableArrayRef<double> numbers);
void load(Reader &reader, Type element, MutableArrayRef<Integer> numbers);

/// Floats are rounded, and integers wrap. Returns the end of what it wrote.
char *store(ArrayRef<double> numbers, Type element, char *into);
char *store(ArrayRef<Integer> numbers, Type element, char *into);

/// Makes zeros of the numbers that the kernels take as denormal. Returns whether there were any.
bool flushDenormals(MutableArrayRef<double> numbers, Type element);

/// The least and the greatest value.
std::pair<Integer, Integer> getLimits(Type element);

inline Integer wrappingProduct(Integer x, Integer y) {
  return static_cast<int64_t>(static_cast<uint64_t>(x) * static_cast<uint64_t>(y));
}

} // namespace mlir::TF::folders

#endif // TFX_LIB_DIALECT_TF_FOLDERS_NUMBERS_H
