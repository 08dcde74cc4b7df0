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

defvar NotByZero = (RaiseUnless<"integer division by zero"> (Ne $y, Zero));
// The processor would trap.
defvar Divisor =
  (Choose:$divisor (Either (Eq $y, Zero), (Both (Eq $x, (Num<"lowest">)), (Eq $y, (Num<"-1">)))), One, $y);

def LowerRealDiv : Lower<TF_RealDivOp, [(Quotient $x, $y)], [NoIntegers]>;
def LowerDivOfFloats : Lower<TF_DivOp, [(Quotient $x, $y)], [Floats]>;
def LowerDivOfIntegers : Lower<TF_DivOp, [NotByZero, (Quotient $x, Divisor)], [Integers]>;

// Whether a division that left this rest was rounded up.
class RoundedUp<dag rest, dag divisor> {
  dag test = (Both (Ne rest, Zero), (Ne (Lt rest, Zero), (Lt divisor, Zero)));
}

def LowerFloorDivOfFloats : Lower<TF_FloorDivOp, [(Step<"math.floor"> (As (Quotient (Wide $x), $y), $x))],
  [Floats, (Moderate<2, "the kernel takes a subnormal quotient for 0">)]>;
def LowerFloorDivOfIntegers : Lower<TF_FloorDivOp,
  [NotByZero, (Remainder:$rest $x, Divisor),
   (Minus (Quotient $x, $divisor), (As RoundedUp<(Just $rest), (Just $y)>.test, $x))],
  [Integers]>;

// The steps give a $rest of either sign that is smaller than the divisor.
class Modulo<list<dag> steps, list<dag> conditions> : Lower<TF_FloorModOp,
  steps # [(Choose RoundedUp<(Just $rest), (Just $y)>.test, (Plus $rest, $y), $rest)], conditions>;
def LowerFloorModOfIntegers : Modulo<[NotByZero, (Remainder:$rest $x, Divisor)], [Integers]>;
def LowerFloorModOfFloats : Modulo<[(Remainder:$rest $x, $y)], [Floats, (DtypeIs<[DT_FLOAT64], false> $x)]>;

// IREE cannot link the remainder of f64. Each round takes off, exactly, a multiple of the divisor that
// has up to 50 bits.
class Exponent<dag x> { dag value = (ShiftRight (Word64 (Step<"math.absf"> x)), (Num<"52">)); }
def LowerFloorModOfDoubles : Modulo<
  [(Round:$round), (Carried:$left (Filled $matched, $x)),
   (Minus:$gap Exponent<(Just $left)>.value, (Plus Exponent<(Just $y)>.value, (Num<"49">))),
   (BitsAs:$scaled (Plus (Word64 $y), (ShiftLeft (Larger $gap, Zero), (Num<"52">))), $y),
   (Step<"math.roundeven">:$times (Quotient $left, $scaled)),
   (Choose:$next (Eq $times, Zero), $left, (Step<"math.fma"> (Times $times, (Num<"-1">)), $scaled, $left)),
   (Repeat:$rest (Index<42>), $round, $left, (Choose (Eq $y, Zero), (Num<"nan">), $next))],
  [(DtypeIs<[DT_FLOAT64]> $x)]>;

// IREE's math.powf is exp(y log x). It is right only for a positive base, and 2 to the power of 3 may be
// below 8. So a whole exponent of up to 7 bits squares and multiplies, which gives $product0:
//
//   product(n) = product(n + 1)^2, times the base if the count has the bit n
class Multiplied<dag base, dag count> {
  list<dag> steps = !foldl([(As:$product7 One, base)], !range(6, -1, -1), all, n, all # [
    !setdagopname((Times (Times !dag(Just, ?, ["product" # !add(n, 1)]), !dag(Just, ?, ["product" # !add(n, 1)])),
                         (Choose (Both count, (Num<!cast<string>(!shl(1, n))>)), base, One)), "product" # n)]);
}
def LowerPowOfFloats : Lower<TF_PowOp,
  [(Step<"math.absf">:$size (Wide $x)), (Step<"math.absf">:$length $y),
   (Both:$isCount (Lt $length, (Num<"128">)), (Eq (Step<"math.floor"> $y), $y)),
   (AsType<I32>:$count (Choose $isCount, $length, Zero))] # Multiplied<(Just $size), (Just $count)>.steps #
  [(Choose:$general (Both (Eq $size, One), (Eq $y, $y)), One, (Step<"math.powf"> $size, $y)),
   (Choose:$power $isCount, (Choose (Lt $y, Zero), (Quotient One, $product0), $product0), $general),
   (Times:$half $y, (Num<"0.5">)),
   (Choose:$whole (Eq (Step<"math.floor"> $half), $half), $power, (Step<"math.copysign"> $power, $x)),
   (Choose:$fraction (Both (Lt $x, Zero), (Gt $x, (Num<"-inf">))), (Num<"nan">), $power),
   (Choose (Either (Eq $y, Zero), (Eq $x, One)), One,
           (Choose (Eq (Step<"math.floor"> $y), $y), $whole, $fraction))],
  [Floats]>;

// Squares and multiplies, from the exponent's highest bit down.
def LowerPowOfIntegers : Lower<TF_PowOp,
  [(RaiseUnless<"an integer has a negative exponent"> (Ge $y, Zero)),
   (Round:$round), (Carried:$power (Filled $matched, One)),
   (Both:$bit (ShiftRight (AsType<I64> $y), (Minus (Num<"63">), $round)), One),
   (Repeat (Index<64>), $round, $power, (Times (Times $power, $power), (Choose $bit, $x, One)))],
  [Integers]>;

def LowerRound : Lower<TF_RoundOp, [(Step<"math.roundeven"> $x)], [NoIntegers]>;
