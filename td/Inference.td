// What the inference pipeline rewrites. Each pattern holds for any operands. The passes give them
// only the ops where they pay: `-tfx-fold-into-weights` a chain of constant scales and shifts that
// starts at a layer. Scales move up that chain into the weights, and shifts gather in one BiasAdd.

include "Decompositions/Vocabulary.td"

def StopsNoGradient : Pat<(TF_StopGradientOp $x), (TF_IdentityOp $x)>;
def PreventsNoGradient : Pat<(TF_PreventGradientOp $x, $_), (TF_IdentityOp $x)>;

// `$y` is a float tensor whose last axis has the channels, and `$c` has a number for each or for all.
defvar ByChannel = [(DtypeIs<[DT_FLOAT32, DT_FLOAT64]> $y), (HasRankAbove<1, true> $y),
                    (VariesByChannel $c, $y), (Moderate<6, "the products come in another order">)];
class OnChannels<dag source, dag result> : Pat<source, result, ByChannel # [(IsConstant $c)]>;

defvar ForEachChannel =
    (Mul (Reshape $c, (Indices<[-1]>)), (TF_FillOp (KnownSizes<-1> $y), (Scalar<1> $c)));
defvar ChannelsLast = ConstantStrAttr<StrAttr, "NHWC">;
defvar BiasAdd = New<TF_BiasAddOp>;

//===----------------------------------------------------------------------===//
// Each op as a scale and a shift
//===----------------------------------------------------------------------===//

foreach op = [TF_AddOp, TF_AddV2Op] in {
  def op.opName # "AsBias" : OnChannels<(op $y, $c), (BiasAdd $y, ForEachChannel)>;
  def op.opName # "ToConstantAsBias" : OnChannels<(op $c, $y), (BiasAdd $y, ForEachChannel)>;
}
def SubtractionAsBias : OnChannels<(Sub $y, $c), (BiasAdd $y, (Neg ForEachChannel))>;
def ReflectionAsScale : OnChannels<(Sub $c, $y), (BiasAdd (Mul $y, (Scalar<-1> $y)), ForEachChannel)>;
def DivisionAsScale : OnChannels<(TF_RealDivOp $y, $c), (Mul $y, (TF_RealDivOp (Scalar<1> $c), $c))>;

// Only the first result is replaced by its like, so the others must be unused.
class BatchNorm<Op op> : Decompose<op,
  [(Mul:$factor (Rsqrt (Add $variance, (Constant $epsilon, $variance))), $scale),
   (BiasAdd (Mul $x, $factor), (Sub $offset, (Mul $mean, $factor))),
   (Result $mean), (Result $variance), (Result $mean), (Result $variance)] #
  !listsplat((Scalar<0> $mean), !sub(!size(op.results), 5)),
  [(Is<false> $is_training), (StringIs<"NCHW", false> $data_format),
   (Guard<"$0.getValue() != \"NCDHW\"", "its channels come first"> $data_format),
   (Guard<"tfx::drr::dtypeOf($0).isF32()", "it has half the width of its statistics"> $x),
   (Moderate<6, "the products come in another order">),
   (Within<"1e-4", "1e4", "without epsilon, a variance of 0 makes the scale infinite"> $variance),
   (NotEmpty<"the kernel then gives NaN for the mean and the variance"> $x),
   (Unspecified<["reserve_space_1", "reserve_space_2"], "the kernel does not write them">)]>;

def BatchNormAsScale : BatchNorm<TF_FusedBatchNormOp>;
def BatchNormV2AsScale : BatchNorm<TF_FusedBatchNormV2Op>;
def BatchNormV3AsScale : BatchNorm<TF_FusedBatchNormV3Op>;

//===----------------------------------------------------------------------===//
// Along the chain
//===----------------------------------------------------------------------===//

def JoinBiases : Pat<(TF_BiasAddOp (TF_BiasAddOp $x, $first, ChannelsLast), $second, ChannelsLast),
  (BiasAdd $x, (Add $first, $second)),
  [(DtypeIs<[DT_FLOAT32, DT_FLOAT64]> $x), (Moderate<2, "the sums come in another order">)]>;

// `made` is `op` with the scale moved into it, where it is called `$scale`.
class ScaleInto<dag op, dag made, list<dag> more = []> : Pattern<
    (Mul (either !setdagopname(op, "y"), $c)), [!setdagopname(ForEachChannel, "scale"), made],
    ByChannel # more>;

def ScalePastBias : ScaleInto<(TF_BiasAddOp $x, $bias, ChannelsLast),
                              (BiasAdd (Mul $x, $scale), (Mul $bias, $scale))>;

// These stand around the Conv2D of a 1-D or a dilated convolution, and the MatMul of a tensordot.
defvar KeepsChannels = [(SizesAgree<-1, -1> $x, $y)];
def ScalePastReshape : ScaleInto<(TF_ReshapeOp $x, $shape), (TF_ReshapeOp (Mul $x, $scale), $shape),
                                 KeepsChannels>;
def ScalePastSqueeze : ScaleInto<(TF_SqueezeOp $x, $axes), (TF_SqueezeOp (Mul $x, $scale), $axes),
                                 KeepsChannels>;
def HasTwoAxes : Guard<"tfx::drr::sizeAt($0, 0) == 2", "the blocks are not those of an image">;
def ScalePastBlocks : ScaleInto<(TF_BatchToSpaceNDOp $x, $blocks, $crops),
                                (TF_BatchToSpaceNDOp (Mul $x, $scale), $blocks, $crops),
                                [(RankIs<4> $x), (HasTwoAxes $blocks),
                                 (Example<"x=shape(4, 2, 3, 5), blocks=[2, 2], crops=[[0, 1], [1, 0]], c=shape(5)">)]>;

//===----------------------------------------------------------------------===//
// Into the weights
//===----------------------------------------------------------------------===//

def ScaleIntoConv2D : ScaleInto<
  (TF_Conv2DOp $x, $w, $strides, $cudnn, $padding, $pads, ChannelsLast:$format, $dilations),
  (TF_Conv2DOp $x, (Mul $w, $scale), $strides, $cudnn, $padding, $pads, $format, $dilations)>;

def ScaleIntoConv3D : ScaleInto<
  (TF_Conv3DOp $x, $w, $strides, $padding, ConstantStrAttr<StrAttr, "NDHWC">:$format, $dilations),
  (TF_Conv3DOp $x, (Mul $w, $scale), $strides, $padding, $format, $dilations)>;

def ScaleIntoDepthwise : ScaleInto<
  (TF_DepthwiseConv2dNativeOp $x, $w, $strides, $padding, $pads, ChannelsLast:$format, $dilations),
  (TF_DepthwiseConv2dNativeOp $x, (Mul $w, (Reshape $scale, (Slice<2, 2> (ShapeOf $w)))),
                              $strides, $padding, $pads, $format, $dilations)>;

def GivesAllChannels : Guard<"tfx::drr::sizeAt($0, 2) == tfx::drr::sizeAt($1, -1)",
                             "the convolution is grouped">;
def ScaleIntoTransposedConv : ScaleInto<
  (TF_Conv2DBackpropInputOp $sizes, $w, $x, $strides, $cudnn, $padding, $pads, ChannelsLast:$format,
                            $dilations),
  (TF_Conv2DBackpropInputOp $sizes, (Mul $w, (Column $scale)), $x, $strides, $cudnn, $padding, $pads,
                            $format, $dilations),
  [(GivesAllChannels $w, $y)]>;

multiclass ScaleIntoProduct<Op op> {
  def "" : ScaleInto<(op $x, $w, $flipX, ConstBoolAttrFalse:$flipW, $gradX, $gradW),
                     (op $x, (Mul $w, $scale), $flipX, $flipW, $gradX, $gradW)>;
  def Transposed : ScaleInto<(op $x, $w, $flipX, ConstBoolAttrTrue:$flipW, $gradX, $gradW),
                             (op $x, (Mul $w, (Column $scale)), $flipX, $flipW, $gradX, $gradW)>;
}
defm ScaleIntoMatMul : ScaleIntoProduct<TF_MatMulOp>;
defm ScaleIntoBatchMatMul : ScaleIntoProduct<TF_BatchMatMulV2Op>;
