// Convolutions and their gradients.

include "Lowering/Vocabulary.td"

def : BuiltIn;

defvar Convolves = Slides # [SumsProducts, ShortIfHalf];
defvar Ones = (Indices<[1, 1]>);
defvar Result4 = (Image (Blank $matched));
defvar Undilated = (Unvaried<["dilations"], "the kernel ignores them">);

// An image or a filter, with its last axis split into $groups.
class InGroups<dag x> {
  dag view = (View x, (Concat (Slice<0, 3> (ShapeOf x)), $groups, (Div (Slice<3, 1> (ShapeOf x)), $groups)));
}
class CountGroups<dag image, dag filter> {
  dag step = (Div:$groups (Slice<3, 1> (ShapeOf image)), (Slice<2, 1> (ShapeOf filter)));
}
// A depthwise filter is that of a convolution with a group for each channel.
class AsGrouped<dag filter> {
  dag view = (View filter, (Concat (Slice<0, 2> (ShapeOf filter)), (Indices<[1, -1]>)));
}

defvar Input = (WithMargins (Image $input), $filter, Zero);

def LowerConv2D : Lower<TF_Conv2DOp,
  [(InFormat (Named<"linalg.conv_2d_nhwc_hwcf"> (Sums Result4), Input, $filter, (Strides), (Dilations)))],
  Convolves # [(HasGroups<false> $input, $filter)]>;

def LowerConv2DInGroups : Lower<TF_Conv2DOp,
  [(Just:$image Input), (Just:$shape Result4), CountGroups<(Just $image), (Just $filter)>.step,
   (Named<"linalg.conv_2d_nhwgc_gfhwc">:$sums (Sums InGroups<(Just $shape)>.view), InGroups<(Just $image)>.view,
      (Transpose InGroups<(Just $filter)>.view, (Indices<[3, 4, 0, 1, 2]>)), (Strides), (Dilations)),
   (InFormat (View $sums, (ShapeOf $shape)))],
  Convolves # [(HasGroups<true> $input, $filter), (SizeIs<2, 1, false> $filter)]>;

def LowerConv2DByChannel : Lower<TF_Conv2DOp,
  [CountGroups<(Image $input), (Just $filter)>.step,
   (TF_DepthwiseConv2dNativeOp $input,
      (View $filter, (Concat (Slice<0, 2> (ShapeOf $filter)), $groups, (Indices<[-1]>))),
      $strides, $padding, $explicit_paddings, $data_format, $dilations)],
  Convolves # [(HasGroups<true> $input, $filter), (SizeIs<2, 1> $filter)]>;

def LowerDepthwise : Lower<TF_DepthwiseConv2dNativeOp,
  [(InFormat (Named<"linalg.depthwise_conv_2d_nhwc_hwc">
      (Sums Result4), Input, (View $filter, (Slice<0, 3> (ShapeOf $filter))), (Strides), (Dilations)))],
  Convolves # [(SizeIs<3, 1> $filter), Undilated]>;

def LowerDepthwiseWithMultiplier : Lower<TF_DepthwiseConv2dNativeOp,
  [(Just:$shape Result4), (Slice<2, 1>:$groups (ShapeOf $filter)),
   (Named<"linalg.depthwise_conv_2d_nhwc_hwcm">:$sums
      (Sums InGroups<(Just $shape)>.view), Input, $filter, (Strides), (Dilations)),
   (InFormat (View $sums, (ShapeOf $shape)))],
  Convolves # [(SizeIs<3, 1, false> $filter), Undilated]>;

// For the input: a convolution of the spread gradient with the reversed filter.
class Backwards<dag filter> {
  list<dag> steps = [
    (Just:$shape Result4), (Spread:$spread (Image $out_backprop), $shape, $filter),
    (TF_ReverseV2Op:$reversed filter, (Indices<[0, 1]>))];
}

def LowerConv2DBackpropInput : Lower<TF_Conv2DBackpropInputOp, Backwards<(Just $filter)>.steps #
  [(InFormat (Named<"linalg.conv_2d_nhwc_hwcf">
      (Sums $shape), $spread, (Transpose $reversed, (Indices<[0, 1, 3, 2]>)), Ones, (Dilations)))],
  Convolves # [(HasGroups<false> $matched, $filter)]>;

class BackwardsInGroups<Op op, dag filter, dag condition> : Lower<op, Backwards<filter>.steps #
  [CountGroups<(Just $shape), (Just $reversed)>.step,
   (Named<"linalg.conv_2d_nhwgc_gfhwc">:$sums (Sums InGroups<(Just $shape)>.view), InGroups<(Just $spread)>.view,
      (Transpose InGroups<(Just $reversed)>.view, (Indices<[3, 2, 0, 1, 4]>)), Ones, (Dilations)),
   (InFormat (View $sums, (ShapeOf $shape)))],
  Convolves # [condition]>;
def LowerConv2DBackpropInputInGroups
    : BackwardsInGroups<TF_Conv2DBackpropInputOp, (Just $filter), (HasGroups<true> $matched, $filter)>;
def LowerDepthwiseBackpropInput
    : BackwardsInGroups<TF_DepthwiseConv2dNativeBackpropInputOp, AsGrouped<(Just $filter)>.view, Undilated>;

// For the filter: the gradient is the window, and the batch is summed over.
defvar HasGradient = (NotEmpty<"the kernel then leaves its result unwritten"> $out_backprop);
defvar FilterInput = (WithMargins:$image (Image $input), (Blank $matched), Zero);

def LowerConv2DBackpropFilter : Lower<TF_Conv2DBackpropFilterOp,
  [(Named<"linalg.conv_2d_nhwc_hwcf">:$sums (Sums (Transpose (Blank $matched), (Indices<[2, 0, 1, 3]>))),
      (Transpose FilterInput, (Indices<[3, 1, 2, 0]>)),
      (Transpose (Image $out_backprop), (Indices<[1, 2, 0, 3]>)), (Dilations), (Strides)),
   (Transpose $sums, (Indices<[1, 2, 0, 3]>))],
  Convolves # [(HasGroups<false> $input, $matched), HasGradient]>;

class FilterInGroups<Op op, dag filter, dag condition> : Lower<op,
  [FilterInput, CountGroups<(Just $image), filter>.step, (Image:$gradient $out_backprop),
   (Times:$product (Wide (InWindow<"nhwgc"> InGroups<(Just $image)>.view, (Strides), (Dilations))),
                   (Of<"nhwgf"> InGroups<(Just $gradient)>.view)),
   (Reduce<"pqcgf"> Zero, (Plus (SoFar), $product), (Over<"pq"> $matched))],
  Convolves # [condition, HasGradient]>;
def LowerConv2DBackpropFilterInGroups
    : FilterInGroups<TF_Conv2DBackpropFilterOp, (Blank $matched), (HasGroups<true> $input, $matched)>;
def LowerDepthwiseBackpropFilter
    : FilterInGroups<TF_DepthwiseConv2dNativeBackpropFilterOp, AsGrouped<(Blank $matched)>.view, Undilated>;
