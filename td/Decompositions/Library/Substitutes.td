// Ops in the place of others that are no simpler, for a target that has only the former. `with=all`
// leaves them out, since other patterns would undo them.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"substitutes">;

defvar IsFloat = (DtypeIs<[DT_FLOAT32]> $x);

def NegByMul : Pat<(Neg $x), (Mul $x, (Scalar<-1> $x)), [IsFloat]>;

def RsqrtBySqrt : Pat<(Rsqrt $x), (TF_ReciprocalOp (Sqrt $x)),
  [IsFloat, (Tolerance<8, "the kernels approximate">), (Moderate<2, "they differ on subnormal numbers">)]>;

class Clips<dag source, dag low, dag high> : Pat<source, (TF_ClipByValueOp $x, low, high),
  [IsFloat, (IsConstant $c), (RankIs<0> $c), (NotNaN<"the kernels pass NaN on in different ways">)]>;
def MaximumByClip : Clips<(Max $x, $c), (Just $c), (Float<"inf"> $x)>;
def MinimumByClip : Clips<(Min $x, $c), (Float<"-inf"> $x), (Just $c)>;

def SliceInInt32 : Pat<(TF_SliceOp $x, $begin, $size),
  (TF_SliceOp $x, (CastTo<I32> $begin), (CastTo<I32> $size)), [(DtypeIs<[DT_INT64]> $size)]>;
