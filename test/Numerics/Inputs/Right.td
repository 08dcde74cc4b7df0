// Right patterns on trees, on lists and on ops outside ODS, with no C++.

include "Decompositions/Vocabulary.td"

def PackByJoining : Decompose<TF_PackOp,
  [(Join (Map<ExpandDims> $values, (Constant:$at $axis)), $at)]>;

def UnpackByGather : Decompose<TF_UnpackOp,
  [(Map<TF_GatherV2Op> $value, (Positions $matched), (Constant $axis))]>;

def SplitByGather : Decompose<TF_SplitOp,
  [(Div:$size (SizeAlong $value, $split_dim), (Count $matched)),
   (Map<TF_GatherV2Op> $value, (Map<Add> (Range $size), (Map<Mul> (Positions $matched), $size)),
                       $split_dim)]>;

def PointwiseConv : Decompose<TF_Conv2DOp,
  [(Slice<2, 2>:$channels (ShapeOf $filter)),
   (Reshape:$pixels $input, (Concat (Indices<[-1]>), (Slice<0, 1> $channels))),
   (Reshape (New<TF_MatMulOp> $pixels, (Reshape $filter, $channels)),
            (Concat (Slice<0, 3> (ShapeOf $input)), (Slice<1, 1> $channels)))],
  [(SizeIs<0, 1> $filter), (SizeIs<1, 1> $filter), (SizesAgree<3, 2> $input, $filter),
   (AllIntsAre<1> $strides), (StringIs<"NHWC"> $data_format), (StringIs<"EXPLICIT", false> $padding),
   (Unvaried<["explicit_paddings"], "they count only with EXPLICIT">)]>;

def ScaleIntoFilter : Pat<
  (Mul (TF_Conv2DOp:$conv $x, $w, $strides, $cudnn, $padding, $pads, $format, $dilations), $scale),
  (TF_Conv2DOp $x, (Mul $w, $scale), $strides, $cudnn, $padding, $pads, $format, $dilations),
  [(HasOneUse $conv), (IsConstant $w), (IsConstant $scale), (RankIs<1> $scale),
   (StringIs<"NHWC"> $format), (SizesAgree<0, 3> $scale, $w), (DtypeIs<[DT_FLOAT32, DT_FLOAT64]> $x),
   (Moderate<3, "the products come in another order">)]>;

def FuseBias : Pat<
  (TF_BiasAddOp (TF_MatMulOp:$product $a, $b, $ta, $tb, $_, $_), $bias, ConstantStrAttr<StrAttr, "NHWC">),
  (New<TF__FusedMatMulOp, ["transpose_a", "transpose_b", "fused_ops"]>
       $a, $b, (List $bias), $ta, $tb, (StringsValue<["BiasAdd"]>)),
  [(HasOneUse $product), (DtypeIs<[DT_FLOAT32]> $a),
   (NotEmpty<"the fused kernel then forgets the bias"> $a, $b)]>;

// No search would find a dilation's operands.
def DilateOnePixel : Decompose<TF_Dilation2DOp, [(Add $input, $filter)],
  [(SizeIs<0, 1> $filter), (SizeIs<1, 1> $filter), (AllIntsAre<1> $strides), (DtypeIs<[DT_FLOAT32]> $input),
   (Moderate<2, "the kernel gives the lowest number for -inf and NaN">),
   (Example<"input=shape(2, 4, 5, 3), filter=shape(1, 1, 3), strides=[1, 1, 1, 1], rates=[1, 1, 1, 1]">)]>;
