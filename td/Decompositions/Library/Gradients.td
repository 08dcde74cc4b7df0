// The gradients of activation functions and of other elementwise ops.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"gradients">;

class OfActivation<Op op, dag gradient> : Decompose<op, [gradient],
  [(HasPlainType $gradients)] # Selectable<"gradients">.conditions>;

defvar IsPositive = (Greater $features, (Scalar<0> $features));

def ReluGradByMask : OfActivation<TF_ReluGradOp, (Mul $gradients, (CastLike IsPositive, $gradients))>;
def Relu6GradByMask : OfActivation<TF_Relu6GradOp,
  (Mul $gradients, (CastLike (LogicalAnd IsPositive, (Less $features, (Scalar<6> $features))), $gradients))>;
def LeakyReluGradBySelect : OfActivation<TF_LeakyReluGradOp,
  (Select IsPositive, $gradients, (Mul $gradients, (Constant $alpha, $gradients)))>;
def SoftplusGradByExp : OfActivation<TF_SoftplusGradOp,
  (Div $gradients, (Add (Exp (Neg $features)), (Scalar<1> $features)))>;

class OfExponential<Op op, string offset, dag linear> : OfActivation<op,
  (Select (Less $outputs, (Scalar<0> $outputs)),
          (Mul $gradients, (Add $outputs, (Float<offset> $outputs))), linear)>;
def EluGradBySelect : OfExponential<TF_EluGradOp, "1", (Just $gradients)>;
def SeluGradBySelect : OfExponential<TF_SeluGradOp, "1.7580993408473768",
  (Mul $gradients, (Float<"1.0507009873554805"> $gradients))>;

class FromResult<Op op, dag gradient> : Decompose<op, [gradient],
  [(HasPlainType $y), (IsReal $y)] #
  Selectable<"y">.conditions # [(Moderate<4, "the order of the products depends on the vector width">)]>;
class UnlessZero<Op op, dag gradient>
    : FromResult<op, (Select (Equal $dy, (Scalar<0> $dy)), (Scalar<0> $dy), gradient)>;

def SigmoidGradByMul : FromResult<TF_SigmoidGradOp, (Mul $dy, (Mul $y, (Sub (Scalar<1> $y), $y)))>;
def TanhGradByMul : FromResult<TF_TanhGradOp, (Mul $dy, (Sub (Scalar<1> $y), (Mul $y, $y)))>;
def SqrtGradByDiv : UnlessZero<TF_SqrtGradOp, (Div (Mul (Float<"0.5"> $dy), $dy), $y)>;
def RsqrtGradByMul : UnlessZero<TF_RsqrtGradOp, (Mul (Mul (Float<"-0.5"> $dy), (Mul $dy, $y)), (Mul $y, $y))>;
