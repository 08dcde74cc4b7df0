// Convolutions and their gradients.
//
// In the formulas, n is the batch, h and w a pixel of the result, p and q a place in the window, c a
// channel of the image, f one of the result, and g a group. x is the image with its margins, so that
// x[n, h + p, w + q, c] stands for x[n, h * stride + p * dilation, ..., c]. dy is a gradient.

include "Lowering/Vocabulary.td"

def : BuiltIn;

defvar Convolves = Slides # [SumsProducts, ShortIfHalf];
defvar Undilated = (Unvaried<["dilations"], "the kernel ignores them">);
defvar Ones = (Indices<[1, 1]>);

// These three go by the operands of the op that is lowered.
defvar ImageWithMargins = (WithMargins (Image $input), $filter, Zero);
defvar BlankImage = (Image (Blank $matched));
defvar HasGradient = (NotEmpty<"the kernel then leaves its result unwritten"> $out_backprop);

// The image's channels over those that the filter takes.
class Groups<dag image, dag filter> {
  dag count = (Div (Slice<3, 1> (ShapeOf image)), (Slice<2, 1> (ShapeOf filter)));
}

// An image or a filter, with its last axis split: [a, b, c, d] becomes [a, b, c, groups, d / groups].
class InGroups<dag x, dag groups> {
  dag view = (View x, (Concat (Slice<0, 3> (ShapeOf x)), groups, (Div (Slice<3, 1> (ShapeOf x)), groups)));
}

// A depthwise filter is that of a convolution with a group for each channel.
class AsGrouped<dag filter> {
  dag view = (View filter, (Concat (Slice<0, 2> (ShapeOf filter)), (Indices<[1, -1]>)));
}

//===----------------------------------------------------------------------===//
// Convolutions
//===----------------------------------------------------------------------===//

// y[n, h, w, f] = sum of x[n, h + p, w + q, c] * filter[p, q, c, f]
def LowerConv2D : Lower<TF_Conv2DOp,
  [(InFormat (Named<"linalg.conv_2d_nhwc_hwcf">
      (Sums BlankImage), ImageWithMargins, $filter, (Strides), (Dilations)))],
  Convolves # [(HasGroups<false> $input, $filter)]>;

// y[n, h, w, g, f] = sum of x[n, h + p, w + q, g, c] * filter[p, q, c, g, f]
def LowerConv2DInGroups : Lower<TF_Conv2DOp,
  [(Just:$x ImageWithMargins),
   (Just:$blank BlankImage),
   (Just:$groups Groups<(Just $x), (Just $filter)>.count),
   (Named<"linalg.conv_2d_nhwgc_gfhwc">:$y
      (Sums InGroups<(Just $blank), (Just $groups)>.view),
      InGroups<(Just $x), (Just $groups)>.view,
      (Transpose InGroups<(Just $filter), (Just $groups)>.view, (Indices<[3, 4, 0, 1, 2]>)),
      (Strides), (Dilations)),
   (InFormat (View $y, (ShapeOf $blank)))],
  Convolves # [(HasGroups<true> $input, $filter), (SizeIs<2, 1, false> $filter)]>;

// Groups of one channel each are a depthwise convolution.
def LowerConv2DByChannel : Lower<TF_Conv2DOp,
  [(Just:$groups Groups<(Image $input), (Just $filter)>.count),
   (TF_DepthwiseConv2dNativeOp $input,
      (View $filter, (Concat (Slice<0, 2> (ShapeOf $filter)), $groups, (Indices<[-1]>))),
      $strides, $padding, $explicit_paddings, $data_format, $dilations)],
  Convolves # [(HasGroups<true> $input, $filter), (SizeIs<2, 1> $filter)]>;

// y[n, h, w, c] = sum of x[n, h + p, w + q, c] * filter[p, q, c, 0]
def LowerDepthwise : Lower<TF_DepthwiseConv2dNativeOp,
  [(InFormat (Named<"linalg.depthwise_conv_2d_nhwc_hwc">
      (Sums BlankImage), ImageWithMargins, (View $filter, (Slice<0, 3> (ShapeOf $filter))),
      (Strides), (Dilations)))],
  Convolves # [(SizeIs<3, 1> $filter), Undilated]>;

// y[n, h, w, c, m] = sum of x[n, h + p, w + q, c] * filter[p, q, c, m]
def LowerDepthwiseWithMultiplier : Lower<TF_DepthwiseConv2dNativeOp,
  [(Just:$blank BlankImage),
   (Slice<2, 1>:$channels (ShapeOf $filter)),
   (Named<"linalg.depthwise_conv_2d_nhwc_hwcm">:$y
      (Sums InGroups<(Just $blank), (Just $channels)>.view), ImageWithMargins, $filter,
      (Strides), (Dilations)),
   (InFormat (View $y, (ShapeOf $blank)))],
  Convolves # [(SizeIs<3, 1, false> $filter), Undilated]>;

//===----------------------------------------------------------------------===//
// Gradients for the image: convolutions of the spread dy with the reversed filter
//===----------------------------------------------------------------------===//

class Reversed<dag filter> { dag window = (TF_ReverseV2Op filter, (Indices<[0, 1]>)); }

// dx[n, h, w, c] = sum of spread[n, h + p, w + q, f] * reversed[p, q, c, f]
def LowerConv2DBackpropInput : Lower<TF_Conv2DBackpropInputOp,
  [(Just:$blank BlankImage),
   (Spread:$spread (Image $out_backprop), $blank, $filter),
   (Just:$reversed Reversed<(Just $filter)>.window),
   (InFormat (Named<"linalg.conv_2d_nhwc_hwcf">
      (Sums $blank), $spread, (Transpose $reversed, (Indices<[0, 1, 3, 2]>)), Ones, (Dilations)))],
  Convolves # [(HasGroups<false> $matched, $filter)]>;

// dx[n, h, w, g, c] = sum of spread[n, h + p, w + q, g, f] * reversed[p, q, c, g, f]
class BackpropInputInGroups<Op op, dag filter, dag condition> : Lower<op,
  [(Just:$blank BlankImage),
   (Spread:$spread (Image $out_backprop), $blank, $filter),
   (Just:$reversed Reversed<filter>.window),
   (Just:$groups Groups<(Just $blank), (Just $reversed)>.count),
   (Named<"linalg.conv_2d_nhwgc_gfhwc">:$dx
      (Sums InGroups<(Just $blank), (Just $groups)>.view),
      InGroups<(Just $spread), (Just $groups)>.view,
      (Transpose InGroups<(Just $reversed), (Just $groups)>.view, (Indices<[3, 2, 0, 1, 4]>)),
      Ones, (Dilations)),
   (InFormat (View $dx, (ShapeOf $blank)))],
  Convolves # [condition]>;

def LowerConv2DBackpropInputInGroups : BackpropInputInGroups<
    TF_Conv2DBackpropInputOp, (Just $filter), (HasGroups<true> $matched, $filter)>;
def LowerDepthwiseBackpropInput : BackpropInputInGroups<
    TF_DepthwiseConv2dNativeBackpropInputOp, AsGrouped<(Just $filter)>.view, Undilated>;

//===----------------------------------------------------------------------===//
// Gradients for the filter
//===----------------------------------------------------------------------===//

// dfilter[p, q, c, f] = sum of x[n, h + p, w + q, c] * dy[n, h, w, f]
//
// That is a convolution whose batch is c, whose channels are n and whose window is dy, so the strides
// and the dilations change places.
def LowerConv2DBackpropFilter : Lower<TF_Conv2DBackpropFilterOp,
  [(Named<"linalg.conv_2d_nhwc_hwcf">:$sums
      (Sums (Transpose (Blank $matched), (Indices<[2, 0, 1, 3]>))),
      (Transpose (WithMargins (Image $input), (Blank $matched), Zero), (Indices<[3, 1, 2, 0]>)),
      (Transpose (Image $out_backprop), (Indices<[1, 2, 0, 3]>)),
      (Dilations), (Strides)),
   (Transpose $sums, (Indices<[1, 2, 0, 3]>))],
  Convolves # [(HasGroups<false> $input, $matched), HasGradient]>;

// dfilter[p, q, c, g, f] = sum of x[n, h + p, w + q, g, c] * dy[n, h, w, g, f]
class BackpropFilterInGroups<Op op, dag filter, dag condition> : Lower<op,
  [(WithMargins:$x (Image $input), (Blank $matched), Zero),
   (Just:$groups Groups<(Just $x), filter>.count),
   (Image:$dy $out_backprop),
   (Times:$product
      (Wide (InWindow<"nhwgc"> InGroups<(Just $x), (Just $groups)>.view, (Strides), (Dilations))),
      (Of<"nhwgf"> InGroups<(Just $dy), (Just $groups)>.view)),
   (Reduce<"pqcgf"> Zero, (Plus (SoFar), $product), (Over<"pq"> $matched))],
  Convolves # [condition, HasGradient]>;

def LowerConv2DBackpropFilterInGroups : BackpropFilterInGroups<
    TF_Conv2DBackpropFilterOp, (Blank $matched), (HasGroups<true> $input, $matched)>;
def LowerDepthwiseBackpropFilter : BackpropFilterInGroups<
    TF_DepthwiseConv2dNativeBackpropFilterOp, AsGrouped<(Blank $matched)>.view, Undilated>;
