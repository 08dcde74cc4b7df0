// Plausible patterns, each wrong for one kind of input.

include "Decompositions/Vocabulary.td"

def IgnoresFormat : Decompose<TF_BiasAddOp, [(Add $value, $bias)]>;

def AlphaUpToOne : Decompose<TF_LeakyReluOp,
  [(Max $features, (Mul $features, (Constant $alpha, $features)))]>;

def CancelsNearZero : Decompose<TF_Expm1Op, [(Sub (Exp $x), (Scalar<1> $x))]>;

def OverflowsWhenLarge : Decompose<TF_SoftmaxOp,
  [(Div (Exp:$powers $logits), (ReduceSum<KeepDims> $powers, (LastAxis)))]>;

def MissesTies : Decompose<TF_GreaterEqualOp, [(Greater $x, $y)]>;

def MissesNaN : Decompose<TF_LessEqualOp, [(LogicalNot (Greater $x, $y))]>;

def MissesInfinity : Decompose<TF_ZerosLikeOp, [(Sub $x, $x)], [(DtypeIs<FloatTypes> $x)]>;

def WrapsAround : Decompose<TF_LessOp, [(Greater (Sub $y, $x), (Scalar<0> $x))],
  [(DtypeIs<[DT_INT32]> $x)]>;

def MissesSign : Decompose<TF_FloorDivOp, [(Div $x, $y)], [(DtypeIs<[DT_INT32]> $x)]>;

def OnlyMatrices : Decompose<TF_LogSoftmaxOp,
  [(Sub:$shifted $logits, (ReduceMax<KeepDims> $logits, (Index<1>))),
   (Sub $shifted, (Log (ReduceSum<KeepDims> (Exp $shifted), (Index<1>))))]>;

def MissesBroadcast : Decompose<TF_SquaredDifferenceOp,
  [(Square (Sub $x, (BroadcastTo $y, (ShapeOf $x))))], [(DtypeIs<FloatTypes> $x)]>;

def MissesEmpty : Decompose<TF_L2LossOp,
  [(Mul (ReduceMean (Square $t_value), (AllAxes $t_value)),
        (Mul (CastLike (SizeOf $t_value), $t_value), (Float<"0.5"> $t_value)))],
  [(Within<"-4", "4", "only the shape is to be wrong"> $t_value)]>;

def ComesSecond : Decompose<TF_AssignAddVariableOp,
  [(Store $resource, (Add $value, (Read $resource)))]>;
