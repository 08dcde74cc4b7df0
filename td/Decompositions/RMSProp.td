// Optimizers that divide by a moving root mean square.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

// Moves the average `old` towards `new`. The dense and the sparse kernels do that in different ways,
// which agree except in rounding and at infinity.
class Average<bit sparse, dag old, dag new> {
  dag value = !if(sparse, (Add (Mul old, $rho), (Mul new, $rate)),
                          (Add old, (Mul (Sub new, old), $rate)));
}

// `variance` includes epsilon, and follows the update of $ms_t and the steps of `centering`.
class RMSProp<Twin twin, list<dag> centering, dag variance> : Update<twin.op, twin.rows,
  [(Sub:$rate (Scalar<1> $grad), $rho),
   (Read:$ms_0 $ms, twin.rows),
   (Just:$ms_t Average<twin.isSparse, (Just $ms_0), (Square $grad)>.value),
   (Store $ms, twin.rows, $ms_t)] # centering #
  [(Add:$mom_t (Mul (Read $mom, twin.rows), $momentum),
               !if(twin.isSparse, (Mul (Mul (Rsqrt variance), $lr), $grad),
                                  (Div (Mul $grad, $lr), (Sqrt variance)))),
   (Store $mom, twin.rows, $mom_t),
   (Store $var, twin.rows, (Sub (Read $var, twin.rows), $mom_t))],
  [ModerateIfComplex] # RoughRsqrt<twin>.limits>;

class Adadelta<Twin twin> : Update<twin.op, twin.rows,
  [(Sub:$rate (Scalar<1> $grad), $rho),
   (Add:$accum_t (Mul (Read $accum, twin.rows), $rho), (Mul (Square $grad), $rate)),
   (Mul:$update (Mul (Sqrt (Add (Read:$updates $accum_update, twin.rows), $epsilon)),
                     (Rsqrt (Add $accum_t, $epsilon))), $grad),
   (Store $accum, twin.rows, $accum_t),
   (Store $var, twin.rows, (Sub (Read $var, twin.rows), (Mul $update, $lr))),
   (Store $accum_update, twin.rows, (Add (Mul $updates, $rho), (Mul (Square $update), $rate)))],
  [ModerateIfComplex] # RoughRsqrt<twin>.limits>;

foreach sparse = [false, true] in {
  defvar plain = Twin<"RMSProp", sparse>;
  def plain.name : RMSProp<plain, [], (Add $ms_t, $epsilon)>;

  defvar centered = Twin<"CenteredRMSProp", sparse>;
  def centered.name : RMSProp<centered,
    [(Read:$mg_0 $mg, centered.rows),
     (Just:$mg_t Average<sparse, (Just $mg_0), (Just $grad)>.value),
     (Store $mg, centered.rows, $mg_t)],
    !if(sparse, (Sub (Add $ms_t, $epsilon), (Square $mg_t)),
                (Add (Sub $ms_t, (Square $mg_t)), $epsilon))>;

  defvar adadelta = Twin<"Adadelta", sparse>;
  def adadelta.name : Adadelta<adadelta>;
}
