// Optimizers that divide by the root of all squared gradients so far, and the proximal step.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

class SumSquares<dag rows> {
  list<dag> steps = [(Add:$accum_t (Read $accum, rows), (Square $grad)),
                     (Store $accum, rows, $accum_t)];
}

class Adagrad<Twin twin, bit update, dag step, list<dag> limits = []> : Update<twin.op, twin.rows,
  !if(update, SumSquares<twin.rows>.steps, [(Read:$accum_t $accum, twin.rows)]) #
  [(Store $var, twin.rows, (Sub (Read $var, twin.rows), step))],
  [(Is<update> $update_slots), ModerateIfComplex] # limits>;

// Moves `x` towards zero by `rate` * l1. The kernels take a negative l1 as none.
class Shrink<dag x, dag rate> {
  dag value = (Mul (Sign x), (Max (Sub (Abs x), (Mul rate, (Max $l1, (Scalar<0>:$zero $l1)))),
                                  $zero));
}

defvar L1IsNumber = (NotNaN<"the kernel takes NaN as no l1"> $l1);

class Proximal<Twin twin, list<dag> before, dag rate, dag gradient, list<dag> limits = []>
    : Update<twin.op, twin.rows,
  before #
  [(Sub:$moved (Read $var, twin.rows), (Mul gradient, rate)),
   (Store $var, twin.rows, (Div Shrink<(Just $moved), rate>.value,
                                (Add (Scalar<1> $l2), (Mul $l2, rate))))],
  [L1IsNumber] # limits>;

// `var` is computed from the sums $sum and $squares after $steps steps.
class DualAveraging<Twin twin, list<dag> before, dag var, list<dag> conditions = []>
    : Update<twin.op, twin.rows,
  [(Add:$sum (Read $gradient_accumulator, twin.rows), $grad),
   (Add:$squares (Read $gradient_squared_accumulator, twin.rows), (Square $grad)),
   (CastLike:$steps $global_step, $grad),
   (Store $gradient_accumulator, twin.rows, $sum),
   (Store $gradient_squared_accumulator, twin.rows, $squares)] # before #
  [(Store $var, twin.rows, (Neg var))],
  conditions # [L1IsNumber]>;

foreach sparse = [false, true] in {
  foreach update = [true, false] in {
    defvar suffix = !if(update, "", "FixedSlots");
    defvar v1 = Twin<"Adagrad", sparse>;
    def v1.name # !cast<string>(suffix)
        : Adagrad<v1, update, (Mul (Mul $grad, $lr), (Rsqrt $accum_t)), RoughRsqrt<v1>.limits>;
    defvar v2 = Twin<"AdagradV2", sparse>;
    def v2.name # !cast<string>(suffix)
        : Adagrad<v2, update, (Div (Mul $grad, $lr), (Add (Sqrt $accum_t), $epsilon))>;
  }

  defvar descent = Twin<"ProximalGradientDescent", sparse>;
  def descent.name : Proximal<descent, [], (Just $alpha), !if(sparse, (Just $grad), (Just $delta))>;

  defvar adagrad = Twin<"ProximalAdagrad", sparse>;
  def adagrad.name : Proximal<adagrad,
    SumSquares<adagrad.rows>.steps # [(Mul:$rate $lr, (Rsqrt $accum_t))],
    (Just $rate), (Just $grad), RoughRsqrt<adagrad>.limits>;
}

defvar DualAverage = (Div (Mul $lr, Shrink<(Just $sum), (Just $steps)>.value),
                          (Add (Mul $l2, (Mul $steps, $lr)), (Sqrt $squares)));

def ApplyAdagradDA : DualAveraging<Twin<"AdagradDA", false>, [], DualAverage>;

// For rows of several elements the sparse kernel divides by the step count first, which gives
// other values when that count is not positive.
def SparseApplyAdagradDA : DualAveraging<Twin<"AdagradDA", true>,
  [(Mul:$shrunk (Sign $sum), (Max (Sub (Div (Abs $sum), $steps), $l1), (Scalar<0>:$none $l1))),
   (Div:$by_steps (Select (Greater $l1, $none), $shrunk, (Div $sum, $steps)),
                  (Add $l2, (Div (Sqrt $squares), (Mul $steps, $lr))))],
  (Select (Greater (SizeOf $grad), (SizeOf $indices)), $by_steps, DualAverage),
  [(Moderate<4, "for rows of one element the kernel overflows at other values">)] #
  Selectable<"grad">.conditions>;
