// What tf2onnx 1.17 converts. `--for onnx` applies it.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"onnx">;

def onnx : Target<[
    "Abs", "Acos", "Acosh", "Add", "AddN", "AddV2", "AdjustContrastv2", "AdjustHue",
    "AdjustSaturation", "All", "Any", "ArgMax", "ArgMin", "AsString", "Asin", "Asinh", "Atan",
    "Atan2", "Atanh", "AvgPool", "AvgPool3D", "BatchMatMul", "BatchMatMulV2", "BatchMatMulV3",
    "BatchToSpaceND", "BiasAdd", "BiasAddV1", "Bincount", "BitwiseAnd", "BitwiseOr",
    "BitwiseXor", "BroadcastTo", "CTCGreedyDecoder", "Cast", "Ceil", "CheckNumerics",
    "ClipByValue", "CombinedNonMaxSuppression", "ComplexAbs", "Concat", "ConcatV2", "Conv2D",
    "Conv2DBackpropInput", "Conv3D", "Conv3DBackpropInputV2", "Cos", "Cosh", "CropAndResize",
    "CudnnRNN", "Cumprod", "Cumsum", "DenseBincount", "DenseToDenseSetOperation",
    "DepthToSpace", "DepthwiseConv2dNative", "Div", "DivNoNan", "DynamicPartition",
    "DynamicStitch", "Einsum", "Elu", "EnsureShape", "Equal", "Erf", "Exp", "ExpandDims",
    "ExtractImagePatches", "FFT", "FIFOQueueV2", "FakeQuantWithMinMaxArgs",
    "FakeQuantWithMinMaxVars", "Fill", "Floor", "FloorDiv", "FloorMod", "FusedBatchNorm",
    "FusedBatchNormV2", "FusedBatchNormV3", "Gather", "GatherNd", "GatherV2", "Greater",
    "GreaterEqual", "HashTableV2", "Identity", "IdentityN", "If", "IfRegion", "Invert",
    "InvertPermutation", "IsFinite", "IsInf", "IsNan", "IteratorGetNext", "IteratorV2", "LRN",
    "LSTMBlockCell", "LeakyRelu", "LeftShift", "LegacyCall", "Less", "LessEqual", "Log",
    "LogSoftmax", "LogicalAnd", "LogicalNot", "LogicalOr", "LookupTableFindV2",
    "LookupTableImportV2", "LookupTableSizeV2", "MatMul", "MatrixBandPart", "MatrixDeterminant",
    "MatrixDiag", "MatrixDiagPart", "MatrixDiagPartV2", "MatrixDiagPartV3", "MatrixDiagV2",
    "MatrixDiagV3", "MatrixSetDiagV3", "Max", "MaxPool", "MaxPool3D", "MaxPoolV2",
    "MaxPoolWithArgmax", "Maximum", "Mean", "Min", "Minimum", "MirrorPad", "Mul", "Multinomial",
    "MutableHashTableV2", "Neg", "NoOp", "NonMaxSuppressionV2", "NonMaxSuppressionV3",
    "NonMaxSuppressionV4", "NonMaxSuppressionV5", "NotEqual", "OneHot", "OnesLike", "Pack",
    "Pad", "PadV2", "ParallelDynamicStitch", "PartitionedCall", "Placeholder", "PlaceholderV2",
    "PlaceholderWithDefault", "Pow", "Prod", "QuantizeAndDequantizeV2",
    "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4", "QueueDequeueManyV2",
    "QueueDequeueUpToV2", "QueueDequeueV2", "RFFT", "RFFT2D", "RaggedGather", "RaggedRange",
    "RaggedTensorFromVariant", "RaggedTensorToSparse", "RaggedTensorToTensor",
    "RaggedTensorToVariant", "RandomShuffle", "RandomStandardNormal", "RandomUniform",
    "RandomUniformInt", "Range", "RealDiv", "Reciprocal", "Relu", "Relu6", "Reshape",
    "ResizeArea", "ResizeBicubic", "ResizeBilinear", "ResizeNearestNeighbor", "ReverseSequence",
    "ReverseV2", "RightShift", "Rint", "Roll", "Round", "Rsqrt", "SampleDistortedBoundingBox",
    "SampleDistortedBoundingBoxV2", "ScatterNd", "SegmentMax", "SegmentMean", "SegmentMin",
    "SegmentProd", "SegmentSum", "Select", "SelectV2", "Selu", "Shape", "Sigmoid", "Sign",
    "Sin", "Sinh", "Size", "Slice", "Softmax", "SoftmaxCrossEntropyWithLogits", "Softplus",
    "Softsign", "SpaceToBatchND", "SpaceToDepth", "SparseFillEmptyRows", "SparseReshape",
    "SparseSegmentMean", "SparseSegmentMeanWithNumSegments", "SparseSegmentSqrtN",
    "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSum", "SparseSegmentSumWithNumSegments",
    "SparseSoftmaxCrossEntropyWithLogits", "SparseToDense", "Split", "SplitV", "Sqrt", "Square",
    "SquaredDifference", "Squeeze", "StatefulPartitionedCall", "StopGradient", "StridedSlice",
    "StringToNumber", "Sub", "Sum", "Tan", "Tanh", "TensorArrayGatherV3", "TensorArrayReadV3",
    "TensorArrayScatterV3", "TensorArraySizeV3", "TensorArrayV3", "TensorArrayWriteV3",
    "TensorListFromTensor", "TensorListGetItem", "TensorListLength", "TensorListReserve",
    "TensorListResize", "TensorListSetItem", "TensorListStack", "TensorScatterAdd",
    "TensorScatterMax", "TensorScatterMin", "TensorScatterSub", "TensorScatterUpdate", "Tile",
    "TopKV2", "Transpose", "TruncateDiv", "Unique", "UniqueWithCounts", "Unpack",
    "UnsortedSegmentMax", "UnsortedSegmentMin", "UnsortedSegmentProd", "UnsortedSegmentSum",
    "Where", "While", "WhileRegion", "ZerosLike"]> {
  let dropsAsserts = true;
}

// The exact GELU has one.
def ErfcByErf : Pat<(TF_ErfcOp $x), (Sub (Scalar<1> $x), (TF_ErfOp $x)),
  [(AbsoluteTolerance<4, "the difference cancels where erfc is small">),
   (Moderate<2, "the kernel of Erf gives NaN for infinity", [DT_FLOAT64]>)]>;
