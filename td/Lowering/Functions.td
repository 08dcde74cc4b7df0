// Elementwise functions of floats.

include "Lowering/Vocabulary.td"

def : BuiltIn;

foreach name = ["Ceil", "Exp", "Floor", "Log", "Rsqrt", "Sqrt"] in
  def Lower # name : Lower<!cast<Op>("TF_" # name # "Op"), [(Step<"math." # !tolower(name)> (Wide $x))]>;

// IREE cannot link math.tanh and math.erf of f64, so that type has formulas of its own.
defvar Doubles = (DtypeIs<[DT_FLOAT64]> $x);
defvar Narrower = (DtypeIs<[DT_FLOAT64], false> $x);

def LowerTanh : Lower<TF_TanhOp, [(Step<"math.tanh"> (Wide $x))], [Narrower]>;
def LowerTanhOfDoubles : Lower<TF_TanhOp,
  [(TF_Expm1Op:$less (Mul (Abs $x), (Scalar<-2> $x))),
   (Step<"math.copysign"> (Quotient $less, (Plus $less, (Num<"2">))), $x)],
  [Doubles]>;

// MLIR's own lowering of math.expm1 and math.log1p loses what these ops are for.
def LowerExpm1 : Lower<TF_Expm1Op,
  [(Times (Step<"math.tanh"> (Times (Wide $x), (Num<"0.5">))), (Plus (Step<"math.exp"> (Wide $x)), One))],
  [Narrower]>;
// The logarithm takes back what rounding did to the power.
def LowerExpm1OfDoubles : Lower<TF_Expm1Op,
  [(Step<"math.exp">:$power $x), (Minus:$less $power, One),
   (Choose (Gt (Step<"math.absf"> $x), One), $less,
           (Choose (Eq $power, One), $x, (Times $less, (Quotient $x, (Step<"math.log"> $power)))))],
  [Doubles]>;
def LowerLog1p : Lower<TF_Log1pOp,
  [(Plus:$sum (Wide $x), One),
   (Choose (Either (Eq $sum, One), (Eq $sum, (Num<"inf">))), $x,
           (Times (Step<"math.log"> $sum), (Quotient $x, (Minus $sum, One))))]>;

def LowerIsNan : Lower<TF_IsNanOp, [(Ne $x, $x)]>;
def LowerIsInf : Lower<TF_IsInfOp, [(Eq (Step<"math.absf"> $x), (Num<"inf">))]>;
def LowerIsFinite : Lower<TF_IsFiniteOp, [(Lt (Step<"math.absf"> $x), (Num<"inf">))]>;

defvar IsFinite = (RaiseUnless<"a value is NaN or infinite"> (Lt (Step<"math.absf"> $tensor), (Num<"inf">)));
def LowerCheckNumerics : Lower<TF_CheckNumericsOp, [IsFinite, (Just $tensor)]>;
def LowerCheckNumericsV2 : Lower<TF_CheckNumericsV2Op, [IsFinite, (Just $tensor)]>;

def LowerErf : Lower<TF_ErfOp, [(Step<"math.erf"> (Wide $x))], [Narrower]>;

// IREE has no math.erfc, and 1 - erf(x) loses the tail. For z >= 0 and t = 1 / (1 + z / 2), this
// Chebyshev fit of log(erfc(z) / t) + z * z is within 1.2e-7.
class Fit<dag t> {
  dag value = !foldl((Num<"0.17087277">),
      ["-0.82215223", "1.48851587", "-1.13520398", "0.27886807", "-0.18628806", "0.09678418",
       "0.37409196", "1.00002368", "-1.26551223"],
      sum, term, (Plus (Times sum, t), (Num<term>)));
}
def LowerErfcByFit : Lower<TF_ErfcOp,
  [(Step<"math.absf">:$z (Wide $x)),
   (Quotient:$t One, (Plus One, (Times $z, (Num<"0.5">)))),
   (Times:$tail $t, (Step<"math.exp"> (Minus Fit<(Just $t)>.value, (Times $z, $z)))),
   (Choose (Lt $x, Zero), (Minus (Num<"2">), $tail), $tail)],
  [Narrower]>;

// Up to 2, erf(x) = 2 x exp(-x * x) / sqrt(pi) * (1 + 2 x * x / 3 * (1 + 2 x * x / 5 * ...)), whose terms
// do not cancel. From there on, Laplace's continued fraction for erfc has converged.
class Series<dag square> {
  dag sum = !foldl(One, !range(65, 1, -2), rest, n,
      (Plus One, (Times rest, (Times square, (Quotient (As (Num<"2">), square), (Num<!cast<string>(n)>))))));
}
class Fraction<dag size> {
  dag value = !foldl(size, !range(60, 0, -1), rest, n,
      (Plus size, (Quotient (Num<!cast<string>(!mul(n, 5)) # "e-1">), rest)));
}
// Gives $near, which is erf(x) if $isNear, and $tail, which is otherwise erfc(|x|).
defvar NearAndFar =
  [(Step<"math.absf">:$size $x), (Times:$square $x, $x), (Lt:$isNear $size, (Num<"2">)),
   (Quotient:$bell (Step<"math.exp"> (Times $square, (Num<"-1">))), (Num<"1.7724538509055160">)),
   (Times:$near (Times (Times $x, (Num<"2">)), $bell), Series<(Just $square)>.sum),
   (Quotient:$tail $bell, Fraction<(Just $size)>.value)];

def LowerErfOfDoubles : Lower<TF_ErfOp,
  NearAndFar # [(Choose $isNear, $near, (Step<"math.copysign"> (Minus One, $tail), $x))],
  [Doubles, (Moderate<2, "the kernel overflows to NaN"> $x)]>;
def LowerErfcByFraction : Lower<TF_ErfcOp,
  NearAndFar # [(Choose $isNear, (Minus One, $near), (Choose (Lt $x, Zero), (Minus (Num<"2">), $tail), $tail))],
  [Doubles, (Tolerance<1024, "1 - erf(x) cancels just below 2">)]>;
