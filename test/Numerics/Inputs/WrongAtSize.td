// Patterns that are right on small tensors, and wrong patterns of other kinds.

include "Decompositions/Vocabulary.td"

def IndexInHalf : Decompose<TF_GatherV2Op,
  [(TF_GatherOp $params, (AsInt64 (CastTo<F16> $indices)), (BoolValue<true>))],
  [(IntIs<0> $axis), (IntIs<0> $batch_dims)]>;

def InverseInBytes : Decompose<TF_InvertPermutationOp,
  [(TF_ScatterNdOp (Column $x), (CastLike (CastTo<I8> (Range (SizeOf $x))), $x),
                   (CastLike (ShapeOf $x), $x), (NoPolicy))]>;

def CountsInBfloat : Decompose<TF_SizeOp,
  [(CastLike (CastTo<BF16> (ReduceProd (ShapeOf $input), (Index<0>))), $matched)]>;

def MaxThroughNeg : Pat<(Max (Neg $x), (Neg $y)), (Neg (Max $x, $y))>;

def OnlyRounds : Decompose<TF_SinhOp, [(Mul (Sub (Exp $x), (Exp (Neg $x))), (Float<"0.5"> $x))],
  [(DtypeIs<[DT_FLOAT32]> $x), (Within<"-4", "4", "only rounding is to differ"> $x)]>;

def Crashes : Decompose<TF_TanOp,
  [(NativeCodeCall<"(tfx::drr::rankOf($0) == 2 ? Value() : $0)">:$none $x), (Neg $none)]>;
