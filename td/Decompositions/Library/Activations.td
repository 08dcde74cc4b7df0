// Activation functions.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"activations">;

// Exp is given no positive value, so it cannot overflow.
def SoftplusByLog1p : Decompose<TF_SoftplusOp,
  [(Add (Max $features, (Scalar<0> $features)), (Log1p (Exp (Neg (Abs $features)))))],
  [(HasPlainType $features)]>;

defvar IsNegative = (Less $features, (Scalar<0> $features));
defvar ExpMinusOne = (Sub (Exp $features), (Scalar<1> $features));

class Piecewise<Op op, dag choice>
    : Decompose<op, [choice], [(HasPlainType $features)] # Selectable<"features">.conditions>;

def EluBySelect : Piecewise<TF_EluOp, (Select IsNegative, ExpMinusOne, $features)>;

def SeluBySelect : Piecewise<TF_SeluOp,
  (Select IsNegative, (Mul (Float<"1.7580993408473768"> $features), ExpMinusOne),
                      (Mul (Float<"1.0507009873554805"> $features), $features))>;

// Max(features, alpha * features) would be wrong for an alpha above 1.
def LeakyReluBySelect : Piecewise<TF_LeakyReluOp,
  (Select (Greater $features, (Scalar<0> $features)),
          $features, (Mul $features, (Constant $alpha, $features)))>;

def Relu6ByClamping : Decompose<TF_Relu6Op,
  [(Min (Max $features, (Scalar<0> $features)), (Scalar<6> $features))]>;
