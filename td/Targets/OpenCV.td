// What the importer of OpenCV 4.14 takes. `--for opencv` applies it.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"opencv">;

def opencv : Target<[
    "Abs", "Acos", "Acosh", "Add", "AddN", "AddV2", "ArgMax", "ArgMin", "Asin", "Asinh", "Atan",
    "Atanh", "AvgPool", "AvgPool3D", "BatchToSpaceND", "BiasAdd", "BlockLSTM", "Ceil",
    "ClipByValue", "Concat", "ConcatV2", "Conv2D", "Conv2DBackpropInput", "Conv3D", "Cos",
    "Cosh", "CropAndResize", "DepthwiseConv2dNative", "Elu", "Erf", "Exp", "ExpandDims",
    "Floor", "FusedBatchNorm", "FusedBatchNormV3", "Identity", "LRN", "LeakyRelu", "Log",
    "MatMul", "Max", "MaxPool", "MaxPool3D", "MaxPoolGrad", "Mean", "MirrorPad", "Mul", "Pack",
    "Pad", "Placeholder", "RealDiv", "Reciprocal", "Relu", "Relu6", "Reshape", "ResizeBilinear",
    "ResizeNearestNeighbor", "Round", "Selu", "Sigmoid", "Sign", "Sin", "Sinh", "Slice",
    "Softmax", "Softplus", "Softsign", "SpaceToBatchND", "Split", "Sqrt", "Square", "Squeeze",
    "StridedSlice", "Sub", "Sum", "Tan", "Tanh", "Transpose"]> {
  let dropsAsserts = true;
  // It swaps the axes of a shape in the constant itself, once for each use.
  let sharesIntegers = false;
  let knowsDefaults = false;
}

defvar IsFloat = (DtypeIs<[DT_FLOAT32]> $x);

def NegByMul : Pat<(Neg $x), (Mul $x, (Scalar<-1> $x)), [IsFloat]>;

def RsqrtBySqrt : Pat<(Rsqrt $x), (TF_ReciprocalOp (Sqrt $x)),
  [IsFloat, (Tolerance<8, "the kernels approximate">), (Moderate<2, "they differ on subnormal numbers">)]>;

// It computes `x - c` for `c - x`, and refuses `c / x`.
def SubFromConstant : Pat<(Sub $c, $x), (Add (Mul $x, (Scalar<-1> $x)), $c),
  [IsFloat, (IsConstant $c)]>, EvenIfAllowed;
def DivideConstant : Pat<(TF_RealDivOp $c, $x), (Mul (TF_ReciprocalOp $x), $c),
  [IsFloat, (IsConstant $c), (Moderate<2, "the reciprocal may overflow">)]>, EvenIfAllowed;

class Clips<dag source, dag low, dag high> : Pat<source, (TF_ClipByValueOp $x, low, high),
  [IsFloat, (IsConstant $c), (RankIs<0> $c), (NotNaN<"the kernels pass NaN on in different ways">)]>;
def MaximumByClip : Clips<(Max $x, $c), (Just $c), (Float<"inf"> $x)>;
def MinimumByClip : Clips<(Min $x, $c), (Float<"-inf"> $x), (Just $c)>;

// It has no arithmetic on shapes.
def ReshapeToConstant : Pat<(TF_ReshapeOp:$y $x, $shape), (TF_ReshapeOp $x, (KnownSizes<0> $y)),
  [(IsComputed $shape), (HasKnownSizes $y)]>, EvenIfAllowed;

// It keeps images with the channels first, and would normalize along the width.
def AsRows : Helper<"rowSizes">;
def HasKnownChannels : Guard<"tfx::drr::sizeAt($0, -1) > 0", "the number of channels is open">;
def SoftmaxOfPixels : Pat<(TF_SoftmaxOp $x),
  (TF_ReshapeOp (TF_SoftmaxOp (TF_ReshapeOp $x, (AsRows $x))), (KnownSizes<0> $x)),
  [(RankIs<4> $x), (HasKnownSizes $x), (HasKnownChannels $x)]>, EvenIfAllowed;

// Keras 3's UpSampling2D repeats the rows and then the columns, each in five axes.
class OnlyRepeats<int axis> : Requires<"tfx::drr::onlyRepeats($_builder, $0, $1, $2, " # axis # ")",
                                       "it does not repeat the pixels of an image of known size">;
class Repeats<int axis, string example> : Pat<
  (TF_ReshapeOp:$y (TF_TileOp (ExpandDims $x, $at), $times), $shape),
  (TF_ResizeNearestNeighborOp $x, (KnownSizes<1, 2> $y), ConstBoolAttrFalse, ConstBoolAttrTrue),
  [IsFloat, (RankIs<4> $x), (IntIs<!add(axis, 1)> $at), (OnlyRepeats<axis> $x, $times, $y),
   (Example<"x=shape(2, 3, 4, 5), " # example>)]>;
def RepeatRows : Repeats<1, "at=2, times=[1, 1, 7, 1, 1], shape=[2, 21, 4, 5]">;
def RepeatColumns : Repeats<2, "at=3, times=[1, 1, 1, 3, 1], shape=[2, 3, 12, 5]">;
