// Functions that exist for the digits of their small results. Each formula keeps those.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"tails">;

defvar IsSingle = Requires<"tfx::drr::dtypeOf($0).isF32()", "the series is for float32">;
defvar IsFloat = (IsSingle $x);
defvar One = (Scalar<1> $x);

// The polynomial in `$t`, from the highest power down.
class Polynomial<list<string> factors> {
  dag value = !foldl((Float<!head(factors)> $x), !tail(factors), sum, next,
                     (Add (Mul sum, $t), (Float<next> $x)));
}

// erfc(|x|) = t P(t) exp(-x^2) with t = 1 / (1 + |x| / 2). P is fitted to a relative error of 5e-8.
defvar Tail = [
  (TF_ReciprocalOp:$t (Add (Mul (Abs $x), (Float<"0.5"> $x)), One)),
  (Mul:$tail (Mul Polynomial<["-0.0591258555", "0.284850913", "-0.487767761", "0.278712716",
                              "-0.0270675726", "0.202872714", "0.243057047", "0.282381703",
                              "0.282086054"]>.value, $t),
             (Exp (Neg (Square $x))))];

def ErfcBySeries : Decompose<TF_ErfcOp,
  Tail # [(Sign:$sign $x), (Add (Mul $sign, $tail), (Sub One, $sign))],
  [IsFloat, (Tolerance<128, "the exponential magnifies the rounding of the square">)]>;

// Near 0 it is Taylor's series, in the square of x.
def ErfBySeries : Decompose<TF_ErfOp,
  [(Square:$t $x),
   (Mul:$near $x, Polynomial<["-0.000854832702", "0.00522397763", "-0.0268661706", "0.112837917",
                              "-0.376126389", "1.12837917"]>.value),
   (Select (Less $t, (Float<"0.25"> $x)), $near, (Mul (Sign $x), (Sub One, (TF_ErfcOp (Abs $x)))))],
  [IsFloat] # Selectable<"x">.conditions>;

// log(1 + x) = 2 atanh(s) with s = x / (2 + x), whose series is short near 0.
def Log1pBySeries : Decompose<TF_Log1pOp,
  [(TF_RealDivOp:$s $x, (Add $x, (Scalar<2> $x))), (Square:$t $s),
   (Select (Less (Abs $x), (Float<"0.25"> $x)),
           (Mul $s, Polynomial<["0.285714286", "0.4", "0.666666667", "2"]>.value), (Log (Add $x, One)))],
  [IsFloat] # Selectable<"x">.conditions>;

// Taylor's series serves up to 0.5 from 0, and a difference of exponentials adds the rest.
def Expm1BySeries : Decompose<TF_Expm1Op,
  [(Min:$t (Max $x, (Float<"-0.5"> $x)), (Float<"0.5"> $x)),
   (Add (Mul $t, Polynomial<["2.48015873e-5", "1.98412698e-4", "1.38888889e-3", "8.33333333e-3",
                             "4.16666667e-2", "0.166666667", "0.5", "1"]>.value),
        (Sub (Exp $x), (Exp $t)))],
  [IsFloat]>;

// The same series as for Log1p, of exp(-|x|). It needs no Select, since s is at most a third.
def SoftplusBySeries : Decompose<TF_SoftplusOp,
  [(Exp:$x (Neg (Abs $features))), (TF_RealDivOp:$s $x, (Add $x, (Scalar<2> $x))), (Square:$t $s),
   (Add (TF_ReluOp $features),
        (Mul $s, Polynomial<["0.153846154", "0.181818182", "0.222222222", "0.285714286", "0.4",
                             "0.666666667", "2"]>.value))],
  [(IsSingle $features)]>;
