// Arithmetic.

#ifndef TFX_DIALECT_TF_TFMATHOPS_TD
#define TFX_DIALECT_TF_TFMATHOPS_TD

include "Dialect/TF/Signatures.td"

// Elementwise

def TF_AbsOp : AbsSignature<"The magnitude of each element", [TF_Broadcasts, TF_Folds<"abs">]>;
def TF_AddOp : AddSignature<
    "x + y; the older form of AddV2, which also joins strings", [TF_Broadcasts, TF_Folds<"add">]>;
def TF_AddNOp : AddNSignature<"The sum of tensors of one shape", [TF_Shapes<"sum">]>;
def TF_AddV2Op : AddV2Signature<"x + y", [TF_Broadcasts, TF_Folds<"add">]>;
def TF_BitwiseAndOp : BitwiseAndSignature<"x & y", [TF_Broadcasts]>;
def TF_BitwiseOrOp : BitwiseOrSignature<"x | y", [TF_Broadcasts]>;
def TF_BitwiseXorOp : BitwiseXorSignature<"x ^ y", [TF_Broadcasts]>;
def TF_CeilOp : CeilSignature<"Rounds each element up", [TF_Broadcasts, TF_Folds<"ceil">]>;
def TF_ClipByValueOp : ClipByValueSignature<"Limits each element to a range", [TF_SameAs<0>]>;
def TF_ConjOp : ConjSignature<"The complex conjugate of each element", [TF_Broadcasts]>;
def TF_CosOp : CosSignature<"The cosine of each element", [TF_Broadcasts]>;
def TF_DivOp : DivSignature<"x / y; integers round towards zero", [TF_Broadcasts, TF_Folds<"div">]>;
def TF_DivNoNanOp : DivNoNanSignature<"x / y, or 0 where y is 0", [TF_Broadcasts]>;
def TF_EqualOp : EqualSignature<"x == y", [TF_Broadcasts, TF_Folds<"equal">]>;
def TF_ErfOp : ErfSignature<"The error function of each element", [TF_Broadcasts]>;
def TF_ErfcOp : ErfcSignature<
    "1 less the error function, exact also where that is near 1", [TF_Broadcasts]>;
def TF_ExpOp : ExpSignature<"e to the power of each element", [TF_Broadcasts]>;
def TF_Expm1Op : Expm1Signature<
    "The exponential of each element less 1, exact also near 0", [TF_Broadcasts]>;
def TF_FloorOp : FloorSignature<"Rounds each element down", [TF_Broadcasts, TF_Folds<"floor">]>;
def TF_FloorDivOp : FloorDivSignature<"x / y, rounded down", [TF_Broadcasts, TF_Folds<"floorDiv">]>;
def TF_FloorModOp : FloorModSignature<
    "The remainder of FloorDiv, which has the sign of y", [TF_Broadcasts, TF_Folds<"floorMod">]>;
def TF_GreaterOp : GreaterSignature<"x > y", [TF_Broadcasts, TF_Folds<"greater">]>;
def TF_GreaterEqualOp : GreaterEqualSignature<"x >= y", [TF_Broadcasts, TF_Folds<"greaterEqual">]>;
def TF_IsFiniteOp : IsFiniteSignature<
    "Whether each element is neither infinite nor NaN", [TF_Broadcasts]>;
def TF_IsInfOp : IsInfSignature<"Whether each element is infinite", [TF_Broadcasts]>;
def TF_IsNanOp : IsNanSignature<"Whether each element is NaN", [TF_Broadcasts]>;
def TF_LeftShiftOp : LeftShiftSignature<"x << y", [TF_Broadcasts]>;
def TF_LessOp : LessSignature<"x < y", [TF_Broadcasts, TF_Folds<"less">]>;
def TF_LessEqualOp : LessEqualSignature<"x <= y", [TF_Broadcasts, TF_Folds<"lessEqual">]>;
def TF_LogOp : LogSignature<"The natural logarithm of each element", [TF_Broadcasts]>;
def TF_Log1pOp : Log1pSignature<
    "The logarithm of 1 plus each element, exact also near 0", [TF_Broadcasts]>;
def TF_LogicalAndOp : LogicalAndSignature<
    "Whether both hold", [TF_Broadcasts, TF_Folds<"logicalAnd">]>;
def TF_LogicalNotOp : LogicalNotSignature<
    "The opposite of each boolean", [TF_Broadcasts, TF_Folds<"logicalNot">]>;
def TF_LogicalOrOp : LogicalOrSignature<"x or y", [TF_Broadcasts, TF_Folds<"logicalOr">]>;
def TF_MaximumOp : MaximumSignature<"The larger of x and y", [TF_Broadcasts, TF_Folds<"maximum">]>;
def TF_MinimumOp : MinimumSignature<"The smaller of x and y", [TF_Broadcasts, TF_Folds<"minimum">]>;
def TF_MulOp : MulSignature<"x * y", [TF_Broadcasts, TF_Folds<"mul">]>;
def TF_MulNoNanOp : MulNoNanSignature<"x * y, or 0 where y is 0", [TF_Broadcasts]>;
def TF_NegOp : NegSignature<"-x", [TF_Broadcasts, TF_Folds<"neg">]>;
def TF_NotEqualOp : NotEqualSignature<"x != y", [TF_Broadcasts, TF_Folds<"notEqual">]>;
def TF_PowOp : PowSignature<"x to the power of y", [TF_Broadcasts]>;
def TF_RealDivOp : RealDivSignature<
    "x / y, for floating-point and complex numbers", [TF_Broadcasts, TF_Folds<"div">]>;
def TF_ReciprocalOp : ReciprocalSignature<"1 / x", [TF_Broadcasts]>;
def TF_RightShiftOp : RightShiftSignature<"x >> y", [TF_Broadcasts]>;
def TF_RoundOp : RoundSignature<
    "Rounds each element to the nearest integer, and halves to the even one", [TF_Broadcasts]>;
def TF_RsqrtOp : RsqrtSignature<
    "1 over the square root of each element", [TF_Broadcasts, TF_Folds<"rsqrt">]>;
def TF_SelectOp : SelectSignature<
    "SelectV2 without broadcasting; a vector of conditions picks rows",
    [TF_Shapes<"select">, TF_Folds<"select">]>;
def TF_SelectV2Op : SelectV2Signature<
    "`t` where `condition` holds and `e` elsewhere, with broadcasting",
    [TF_Broadcasts, TF_Folds<"select">]>;
def TF_SigmoidOp : SigmoidSignature<"1 / (1 + exp(-x))", [TF_Broadcasts]>;
def TF_SignOp : SignSignature<"-1, 0 or 1, by the sign of each element", [TF_Broadcasts]>;
def TF_SinOp : SinSignature<"The sine of each element", [TF_Broadcasts]>;
def TF_SqrtOp : SqrtSignature<"The square root of each element", [TF_Broadcasts, TF_Folds<"sqrt">]>;
def TF_SquareOp : SquareSignature<"x * x", [TF_Broadcasts, TF_Folds<"mul">]>;
def TF_SquaredDifferenceOp : SquaredDifferenceSignature<
    "The squared magnitude of x - y", [TF_Broadcasts]>;
def TF_SubOp : SubSignature<"x - y", [TF_Broadcasts, TF_Folds<"sub">]>;
def TF_TanhOp : TanhSignature<"The hyperbolic tangent of each element", [TF_Broadcasts]>;

// Reductions and contractions

def TF_AllOp : AllSignature<
    "Whether every element holds along some axes", [TF_Reduces, TF_Folds<"least">]>;
def TF_AnyOp : AnySignature<
    "Whether some element holds along some axes", [TF_Reduces, TF_Folds<"greatest">]>;
def TF_ArgMaxOp : ArgMaxSignature<
    "The index of the first largest element along an axis", [TF_Reduces]>;
def TF_ArgMinOp : ArgMinSignature<
    "The index of the first smallest element along an axis", [TF_Reduces]>;
def TF_BatchMatMulOp : BatchMatMulSignature<
    "BatchMatMulV2, for batches of one shape", [TF_Contracts<"Batches">]>;
def TF_BatchMatMulV2Op : BatchMatMulV2Signature<
    "The products of two batches of matrices, which broadcast", [TF_Contracts<"Batches">]>;
def TF_BatchMatMulV3Op : BatchMatMulV3Signature<
    "BatchMatMulV2, whose operands and result may differ in element type",
    [TF_Contracts<"Batches">]>;
def TF_CollectiveReduceV2Op : CollectiveReduceV2Signature<
    "Combines a tensor from each member of a group of devices", [TF_SameAs<0>]>;
def TF_CumsumOp : CumsumSignature<"The running sums along an axis", [TF_SameAs<0>]>;
def TF_EinsumOp : EinsumSignature<
    "Sums products along the axes that `equation` leaves out", [TF_Contracts<"Equation">]>;
def TF_MatMulOp : MatMulSignature<"The product of two matrices", [TF_Contracts<"Matrices">]>;
def TF_MaxOp : MaxSignature<
    "The largest elements along some axes", [TF_Reduces, TF_Folds<"greatest">]>;
def TF_MeanOp : MeanSignature<"The averages along some axes", [TF_Reduces, TF_Folds<"mean">]>;
def TF_MinOp : MinSignature<
    "The smallest elements along some axes", [TF_Reduces, TF_Folds<"least">]>;
def TF_ProdOp : ProdSignature<"The product along some axes", [TF_Reduces, TF_Folds<"product">]>;
def TF_SumOp : SumSignature<"The sums along some axes", [TF_Reduces, TF_Folds<"sum">]>;
def TF_UnsortedSegmentProdOp : UnsortedSegmentProdSignature<
    "The product of the rows of each segment", [TF_Shapes<"segments">]>;
def TF_UnsortedSegmentSumOp : UnsortedSegmentSumSignature<
    "The sum of the rows of each segment", [TF_Shapes<"segments">]>;

#endif // TFX_DIALECT_TF_TFMATHOPS_TD
