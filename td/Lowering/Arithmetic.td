// Elementwise arithmetic.

include "Lowering/Vocabulary.td"

def : BuiltIn;

def LowerAdd : Lower<TF_AddOp, [(Plus $x, $y)]>;
def LowerAddV2 : Lower<TF_AddV2Op, [(Plus $x, $y)]>;
def LowerSub : Lower<TF_SubOp, [(Minus $x, $y)]>;
def LowerMul : Lower<TF_MulOp, [(Times $x, $y)]>;
def LowerMaximum : Lower<TF_MaximumOp, [(Larger $x, $y)]>;
def LowerMinimum : Lower<TF_MinimumOp, [(Smaller $x, $y)]>;
def LowerNeg : Lower<TF_NegOp, [(Times $x, (Num<"-1">))]>;
def LowerAbs : Lower<TF_AbsOp, [(Step<"math.absf", "math.absi"> $x)]>;
def LowerSign : Lower<TF_SignOp,
  [(Choose (Gt $x, Zero), One, (Choose (Lt $x, Zero), (Num<"-1">), $x))]>;

defvar Floats = (IsInteger<false> $x);
defvar Integers = (IsInteger<true> $x);
defvar NoIntegers =
  (Guard<"!tfx::drr::dtypeOf($0).isInteger()", "no kernel gives it a meaning for integers"> $x);

// The processor would trap. The kernel raises an error for 0, which lowered code cannot.
defvar Divisor =
  (Choose:$divisor (Either (Eq $y, Zero), (Both (Eq $x, (Num<"lowest">)), (Eq $y, (Num<"-1">)))), One, $y);

def LowerRealDiv : Lower<TF_RealDivOp, [(Quotient $x, $y)], [NoIntegers]>;
def LowerDivOfFloats : Lower<TF_DivOp, [(Quotient $x, $y)], [Floats]>;
def LowerDivOfIntegers : Lower<TF_DivOp, [(Quotient $x, Divisor)], [Integers]>;

defvar RoundedUp = (Both (Ne $rest, Zero), (Ne (Lt $rest, Zero), (Lt $y, Zero)));

def LowerFloorDivOfFloats : Lower<TF_FloorDivOp, [(Step<"math.floor"> (Quotient $x, $y))],
  [Floats, (Moderate<2, "the kernel takes a subnormal quotient for 0">)]>;
def LowerFloorDivOfIntegers : Lower<TF_FloorDivOp,
  [(Remainder:$rest $x, Divisor), (Minus (Quotient $x, $divisor), (As RoundedUp, $x))], [Integers]>;

class Modulo<dag divisor, dag types> : Lower<TF_FloorModOp,
  [(Remainder:$rest $x, divisor), (Choose RoundedUp, (Plus $rest, $y), $rest)], [types]>;
def LowerFloorModOfFloats : Modulo<(Just $y), Floats>;
def LowerFloorModOfIntegers : Modulo<Divisor, Integers>;

// IREE's math.powf is right only for a positive base and an exponent other than 0.
def LowerPowOfFloats : Lower<TF_PowOp,
  [(Step<"math.absf">:$size $x),
   (Choose:$power (Both (Eq $size, One), (Eq $y, $y)), One, (Step<"math.powf"> $size, $y)),
   (Times:$half $y, (Num<"0.5">)),
   (Choose:$whole (Eq (Step<"math.floor"> $half), $half), $power, (Step<"math.copysign"> $power, $x)),
   (Choose:$fraction (Both (Lt $x, Zero), (Gt $x, (Num<"-inf">))), (Num<"nan">), $power),
   (Choose (Either (Eq $y, Zero), (Eq $x, One)), One,
           (Choose (Eq (Step<"math.floor"> $y), $y), $whole, $fraction))],
  [Floats]>;

// Squares and multiplies, from the exponent's highest bit down.
def LowerPowOfIntegers : Lower<TF_PowOp,
  [(Round:$round), (Carried:$power (Filled $matched, One)),
   (Both:$bit (ShiftRight (AsType<I64> $y), (Minus (Num<"63">), $round)), One),
   (Repeat (Index<64>), $round, $power, (Times (Times $power, $power), (Choose $bit, $x, One)))],
  [Integers]>;

def LowerRound : Lower<TF_RoundOp, [(Step<"math.roundeven"> $x)], [NoIntegers]>;
