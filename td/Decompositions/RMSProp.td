// Optimizers that divide by a moving root mean square.

include "Decompositions/Vocabulary.td"

// `variance` follows the update of $ms_t and the further steps of `centering`.
class RMSProp<Twin twin, list<dag> centering, dag variance> : Update<twin.op, twin.rows,
  [(Sub:$rate (Scalar<1> $grad), $rho),
   (Add:$ms_t (Mul (Read $ms, twin.rows), $rho), (Mul (Square $grad), $rate)),
   (Store $ms, twin.rows, $ms_t)] # centering #
  [(Add:$mom_t (Mul (Read $mom, twin.rows), $momentum),
               (Div (Mul $grad, $lr), (Sqrt (Add variance, $epsilon)))),
   (Store $mom, twin.rows, $mom_t),
   (Store $var, twin.rows, (Sub (Read $var, twin.rows), $mom_t))]>;

class Adadelta<Twin twin> : Update<twin.op, twin.rows,
  [(Sub:$rate (Scalar<1> $grad), $rho),
   (Add:$accum_t (Mul (Read $accum, twin.rows), $rho), (Mul (Square $grad), $rate)),
   (Mul:$update (Mul (Sqrt (Add (Read:$updates $accum_update, twin.rows), $epsilon)),
                     (Rsqrt (Add $accum_t, $epsilon))), $grad),
   (Store $accum, twin.rows, $accum_t),
   (Store $var, twin.rows, (Sub (Read $var, twin.rows), (Mul $update, $lr))),
   (Store $accum_update, twin.rows, (Add (Mul $updates, $rho), (Mul (Square $update), $rate)))]>;

foreach sparse = [false, true] in {
  defvar plain = Twin<"RMSProp", sparse>;
  def plain.name : RMSProp<plain, [], (Just $ms_t)>;

  defvar centered = Twin<"CenteredRMSProp", sparse>;
  def centered.name : RMSProp<centered,
    [(Add:$mg_t (Mul (Read $mg, centered.rows), $rho), (Mul $grad, $rate)),
     (Store $mg, centered.rows, $mg_t)],
    (Sub $ms_t, (Square $mg_t))>;

  defvar adadelta = Twin<"Adadelta", sparse>;
  def adadelta.name : Adadelta<adadelta>;
}
