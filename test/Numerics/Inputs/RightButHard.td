// Right patterns that are hard to reach, or that have a condition which no drawn input fails.

include "Decompositions/Vocabulary.td"

def EitherSign : Pat<(Add (either $x, (Neg $y))), (Sub $x, $y), [(DtypeIs<[DT_FLOAT32]> $x)]>;

def InAnyLayout : Pat<
  (TF_ReluOp (TF_MaxPoolOp $x, $ksize, $strides, $padding, $margins, $format)),
  (TF_MaxPoolOp (TF_ReluOp $x), $ksize, $strides, $padding, $margins, $format),
  [(DtypeIs<[DT_FLOAT32]> $x), (Finite<"order">)]>;

def FixedOperand : Pat<(Abs (TF_PadOp $x, $margins)), (TF_PadOp (Abs $x), $margins),
  [(IntsAre<[0, 0, 2, 1, 0, 0]> $margins), (Requires<"tfx::drr::rankOf($0) < 20", "it has too many axes"> $x)]>;
