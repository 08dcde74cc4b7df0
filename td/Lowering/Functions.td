// Elementwise functions of floats.

include "Lowering/Vocabulary.td"

def : BuiltIn;

foreach name = ["Ceil", "Cos", "Exp", "Floor", "Log", "Rsqrt", "Sin", "Sqrt", "Tanh"] in
  def Lower # name : Lower<!cast<Op>("TF_" # name # "Op"), [(Step<"math." # !tolower(name)> (Wide $x))]>;

def LowerErf : Lower<TF_ErfOp, [(Step<"math.erf"> (Wide $x))],
  [(Moderate<2, "the kernel overflows to NaN", [DT_FLOAT64]> $x)]>;

// MLIR's own lowering of math.expm1 and math.log1p loses what these ops are for.
def LowerExpm1 : Lower<TF_Expm1Op,
  [(Times (Step<"math.tanh"> (Times (Wide $x), (Num<"0.5">))), (Plus (Step<"math.exp"> (Wide $x)), One))]>;
def LowerLog1p : Lower<TF_Log1pOp,
  [(Plus:$sum (Wide $x), One),
   (Choose (Either (Eq $sum, One), (Eq $sum, (Num<"inf">))), $x,
           (Times (Step<"math.log"> $sum), (Quotient $x, (Minus $sum, One))))]>;

def LowerIsNan : Lower<TF_IsNanOp, [(Ne $x, $x)]>;
def LowerIsInf : Lower<TF_IsInfOp, [(Eq (Step<"math.absf"> $x), (Num<"inf">))]>;
def LowerIsFinite : Lower<TF_IsFiniteOp, [(Lt (Step<"math.absf"> $x), (Num<"inf">))]>;

// IREE has no math.erfc, and 1 - erf(x) loses the tail. For z >= 0 and t = 1 / (1 + z / 2), this
// Chebyshev fit of log(erfc(z) / t) + z * z is within 1.2e-7.
defvar Fit = !foldl((Num<"0.17087277">),
    ["-0.82215223", "1.48851587", "-1.13520398", "0.27886807", "-0.18628806", "0.09678418",
     "0.37409196", "1.00002368", "-1.26551223"],
    sum, term, (Plus (Times sum, $t), (Num<term>)));
def LowerErfcByFit : Lower<TF_ErfcOp,
  [(Step<"math.absf">:$z (Wide $x)),
   (Quotient:$t One, (Plus One, (Times $z, (Num<"0.5">)))),
   (Times:$tail $t, (Step<"math.exp"> (Minus Fit, (Times $z, $z)))),
   (Choose (Lt $x, Zero), (Minus (Num<"2">), $tail), $tail)],
  [(DtypeIs<[DT_FLOAT64], false> $x)]>;

// Laplace's continued fraction, which has converged from 2 on.
defvar Fraction = !foldl((Just $x), !range(60, 0, -1), rest, n,
    (Plus $x, (Quotient (Num<!cast<string>(!mul(n, 5)) # "e-1">), rest)));
def LowerErfcByFraction : Lower<TF_ErfcOp,
  [(Choose (Lt $x, (Num<"2">)), (Minus One, (Step<"math.erf"> $x)),
           (Quotient (Step<"math.exp"> (Times (Times $x, $x), (Num<"-1">))),
                     (Times Fraction, (Num<"1.7724538509055160">))))],
  [(DtypeIs<[DT_FLOAT64]> $x), (Tolerance<256, "1 - erf(x) cancels just below 2">)]>;
