// The layers of neural networks.

#ifndef TFX_DIALECT_TF_TFNETWORKOPS_TD
#define TFX_DIALECT_TF_TFNETWORKOPS_TD

include "Dialect/TF/Signatures.td"

// Activations and losses

def TF_EluOp : EluSignature<
    "Each element if it is positive, or else its exponential less 1", [TF_Broadcasts]>;
def TF_L2LossOp : L2LossSignature<"Half the sum of the squares of all elements", [TF_Scalar]>;
def TF_LeakyReluOp : LeakyReluSignature<
    "Each element if it is positive, or else `alpha` times it", [TF_Broadcasts]>;
def TF_LogSoftmaxOp : LogSoftmaxSignature<"The logarithm of Softmax", [TF_SameAs<0>]>;
def TF_ReluOp : ReluSignature<"Each element if it is positive, or else 0", [TF_Broadcasts]>;
def TF_Relu6Op : Relu6Signature<"Limits each element to the range from 0 to 6", [TF_Broadcasts]>;
def TF_SeluOp : SeluSignature<
    "Elu, scaled so that it keeps a mean of 0 and a variance of 1", [TF_Broadcasts]>;
def TF_SoftmaxOp : SoftmaxSignature<
    "The exponentials of the elements, scaled to add up to 1 along the last axis", [TF_SameAs<0>]>;
def TF_SoftmaxCrossEntropyWithLogitsOp : SoftmaxCrossEntropyWithLogitsSignature<
    "The cross entropy of each row's Softmax with its labels, and its gradient",
    [TF_Shapes<"crossEntropy">]>;
def TF_SoftplusOp : SoftplusSignature<"log(1 + exp(x))", [TF_Broadcasts]>;
def TF_SoftsignOp : SoftsignSignature<"x / (1 + abs(x))", [TF_Broadcasts]>;
def TF_SparseSoftmaxCrossEntropyWithLogitsOp : SparseSoftmaxCrossEntropyWithLogitsSignature<
    "SoftmaxCrossEntropyWithLogits, with one class for each row",
    [TF_Shapes<"sparseCrossEntropy">]>;

// Channels and images

def TF_AvgPoolOp : AvgPoolSignature<"The average of each window", [TF_Slides<"Pool">]>;
def TF_BatchToSpaceNDOp : BatchToSpaceNDSignature<
    "Moves the batch back into spatial blocks, and crops", [TF_Shapes<"batchToSpace">]>;
def TF_BiasAddOp : BiasAddSignature<"Adds a vector along the channel axis", [TF_Shapes<"biasAdd">]>;
def TF_Conv2DOp : Conv2DSignature<
    "Convolves images with filters, in one or more groups of channels", [TF_Slides<"Convolution">]>;
def TF_Conv2DBackpropInputOp : Conv2DBackpropInputSignature<
    "The gradient of Conv2D for its input, which is a transposed convolution",
    [TF_Shapes<"convolutionInput">]>;
def TF_Conv3DOp : Conv3DSignature<"Convolves volumes with filters", [TF_Slides<"Volumes">]>;
def TF_DepthToSpaceOp : DepthToSpaceSignature<
    "Moves channels into spatial blocks", [TF_Shapes<"depthToSpace">]>;
def TF_DepthwiseConv2dNativeOp : DepthwiseConv2dNativeSignature<
    "Convolves each channel with filters of its own", [TF_Slides<"Depthwise">]>;
def TF_FusedBatchNormOp : FusedBatchNormSignature<
    "FusedBatchNormV3 for one element type, without its last result", [TF_Shapes<"batchNorm">]>;
def TF_FusedBatchNormV2Op : FusedBatchNormV2Signature<
    "FusedBatchNormV3, without its last result", [TF_Shapes<"batchNorm">]>;
def TF_FusedBatchNormV3Op : FusedBatchNormV3Signature<
    "Normalizes each channel by a mean and a variance, then scales and shifts it",
    [TF_Shapes<"batchNorm">]>;
def TF_MaxPoolOp : MaxPoolSignature<"The largest element of each window", [TF_Slides<"Pool">]>;
def TF_ResizeBilinearOp : ResizeBilinearSignature<
    "Resizes images by linear interpolation", [TF_Shapes<"resize">]>;
def TF_ResizeNearestNeighborOp : ResizeNearestNeighborSignature<
    "Resizes images by taking the nearest pixel", [TF_Shapes<"resize">]>;
def TF_SpaceToBatchNDOp : SpaceToBatchNDSignature<
    "Pads, and moves spatial blocks into the batch", [TF_Shapes<"spaceToBatch">]>;
def TF_SpaceToDepthOp : SpaceToDepthSignature<
    "Moves spatial blocks into the channels", [TF_Shapes<"spaceToDepth">]>;

#endif // TFX_DIALECT_TF_TFNETWORKOPS_TD
