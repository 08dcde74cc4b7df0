// Pools and their gradients.

include "Lowering/Vocabulary.td"

def : BuiltIn;

defvar Ones = (Indices<[1, 1]>);
defvar Ordered = (NotNaN<"the kernel's result then depends on its vector width">);

class Largest<string name, dag image, dag shape> {
  list<dag> steps = [
    (PoolWindow:$window image), (WithMargins:$padded image, $window, (Num<"-inf">)),
    (Named<name>:$largest (Filled shape, (Num<"lowest">)), $padded, $window, (Strides), Ones)];
}

class MaxPools<string name, bit isUnsigned> : Lower<TF_MaxPoolOp,
  Largest<name, (Image $input), (Image (Blank $matched))>.steps # [(InFormat $largest)],
  Slides # [(DtypeIs<TF_Unsigned, isUnsigned> $input), Ordered]>;
def LowerMaxPool : MaxPools<"linalg.pooling_nhwc_max", false>;
def LowerMaxPoolOfUnsigned : MaxPools<"linalg.pooling_nhwc_max_unsigned", true>;

// The first largest element of a window gets its gradient. A place in a window is a number from 1,
// which counts from the other end in the reversed window.
defvar Place = (AsType<I32> (Plus (Times (Pos<"p">), (SizeAlong $window, (Index<1>))), (Plus (Pos<"q">), One)));
def LowerMaxPoolGrad : Lower<TF_MaxPoolGradOp,
  [(Image:$image $orig_input), (Image:$gradient $grad),
   (PoolWindow:$window $image), (Over<"pq">:$across $window), (Just:$place Place),
   (InWindow<"nhwc">:$pixel (WithMargins $image, $window, (Num<"-inf">)), (Strides), Ones),
   (InWindow<"nhwc">:$isPixel (WithMargins (Filled $image, (AsType<I1> One)), $window, Zero), (Strides), Ones),
   (Reduce<"nhwc">:$largest (Num<"-inf">), (Larger (SoFar), $pixel), (Over<"nhwc"> $gradient), $across),
   (Minus:$reversed (AsType<I32> (Plus (SizeOf $window), One)), $place),
   (Reduce<"nhwc">:$winners Zero,
      (Larger (SoFar), (Choose (Both $isPixel, (Eq $pixel, (Of<"nhwc"> $largest))), $reversed, Zero)), $across),
   (Eq:$won (InWindow<"nhwc"> (Spread $winners, $image, $window), Ones, Ones), $place),
   (Wide:$share (InWindow<"nhwc"> (Spread $gradient, $image, $window), Ones, Ones)),
   (InFormat (Reduce<"nhwc"> Zero, (Plus (SoFar), (Choose $won, $share, Zero)), (Over<"nhwc"> $image), $across))],
  Slides # [Ordered, (NotEmpty<"the kernel then leaves its result unwritten"> $grad),
            (Moderate<3, "what overflows depends on the order of the terms"> $grad)]>;

// IREE gives wrong sums for a pool over a linalg.fill, so the divisors are constants.
def LowerAvgPool : Lower<TF_AvgPoolOp,
  [(Image:$image $value), (PoolWindow:$window $value), (Image:$shape (Blank $matched)),
   (Wide:$pixel (InWindow<"nhwc"> (WithMargins $image, $window, Zero), (Strides), Ones)),
   (Reduce<"nhwc">:$sums Zero, (Plus (SoFar), $pixel), (Over<"nhwc"> $shape), (Over<"pq"> $window)),
   (InFormat (Filled $shape, (As (Quotient $sums, (PixelCounts $image, $shape)), $value)))],
  Slides # [SumsProducts]>;

def LowerAvgPoolGrad : Lower<TF_AvgPoolGradOp,
  [(Image:$image (Blank $matched)), (PoolWindow:$window $grad), (Image:$gradient $grad),
   (Filled:$shares $gradient, (Quotient $gradient, (PixelCounts $image, $gradient))),
   (InWindow<"nhwc">:$share (Spread $shares, $image, $window), Ones, Ones),
   (InFormat (Reduce<"nhwc"> Zero, (Plus (SoFar), $share), (Over<"nhwc"> $image), (Over<"pq"> $window)))],
  Slides # [SumsProducts]>;
