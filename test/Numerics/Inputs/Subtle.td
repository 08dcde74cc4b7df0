// Mistakes that show only in another order, in another layout, at a stated limit or in an example.

include "Lowering/Vocabulary.td"

// x / (1 / y) is x * y, but (1 / y) / x is not.
def WrongOrder : Pat<(TF_RealDivOp (either $x, (TF_ReciprocalOp $y))), (Mul $x, $y),
  [(DtypeIs<[DT_FLOAT32]> $x), (Moderate<3, "order">), (Within<"0.1", "9", "no zero">)]>;
def WrongInnerOrder : Pat<(Neg (Sub (either $x, (Abs $y)))), (Sub (Abs $y), $x), [(DtypeIs<[DT_INT32]> $x)]>;

// With the channels first, the last axis is not theirs.
def WrongLayoutOfBias : Pat<
  (Add (TF_AvgPoolOp:$pooled $x, $ksize, $strides, $padding, $format), $shift),
  (TF_BiasAddOp (TF_AvgPoolOp $x, $ksize, $strides, $padding, $format), $shift, $format),
  [(RankIs<1> $shift), (SizesAgree<0, 3> $shift, $pooled), (DtypeIs<[DT_FLOAT32]> $x), SumsProducts]>;
def WrongLayoutOfWindow : Pat<
  (TF_ReluOp (TF_MaxPoolOp $x, $ksize, $strides, $padding, $margins, $format)),
  (New<TF_MaxPoolOp, ["ksize", "strides", "padding", "explicit_paddings"]> (TF_ReluOp $x), $ksize, $strides, $padding, $margins),
  [(DtypeIs<[DT_FLOAT32]> $x), (Finite<"order">)]>;

// 128 is one more than a byte counts.
def WrongAtLength : Decompose<TF_SizeOp, [(CastLike (CastTo<I8> (Reshape (ShapeOf $input), (Indices<[]>))), $matched)],
  [(RankIs<1> $input), (AxesUpTo<128, "a byte counts them">)]>;
def WrongBelowLength : Lower<TF_OnesLikeOp, [(Lt (Pos<"a">), (Num<"24">))],
  [(RankIs<1> $x), (AxesUpTo<60, "it is slow">)]>;
def WrongAtRank : Decompose<TF_RankOp, [(CastLike (Min (RankOf $input), (Index<6>)), $matched)],
  [(RankUpTo<7, "no more are needed">)]>;

// The margins are not alike on both sides.
def WrongForFixedOperand : Pat<(Abs (TF_PadOp $x, $margins)),
  (TF_PadOp (Abs $x), (TF_ReverseV2Op $margins, (Indices<[1]>))),
  [(IntsAre<[0, 0, 2, 1, 0, 0]> $margins), (DtypeIs<[DT_FLOAT32]> $x)]>;

// The value that is used twice is not x.
def WrongSharedValue : Pat<(Mul $e, (Exp:$e $x)), (Exp (Mul $x, $x)), [(DtypeIs<[DT_FLOAT32]> $x)]>;

// The result's axes are not turned back.
def WrongShape : Lower<TF_GuaranteeConstOp, [(Each<"ji"> (Of<"ij"> $input))], [(RankIs<2> $input)]>;
