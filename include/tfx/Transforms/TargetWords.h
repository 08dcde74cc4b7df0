// The C++ behind the files of td/Targets.

#ifndef TFX_TRANSFORMS_TARGETWORDS_H
#define TFX_TRANSFORMS_TARGETWORDS_H

#include "tfx/Rewrite/Vocabulary.h"

namespace mlir::tfx::drr {

//===----------------------------------------------------------------------===//
// What limits name
//===----------------------------------------------------------------------===//

/// Null if `op` has none. td/Vocabulary/Targets.td says what the names are.
Value findValue(Operation *op, StringRef name);
/// The attribute, or else its default.
Attribute findAttribute(Operation *op, StringRef name);

/// The op that makes `value`, if it has this name, as in `tf.Mul`.
Operation *findProducer(Value value, StringRef name);
/// The op of the only use of `value`, if it has this name.
Operation *findOnlyUser(Value value, StringRef name);

//===----------------------------------------------------------------------===//
// OpenCV
//===----------------------------------------------------------------------===//

/// How it holds a tensor. The last axis of an image or a volume comes second there.
enum class Layout : uint8_t { Plain, Image, Volume, Unknown };
Layout layoutOf(Value value);
/// Whether it holds the result of a Transpose just as it holds the operand.
bool onlyChangesLayout(Value transposed);
/// Leads each Reshape around the faults of its importer, and tells that the layouts.
void layOutForOpenCV(Operation *module);

/// Whether it combines the two operands of the op of `result` element by element as they are.
bool linesUp(Value result);
/// Whether it reduces along the axes that the op of `result` names.
bool poolsAsItIs(Value result);
/// Whether it gets the constants among the operands of this Concat or ConcatV2 to their places.
bool joinsRightly(Value result);
/// Whether `value` is what an ArgMax or an ArgMin gives, in any shape.
bool holdsPlaces(Value value);
/// Whether the convolution or pool has a stride that is longer than its window.
bool stepsOverSomePixels(Value result);
/// Whether the bounds of this ClipByValue are constants, and the lower one is the greater.
bool hasCrossedBounds(Value result);
/// Whether this ArgMax or ArgMin is along the second axis of what it holds.
bool searchesChannels(Value result);
bool padsOnlySides(Value paddings);
bool isSimpleSlice(Value result);
/// Whether `value` is the result of the SpaceToBatchND or BatchToSpaceND of a dilated convolution.
bool isPartOfDilation(Value value);
bool isPartOfPRelu(Value negated);
bool isLeakyRelu(Value maximum);
/// Whether `value` is a step from an image to a multiple of its sides, or the image of that size.
bool isPartOfUpsampling(Value value);
/// Whether it knows the shapes of some inputs, and not those of the others.
bool knowsSomeInputs(Value value);

/// A Reshape to sizes of which at most one is open.
Value viewAs(OpBuilder &builder, Location loc, Value value, ArrayRef<int64_t> sizes);
/// `value` as rows, each as long as the axes of `like` that `constant` varies along and the later.
Value rowsFor(OpBuilder &builder, Location loc, Value value, Value constant, Value like);
/// `constant` as one such row.
Value rowOf(OpBuilder &builder, Location loc, Value constant, Value like);
bool fitsInRows(Value constant, Value like);
/// `value` broadcast to the shape of `like`, by a Tile.
Value stretch(OpBuilder &builder, Location loc, Value value, Value like);
bool canStretch(Value value, Value like);
Value tileByResizing(OpBuilder &builder, Location loc, Value value, Value times);
/// Reduces with the op of this name, on views in which the axes are the sides of an image.
Value reduceByPooling(OpBuilder &builder, Location loc, StringRef name, Value value, Value axes);
/// Whether `axes` is a constant, and names only axes of `value` whose sizes are known.
bool hasSizesAt(Value value, Value axes);
/// `value` in three axes: those before `axis`, that one, and the later ones.
Value viewAround(OpBuilder &builder, Location loc, Value value, Value axis);
/// The convolution of `result`, with blocks moved to the batch in the place of its dilations.
Value dilateByBlocks(OpBuilder &builder, Location loc, Value result);

/// Whether the op of `result` takes elements of one operand, at places that are known.
bool canPick(Value result);
/// All the results of that op, from slices.
Values pickBySlices(OpBuilder &builder, Location loc, Value result);

//===----------------------------------------------------------------------===//
// tf2onnx and Lite
//===----------------------------------------------------------------------===//

/// Passes the weights to the loops, and has each Select pass on nothing of the value that it drops.
void finishForOnnx(Operation *module);
/// Makes the constant weights in the body of a While its operands. Only then does tf2onnx make one
/// op of an LSTM.
void passWeightsToLoops(Operation *module);
/// Whether this StridedSlice has a number or a bit that a mask makes void, as Python never writes.
bool hasIdleEntries(Value result);
/// Whether the axes are next to one another, as far as that is known.
bool namesOneRun(Value value, Value axes);
bool namesAxisTwice(Value value, Value axes);
/// Whether the range of this FakeQuant puts 0 halfway between two steps, other than in its middle.
bool hasZeroBetweenSteps(Value result);
/// Whether an operand of this Einsum has a label twice.
bool takesDiagonal(Value result);
bool stitchesByConstants(Value result);
/// Whether the `size` of a Slice may have a -1. The rewrite that spells them out ends in an Abs.
bool mayMeanTheRest(Value size);
bool mayHaveAxisOfOne(Value value);
/// Whether the new size of this resize, over the old one and rounded to f32, scales to a pixel
/// less.
bool scalesShort(Value result);
/// Whether no window of this SAME convolution may reach the last pixels, and it is not 1x1.
bool mayLeavePixels(Value result);
/// Its image without those, which needs known sides.
Value cropToWindows(OpBuilder &builder, Location loc, Value result);
/// Whether this SplitV gives a part what is left of an axis whose size is open.
bool leavesOpenRest(Value result);
bool isNearLoop(Value value);
/// Gives each new tensor list the shape that its items are known to have.
void stateShapesOfItems(Operation *module);
/// Whether `value` is the Erf or Erfc of a GELU that Lite's converter makes one op of.
bool isPartOfGelu(Value value);

} // namespace mlir::tfx::drr

#endif // TFX_TRANSFORMS_TARGETWORDS_H
