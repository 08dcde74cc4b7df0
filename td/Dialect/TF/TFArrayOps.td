// The ops on shapes and layout that patterns make.

#ifndef TFX_DIALECT_TF_TFARRAYOPS_TD
#define TFX_DIALECT_TF_TFARRAYOPS_TD

include "Dialect/TF/Signatures.td"

// Shapes

def TF_AssertOp : AssertSignature<
    "Fails the step with `data` as its message, unless `condition` holds",
    [TF_Shapes<"assertion">]>;
def TF_EnsureShapeOp : EnsureShapeSignature<
    "Returns its operand, and fails unless that has `shape`", [TF_Shapes<"ensureShape">]>;
def TF_RangeOp : RangeSignature<
    "The numbers from `start` up to `limit`, in steps of `delta`",
    [TF_Shapes<"range">, TF_Folds<"range">]>;
def TF_RankOp : RankSignature<"The number of axes", [TF_Scalar, TF_Folds<"rank">]>;
def TF_ShapeOp : ShapeSignature<"The size of each axis", [TF_Shapes<"shape">, TF_Folds<"shape">]>;
def TF_ShapeNOp : ShapeNSignature<
    "The shapes of several tensors", [TF_Shapes<"shape">, TF_Folds<"shape">]>;
def TF_SizeOp : SizeSignature<"The number of elements", [TF_Scalar, TF_Folds<"size">]>;

// Layout

def TF_BitcastOp : BitcastSignature<
    "The same bytes as another element type", [TF_Shapes<"bitcast">]>;
def TF_BroadcastToOp : BroadcastToSignature<
    "Repeats `input` until it has `shape`", [TF_Shapes<"broadcastTo">]>;
def TF_ConcatV2Op : ConcatV2Signature<
    "Joins tensors along `axis`", [TF_Shapes<"concatV2">, TF_Folds<"concatV2">]>;
def TF_ExpandDimsOp : ExpandDimsSignature<
    "Adds an axis of size 1 at `dim`", [TF_Shapes<"expandDims">, TF_Folds<"reshape">]>;
def TF_FillOp : FillSignature<
    "A tensor of shape `dims` that holds `value` throughout", [TF_SizesIn<0>, TF_Folds<"fill">]>;
def TF_OnesLikeOp : OnesLikeSignature<"Ones of the operand's shape and type", [TF_SameAs<0>]>;
def TF_PackOp : PackSignature<
    "Stacks tensors along a new axis", [TF_Shapes<"pack">, TF_Folds<"pack">]>;
def TF_ReshapeOp : ReshapeSignature<
    "The same elements in another shape", [TF_Shapes<"reshape">, TF_Folds<"reshape">]>;
def TF_SqueezeOp : SqueezeSignature<
    "Drops axes of size 1", [TF_Shapes<"squeeze">, TF_Folds<"reshape">]>;
def TF_TransposeOp : TransposeSignature<
    "Puts the axes in the order `perm`", [TF_Shapes<"transpose">, TF_Folds<"transpose">]>;
def TF_UnpackOp : UnpackSignature<
    "The slices of a tensor along an axis", [TF_Shapes<"unpack">, TF_Folds<"unpack">]>;
def TF_ZerosLikeOp : ZerosLikeSignature<
    "Zeros of the operand's shape and type", [TF_Shapes<"sum">]>;

// Indexing

def TF_GatherNdOp : GatherNdSignature<
    "The slices of `params` at the coordinates in `indices`", [TF_Shapes<"gatherNd">]>;
def TF_GatherV2Op : GatherV2Signature<
    "The slices of `params` at `indices` along `axis`",
    [TF_Shapes<"gather">, TF_Folds<"gather">]>;
def TF_SliceOp : SliceSignature<
    "The block of `size` elements that starts at `begin`", [TF_Shapes<"slice">, TF_Folds<"slice">]>;
def TF_StridedSliceOp : StridedSliceSignature<
    "Python's `input[begin:end:strides]`, with masks for the parts that are left out",
    [TF_Shapes<"stridedSlice">, TF_Folds<"stridedSlice">]>;
def TF_TensorScatterAddOp : TensorScatterAddSignature<
    "A copy of `tensor` with `updates` added at some coordinates", [TF_SameAs<0>]>;
def TF_TensorScatterMaxOp : TensorScatterMaxSignature<
    "A copy of `tensor` raised to at least `updates` at some coordinates", [TF_SameAs<0>]>;
def TF_TensorScatterMinOp : TensorScatterMinSignature<
    "A copy of `tensor` lowered to at most `updates` at some coordinates", [TF_SameAs<0>]>;
def TF_TensorScatterSubOp : TensorScatterSubSignature<
    "A copy of `tensor` with `updates` subtracted at some coordinates", [TF_SameAs<0>]>;
def TF_TensorScatterUpdateOp : TensorScatterUpdateSignature<
    "A copy of `tensor` with `updates` at some coordinates", [TF_SameAs<0>]>;
def TF_TensorStridedSliceUpdateOp : TensorStridedSliceUpdateSignature<
    "A copy of `input` with `value` in a strided slice", [TF_SameAs<0>]>;
def TF_UniqueOp : UniqueSignature<
    "The distinct elements of a vector, and where each element is among them",
    [TF_Shapes<"unique">]>;

#endif // TFX_DIALECT_TF_TFARRAYOPS_TD
