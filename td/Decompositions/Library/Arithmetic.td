// Sums, squares and clipping.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"arithmetic">;

def NotVariants : Guard<"!isa<tf_type::VariantType>(tfx::drr::dtypeOf($0))",
                        "tf.AddV2 does not add variants">;

def AddNByPairs : Decompose<TF_AddNOp, [(Fold<Add> $inputs)], [(NotVariants $inputs)]>;

def L2LossBySum : Decompose<TF_L2LossOp,
  [(ReduceSum (Mul (Square $t_value), (Float<"0.5"> $t_value)), (AllAxes $t_value))]>;

def SquaredDifferenceReal : Decompose<TF_SquaredDifferenceOp,
  [(Square (Sub $x, $y))],
  [(DtypeIs<ComplexTypes, false> $x)]>;

def SquaredDifferenceComplex : Decompose<TF_SquaredDifferenceOp,
  [(Sub:$difference $x, $y),
   (Mul (TF_ConjOp $difference), $difference)],
  [(DtypeIs<ComplexTypes> $x)]>;

def ClipByMinAndMax : Decompose<TF_ClipByValueOp,
  [(Max (Min $t_value, $clip_value_max), $clip_value_min)]>;
