// Gradient descent, with momentum and with sign agreement.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

def ApplyGradientDescent : Update<TF_ResourceApplyGradientDescentOp, (AllRows),
  [(Store $var, (Sub (Read $var), (Mul $delta, $alpha)))],
  [ModerateIfComplex]>;

class Momentum<Twin twin, bit nesterov, dag step> : Update<twin.op, twin.rows,
  [(Add:$accum_t (Mul (Read $accum, twin.rows), $momentum), $grad),
   (Store $accum, twin.rows, $accum_t),
   (Store $var, twin.rows, (Sub (Read $var, twin.rows), step))],
  [(Is<nesterov> $use_nesterov), ModerateIfComplex]>;

class KerasMomentum<Twin twin, bit nesterov, dag step> : Update<twin.op, twin.rows,
  [(Sub:$accum_t (Mul (Read $accum, twin.rows), $momentum), (Mul:$descent $grad, $lr)),
   (Store $accum, twin.rows, $accum_t),
   (Store $var, twin.rows, (Add (Read $var, twin.rows), step))],
  [(Is<nesterov> $use_nesterov), ModerateIfComplex]>;

foreach sparse = [false, true] in {
  defvar classic = Twin<"Momentum", sparse>;
  def classic.name : Momentum<classic, false, (Mul $accum_t, $lr)>;
  // The order of the factors decides what underflows.
  defvar ahead = !if(sparse, (Mul (Mul $lr, $momentum), $accum_t),
                             (Mul (Mul $accum_t, $momentum), $lr));
  def classic.name # Nesterov : Momentum<classic, true, (Add (Mul $grad, $lr), ahead)>;

  defvar keras = Twin<"KerasMomentum", sparse>;
  def keras.name : KerasMomentum<keras, false, (Just $accum_t)>;
  def keras.name # Nesterov : KerasMomentum<keras, true, (Sub (Mul $accum_t, $momentum), $descent)>;
}

// `scale` is a function of $agreement: 1 where the gradient and its average have the same sign.
class SignDescent<Op op, dag scale> : Update<op, (AllRows),
  [(Add:$m_t (Mul (Read $m), $beta), (Mul $grad, (Sub (Scalar<1> $grad), $beta))),
   (Mul:$agreement (Sign $grad), (Sign $m_t)),
   (Store $m, $m_t),
   (Store $var, (Sub (Read $var), (Mul (Mul $lr, scale), $grad)))]>;

def ApplyAddSign : SignDescent<TF_ResourceApplyAddSignOp,
                               (Add $alpha, (Mul $sign_decay, $agreement))>;
def ApplyPowerSign : SignDescent<TF_ResourceApplyPowerSignOp,
                                 (Exp (Mul (Mul $logbase, $sign_decay), $agreement))>;
