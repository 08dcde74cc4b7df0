include "Lowering/Vocabulary.td"

// Both are right in mlir-runner.
def PlainSine : Lower<TF_SinOp, [(Step<"math.sin"> $x)], [(DtypeIs<[DT_FLOAT32]> $x)]>;
def PlainTanh : Lower<TF_TanhOp, [(Step<"math.tanh"> $x)], [(DtypeIs<[DT_FLOAT64]> $x)]>;

def NeverRaises : Lower<TF_GatherOp, [(Part $params, (Index<0>), $indices)], [(RankIs<0> $indices)]>;
