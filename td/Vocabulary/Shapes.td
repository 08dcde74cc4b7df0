// The words that work along axes.

#ifndef TFX_VOCABULARY_SHAPES_TD
#define TFX_VOCABULARY_SHAPES_TD

include "Vocabulary/Constants.td"
include "Vocabulary/Ops.td"

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

class Reduction<string word, Op op, bit keep>
    : Creates<op, ["keep_dims"], "$0, $1, $_builder.getBoolAttr(" # !if(keep, "true", "false") # ")">,
      Word<word, ["tensor tensor"]>, Shown<word # "({}, {}" # !if(keep, ", keep_dims)", ")")>;

/// `(ReduceSum x, axes)`, `ReduceMean`, `ReduceProd`, `ReduceMax`, `ReduceMin`: reduces `x` along
/// some axes. `(ReduceSum<KeepDims> x, axes)` keeps those axes, with size 1.
defvar KeepDims = true;
class ReduceSum<bit keep> : Reduction<"ReduceSum", TF_SumOp, keep>;
class ReduceMean<bit keep> : Reduction<"ReduceMean", TF_MeanOp, keep>;
class ReduceProd<bit keep> : Reduction<"ReduceProd", TF_ProdOp, keep>;
class ReduceMax<bit keep> : Reduction<"ReduceMax", TF_MaxOp, keep>;
class ReduceMin<bit keep> : Reduction<"ReduceMin", TF_MinOp, keep>;
defvar ReduceSum = ReduceSum<false>;
defvar ReduceMean = ReduceMean<false>;
defvar ReduceProd = ReduceProd<false>;
defvar ReduceMax = ReduceMax<false>;
defvar ReduceMin = ReduceMin<false>;

/// `(LastAxis)`, `(AllAxes x)`: as `axes`, the last one, or all that `x` has.
defvar LastAxis = Index<-1>;
defvar AllAxes = HelperWord<"AllAxes", "tensor", "allAxes">;

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

/// `(ShapeOf x)`, `(SizeOf x)`, `(RankOf x)`: the shape of `x`, its number of elements and its
/// number of axes, as i64. Each is a constant if the type of `x` tells it, and so is a `Slice` or a
/// `Concat` of such constants.
def ShapeOf : HelperWord<"ShapeOf", "tensor", "shapeOf">;
def SizeOf : HelperWord<"SizeOf", "tensor", "sizeOf">;
defvar RankOf = HelperWord<"RankOf", "tensor", "rankOf">;

/// `(KnownSizes<begin, count> $x)`: the sizes in the type of `$x`, as an i32 constant with -1 for an
/// open one. A negative `begin` counts from the end. Without `count`, it takes the rest.
class KnownSizes<int begin, int count = -1>
    : HelperWord<"KnownSizes", "tensor", "knownSizes", "$0, " # begin # ", " # count>,
      Shown<"KnownSizes({})[" # begin # ":" # !if(!lt(count, 0), "", !cast<string>(!add(begin, count))) # "]">;

/// `(SizeAlong x, axis)`: the size of one axis of `x`, as i64. A negative axis counts from the end.
def SizeAlong : HelperWord<"SizeAlong", "tensor tensor", "sizeAlong">;

/// `(Reshape x, shape)`, `(BroadcastTo x, shape)`: `x` in another shape. They make no op if `x` is
/// known to have it.
defvar Reshape = HelperWord<"Reshape", "tensor tensor", "reshape">;
defvar BroadcastTo = HelperWord<"BroadcastTo", "tensor tensor", "broadcastTo">;

/// `(Transpose x, order)`, `(ExpandDims x, axis)`: `x` with its axes in another order, or with one
/// more.
defvar Transpose = TF_TransposeOp;
defvar ExpandDims = TF_ExpandDimsOp;

/// `(AlongAxis<n> vector, x)`: `vector`, shaped so that it broadcasts along axis `n` of `x`.
class AlongAxis<int n> : HelperWord<"AlongAxis", "tensor tensor", "alongAxis", n # ", $0, $1">,
    Shown<"({} along axis " # n # " of {})">;

/// `(Range n)`: the i64 vector from 0 up to `n`.
def Range : HelperWord<"Range", "tensor", "range">;

/// `(Rows x, indices)`: some rows of `x`.
def Rows : HelperWord<"Rows", "tensor tensor", "rowsOf">;

/// `(FirstRow x)`: `x` cut to one row, or to none if it has none.
defvar FirstRow = HelperWord<"FirstRow", "tensor", "firstRow">;

/// `(Slice<begin, size> x)`: part of a vector, or of a list attribute. A size of -1 takes the rest.
class Slice<int begin, int size> : Helper<"slice", "$0, " # begin # ", " # size>,
    Word<"Slice", ["tensor|array"], "same">,
    Shown<"{}[" # begin # ":" # !if(!lt(size, 0), "", !cast<string>(!add(begin, size))) # "]">;

/// `(Concat a, b, ...)`: joins tensors along their first axis, or list attributes.
def Concat : Helper<"concat", "{$0...}">, Word<"Concat", ["tensor|array..."], "same">;

/// `(Column x)`: `x` with a last axis of size 1, which makes row numbers scatter indices.
def Column : HelperWord<"Column", "tensor", "column">;

#endif // TFX_VOCABULARY_SHAPES_TD
