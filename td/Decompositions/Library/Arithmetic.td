// Sums, squares and clipping.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"arithmetic">;

def AddNByPairs : Decompose<TF_AddNOp, [(Fold<Add> $inputs)], [(HasPlainType $inputs)]>;

def L2LossBySum : Decompose<TF_L2LossOp,
  [(ReduceSum (Mul (Square $t_value), (Float<"0.5"> $t_value)), (AllAxes $t_value))],
  [(HasPlainType $t_value)]>;

def SquaredDifferenceReal : Decompose<TF_SquaredDifferenceOp,
  [(Square (Sub $x, $y))],
  [(DtypeIs<ComplexTypes, false> $x)]>;

def SquaredDifferenceComplex : Decompose<TF_SquaredDifferenceOp,
  [(Sub:$difference $x, $y),
   (Mul (TF_ConjOp $difference), $difference)],
  [(DtypeIs<ComplexTypes> $x)]>;

def IsOrdered : Requires<"tfx::drr::dtypeOf($0).isIntOrFloat()",
                         "tf.Minimum takes neither complex nor quantized numbers">;

def ClipByMinAndMax : Decompose<TF_ClipByValueOp,
  [(Max (Min $t_value, $clip_value_max), $clip_value_min)],
  [(IsOrdered $t_value),
   (NotNaN<"the kernel ignores a bound that is NaN"> $clip_value_min, $clip_value_max)]>;
