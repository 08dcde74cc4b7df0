// The ops that gradients are made of.

#ifndef TFX_DIALECT_TF_TFGRADIENTOPS_TD
#define TFX_DIALECT_TF_TFGRADIENTOPS_TD

include "Dialect/TF/Signatures.td"

def TF_AvgPoolGradOp : AvgPoolGradSignature<"The gradient of AvgPool", [TF_SizesIn<0>]>;
def TF_BiasAddGradOp : BiasAddGradSignature<
    "The sum along all axes but the channels", [TF_Shapes<"channels">]>;
def TF_BroadcastGradientArgsOp : BroadcastGradientArgsSignature<
    "The axes along which each of two shapes is broadcast",
    [TF_Shapes<"broadcastGradientArgs">, TF_Folds<"broadcastGradientArgs">]>;
def TF_ConcatOffsetOp : ConcatOffsetSignature<
    "Where each part starts in a concatenation", [TF_SameAs<1>, TF_Folds<"concatOffset">]>;
def TF_Conv2DBackpropFilterOp : Conv2DBackpropFilterSignature<
    "The gradient of Conv2D for its filter", [TF_SizesIn<1>]>;
def TF_DepthwiseConv2dNativeBackpropFilterOp : DepthwiseConv2dNativeBackpropFilterSignature<
    "The gradient of DepthwiseConv2dNative for its filter", [TF_SizesIn<1>]>;
def TF_DepthwiseConv2dNativeBackpropInputOp : DepthwiseConv2dNativeBackpropInputSignature<
    "The gradient of DepthwiseConv2dNative for its input", [TF_SizesIn<0>]>;
def TF_EluGradOp : EluGradSignature<
    "The gradient of Elu, from its result", [TF_Shapes<"sameAsAll">]>;
def TF_FusedBatchNormGradOp : FusedBatchNormGradSignature<
    "The gradients of FusedBatchNorm", [TF_Shapes<"batchNormGradient">]>;
def TF_FusedBatchNormGradV2Op : FusedBatchNormGradV2Signature<
    "The gradients of FusedBatchNormV2", [TF_Shapes<"batchNormGradient">]>;
def TF_FusedBatchNormGradV3Op : FusedBatchNormGradV3Signature<
    "The gradients of FusedBatchNormV3 for its input, scale and offset",
    [TF_Shapes<"batchNormGradient">]>;
def TF_LeakyReluGradOp : LeakyReluGradSignature<
    "The gradient of LeakyRelu", [TF_Shapes<"sameAsAll">]>;
def TF_MaxPoolGradOp : MaxPoolGradSignature<"The gradient of MaxPool", [TF_SameAs<0>]>;
def TF_Relu6GradOp : Relu6GradSignature<"The gradient of Relu6", [TF_Shapes<"sameAsAll">]>;
def TF_ReluGradOp : ReluGradSignature<"The gradient of Relu", [TF_Shapes<"sameAsAll">]>;
def TF_ResizeBilinearGradOp : ResizeBilinearGradSignature<
    "The gradient of ResizeBilinear", [TF_SameAs<1>]>;
def TF_ResizeNearestNeighborGradOp : ResizeNearestNeighborGradSignature<
    "The gradient of ResizeNearestNeighbor", [TF_Shapes<"resize">]>;
def TF_RsqrtGradOp : RsqrtGradSignature<"The gradient of Rsqrt, from its result", [TF_SameAs<0>]>;
def TF_SeluGradOp : SeluGradSignature<
    "The gradient of Selu, from its result", [TF_Shapes<"sameAsAll">]>;
def TF_SigmoidGradOp : SigmoidGradSignature<
    "The gradient of Sigmoid, from its result", [TF_SameAs<0>]>;
def TF_SoftplusGradOp : SoftplusGradSignature<"The gradient of Softplus", [TF_Shapes<"sameAsAll">]>;
def TF_SqrtGradOp : SqrtGradSignature<"The gradient of Sqrt, from its result", [TF_SameAs<0>]>;
def TF_StridedSliceGradOp : StridedSliceGradSignature<
    "Zeros of `shape`, with `dy` in a strided slice", [TF_SizesIn<0>]>;
def TF_TanhGradOp : TanhGradSignature<"The gradient of Tanh, from its result", [TF_SameAs<0>]>;

#endif // TFX_DIALECT_TF_TFGRADIENTOPS_TD
