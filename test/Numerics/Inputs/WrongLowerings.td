include "Lowering/Vocabulary.td"

def LastOfTies : Lower<TF_ArgMaxOp,
  [(Of<"aib">:$element Around<(Just $input), (Just $dimension)>.view),
   (Reduce<"ab">:$best (Num<"-inf">), (Larger (SoFar), $element)),
   (Reduce<"ab"> Zero, (Larger (SoFar), (Choose (Eq $element, (Of<"ab"> $best)), (Pos<"i">), Zero)))],
  [(IsKnown $dimension), (Finite<"only ties matter here">)]>;

defvar ChannelsLast = (StringIs<"NHWC"> $data_format);

def NoStrides : Lower<TF_Conv2DOp,
  [(Named<"linalg.conv_2d_nhwc_hwcf"> (Sums $matched), (WithMargins $input, $filter, Zero), $filter,
                                      (Indices<[1, 1]>), (Dilations))],
  Slides # [ChannelsLast, (HasGroups<false> $input, $filter), SumsProducts, ShortIfHalf]>;

def PadsWithZeros : Lower<TF_MaxPoolOp,
  [(PoolWindow:$window $input),
   (Named<"linalg.pooling_nhwc_max"> (Filled $matched, (Num<"lowest">)), (WithMargins $input, $window, Zero),
                                     $window, (Strides), (Indices<[1, 1]>))],
  Slides # [ChannelsLast, (DtypeIs<FloatTypes> $input), (Finite<"only the padding matters here">)]>;

def MixesTypes : Lower<TF_SquareOp, [(Times (AsType<I32> $x), (AsType<F32> $x))]>;
