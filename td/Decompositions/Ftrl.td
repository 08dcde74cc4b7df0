// Follow the regularized leader.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

defvar SumsInOrder = (Moderate<1,
    "for rows of one element the kernel adds these two first, which can overflow"> $linear, $grad);

// With multiply_linear_by_lr, `linear` and the terms that meet it are lr times as large.
class Ftrl<Twin twin, bit timesLr, dag gradient, dag solve> : Update<twin.op, twin.rows,
  [(Read:$var_0 $var, twin.rows),
   (Add:$accum_t (Read:$accum_0 $accum, twin.rows), (Square $grad)),
   (Sub:$growth (Pow:$power $accum_t, (Neg:$exponent $lr_power)), (Pow $accum_0, $exponent)),
   (Mul:$ridge (Scalar<2>:$two $l2), $l2)] #
  !if(timesLr,
      [(Sub:$change (Mul gradient, $lr), (Mul $growth, $var_0)),
       (Add:$quadratic $power, (Mul $ridge, $lr)),
       (Mul:$bound $l1, $lr)],
      [(Sub:$change gradient, (Mul (Div $growth, $lr), $var_0)),
       (Add:$quadratic (Div $power, $lr), $ridge),
       (Just:$bound $l1)]) #
  [(Store $linear, twin.rows, (Add:$linear_t (Read $linear, twin.rows), $change)),
   (Store $var, twin.rows, solve),
   (Store $accum, twin.rows, $accum_t)],
  [(Is<timesLr> $multiply_linear_by_lr),
   (Inexact<Pow, 4, "the kernel rounds its powers in another way, and subtracts one from the other">)] #
  !if(twin.isSparse, [(Finite<"the kernel ignores a bound that is NaN"> $l1, $lr), SumsInOrder],
      Selectable<"grad">.conditions)>;

// Within the bound the dense kernel stores 0, and the sparse one 0 / quadratic, which may be NaN.
defvar DenseSolution = (Select (Greater (Abs $linear_t), $bound),
                               (Div (Sub (Mul $bound, (Sign $linear_t)), $linear_t), $quadratic),
                               (ZerosLike $linear_t));
defvar SparseSolution = (Div (Sub (Max (Min $linear_t, $bound), (Neg $bound)), $linear_t),
                             $quadratic);

foreach sparse = [false, true] in
  foreach timesLr = [false, true] in {
    defvar solve = !if(sparse, SparseSolution, DenseSolution);
    defvar suffix = !if(timesLr, "TimesLr", "");
    defvar v1 = Twin<"Ftrl", sparse>;
    def v1.name # !cast<string>(suffix) : Ftrl<v1, timesLr, (Just $grad), solve>;
    defvar v2 = Twin<"FtrlV2", sparse>;
    def v2.name # !cast<string>(suffix)
        : Ftrl<v2, timesLr, (Add $grad, (Mul (Mul $two, $l2_shrinkage), $var_0)), solve>;
  }
