// What the converter of TensorFlow 2.21 turns into Lite's builtin ops. `--for lite` applies it.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"lite">;

def lite : Target<[
    "Abs", "Add", "AddN", "AddV2", "All", "Any", "ArgMax", "ArgMin", "AssignVariableOp", "Atan2",
    "AvgPool", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", "BatchToSpaceND", "BiasAdd",
    "Bitcast", "BitwiseXor", "BroadcastArgs", "BroadcastTo", "Bucketize", "Cast", "Ceil",
    "CheckNumerics", "ComplexAbs", "Concat", "ConcatV2", "Conv2D", "Conv2DBackpropInput",
    "Conv3D", "Conv3DBackpropInputV2", "Cos", "Cumsum", "DepthToSpace", "DepthwiseConv2dNative",
    "Div", "DivNoNan", "Einsum", "Elu", "EmptyTensorList", "Equal", "Erf", "Erfc", "Exp",
    "ExpandDims", "Expm1", "FakeQuantWithMinMaxArgs", "FakeQuantWithMinMaxVars",
    "FakeQuantWithMinMaxVarsPerChannel", "Fill", "Floor", "FloorDiv", "FloorMod",
    "FusedBatchNorm", "FusedBatchNormV3", "Gather", "GatherNd", "GatherV2", "Greater",
    "GreaterEqual", "HashTableV2", "Identity", "IdentityN", "If", "IfRegion", "Imag", "Inv",
    "InvertPermutation", "IsFinite", "IsInf", "IsNan", "L2Loss", "LRN", "LeakyRelu", "LegacyCall",
    "Less", "LessEqual", "Lgamma", "Log", "Log1p", "LogSoftmax", "LogicalAnd", "LogicalNot",
    "LogicalOr", "LookupTableFindV2", "LookupTableImportV2", "LookupTableSizeV2", "MatMul",
    "MatrixBandPart", "MatrixDiag", "MatrixDiagV2", "MatrixDiagV3", "MatrixSetDiag",
    "MatrixSetDiagV2", "MatrixSetDiagV3", "Max", "MaxPool", "Maximum", "Mean", "Min", "Minimum",
    "MirrorPad", "Mul", "MulNoNan", "Multinomial", "Neg", "NoOp", "NonMaxSuppressionV4",
    "NonMaxSuppressionV5", "NotEqual", "OneHot", "OnesLike", "Pack", "Pad", "PadV2",
    "PartitionedCall", "Placeholder", "PlaceholderWithDefault", "Pow", "Prod",
    "QuantizeAndDequantizeV4", "RFFT", "RFFT2D", "RandomStandardNormal", "RandomUniform", "Range",
    "Rank", "ReadVariableOp", "Real", "RealDiv", "Reciprocal", "Relu", "Relu6", "Reshape",
    "ResizeBilinear", "ResizeNearestNeighbor", "ReverseSequence", "ReverseV2", "RightShift",
    "Rint", "Roll", "Round", "Rsqrt", "ScatterNd", "SegmentSum", "Select", "SelectV2", "Selu",
    "Shape", "ShapeN", "Sigmoid", "Sign", "Sin", "Size", "Slice", "Snapshot", "Softmax",
    "SoftmaxCrossEntropyWithLogits", "Softplus", "Softsign", "SpaceToBatchND", "SpaceToDepth",
    "SparseSoftmaxCrossEntropyWithLogits", "SparseToDense", "Split", "SplitV", "Sqrt", "Square",
    "SquaredDifference", "Squeeze", "StatefulPartitionedCall", "StopGradient", "StridedSlice",
    "Sub", "Sum", "Tanh", "TensorListConcatV2", "TensorListFromTensor", "TensorListGetItem",
    "TensorListLength", "TensorListPushBack", "TensorListReserve", "TensorListResize",
    "TensorListSetItem", "TensorListStack", "TensorScatterAdd", "TensorScatterUpdate", "Tile",
    "TopKV2", "Transpose", "TruncateDiv", "Unique", "Unpack", "UnsortedSegmentMax",
    "UnsortedSegmentMin", "UnsortedSegmentProd", "UnsortedSegmentSum", "VarHandleOp", "Where",
    "While", "WhileRegion", "Xdivy", "XlaDynamicUpdateSlice", "Xlog1py", "Xlogy", "ZerosLike"]> {
  let dropsAsserts = true;
}

// Lite has no error function, but its converter makes one op of a GELU that has one.
def IsNoGelu : Guard<"!tfx::drr::isOverRootOfTwo($0)", "it is part of a GELU">;

// Formula 7.1.26 of Abramowitz and Stegun.
defvar Series = !foldl((Float<"1.061405429"> $x),
                       ["-1.453152027", "1.421413741", "-0.284496736", "0.254829592"], sum, next,
                       (Add (Mul sum, $t), (Float<next> $x)));
class BySeries<Op op, dag result> : Pattern<(op $x),
  [(TF_RealDivOp:$t (Scalar<1> $x), (Add (Mul (Abs $x), (Float<"0.3275911"> $x)), (Scalar<1> $x))),
   (Mul:$tail (Mul Series, $t), (Exp (Neg (Square $x)))), result],
  [(DtypeIs<[DT_FLOAT32]> $x), (IsNoGelu $x), (AbsoluteTolerance<8, "the series is an approximation">)]>,
  EvenIfAllowed;

defvar Erf = (Mul (Sign $x), (Sub (Scalar<1> $x), $tail));
def ErfBySeries : BySeries<TF_ErfOp, Erf>;
def ErfcBySeries : BySeries<TF_ErfcOp, (Sub (Scalar<1> $x), Erf)>;
