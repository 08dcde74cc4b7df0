// Stateless random numbers, by the generator Philox4x32-10 as the CPU kernels use it. Each word of
// 32 bits is held in an i64.

include "Lowering/Vocabulary.td"

def : BuiltIn;

class Low<dag x> { dag word = (Both x, (Num<"0xFFFFFFFF">)); }
class High<dag x> { dag word = (Step<"arith.shrui"> x, (Num<"32">)); }
class Pair<dag low, dag high> { dag value = (Either low, (ShiftLeft high, (Num<"32">))); }

class Var<string name, int round> { dag value = !dag(Just, ?, [name # round]); }
class Let<string name, int round, dag value> { dag step = !setdagopname((Just value), name # round); }

class Mix<int n> {
  defvar next = !add(n, 1);
  defvar p = Var<"p", n>.value;
  defvar q = Var<"q", n>.value;
  defvar key0 = Low<(Plus $key0, (Num<!cast<string>(!mul(n, 0x9E3779B9))>))>.word;
  defvar key1 = Low<(Plus $key1, (Num<!cast<string>(!mul(n, 0xBB67AE85))>))>.word;
  list<dag> steps = [
    Let<"p", n, (Times Var<"a", n>.value, (Num<"0xD2511F53">))>.step,
    Let<"q", n, (Times Var<"c", n>.value, (Num<"0xCD9E8D57">))>.step,
    Let<"a", next, (Xor (Xor High<q>.word, Var<"b", n>.value), key0)>.step,
    Let<"b", next, Low<q>.word>.step,
    Let<"c", next, (Xor (Xor High<p>.word, Var<"d", n>.value), key1)>.step,
    Let<"d", next, Low<p>.word>.step];
}

// From a key, and the counter in $low and $high, to the four words $a10 to $d10.
class Philox<dag key> {
  list<dag> steps = !foldl(
    [(Just:$key0 Low<key>.word), (Just:$key1 High<key>.word),
     (Just:$a0 Low<(Just $low)>.word), (Just:$b0 High<(Just $low)>.word),
     (Just:$c0 Low<(Just $high)>.word), (Just:$d0 High<(Just $high)>.word)],
    !range(10), all, n, all # Mix<n>.steps);
}

def LowerGetKeyCounter : Lower<TF_StatelessRandomGetKeyCounterOp,
  [(AsType<I64>:$low (Pick $seed, Zero)), (AsType<I64>:$high (Pick $seed, One))] #
  Philox<(AsType<I64> (Num<"0x02461E293EC8F720">))>.steps #
  [Pair<(Just $a10), (Just $b10)>.value,
   (Choose (Eq (Pos<"a">), Zero), Zero, Pair<(Just $c10), (Just $d10)>.value)]>;

// One step of the counter gives four elements, or two of f64. This one is at $slot among them.
defvar Words =
  [(Eq:$isWide (Bits $matched), (Num<"64">)), (Choose:$together $isWide, (Num<"2">), (Num<"4">)),
   (FlatPos:$number $matched), (Remainder:$slot $number, $together),
   (Word64:$first (Pick $counter, Zero)), (Plus:$low $first, (Quotient $number, $together)),
   (Plus:$high (Word64 (Pick $counter, One)), (AsType<I64> (Lt (AsType<UI64> $low), (AsType<UI64> $first))))] #
  Philox<(Word64 (Pick $key, Zero))>.steps;

// The word's last bits are the fraction of a float like `like`.
class Uniform<dag slot, dag like> {
  defvar narrow = (Choose (Lt slot, (Num<"2">)), (Choose (Eq slot, Zero), $a10, $b10),
                                                 (Choose (Eq slot, (Num<"2">)), $c10, $d10));
  defvar wide = (Choose (Eq slot, Zero), Pair<(Just $b10), (Just $a10)>.value,
                                        Pair<(Just $d10), (Just $c10)>.value);
  defvar steps = (ShiftLeft One, (Digits like));
  dag value = (Quotient (As (Both (Choose $isWide, wide, narrow), (Minus steps, One)), $real), (As steps, $real));
}

defvar Real = (Wide:$real (As Zero, $matched));
defvar ByPhilox = [
  (Guard<"llvm::is_contained({1, 3}, tfx::drr::findInteger($_builder, $0).value_or(0))",
         "its algorithm is not known to be Philox"> $alg)];

def LowerUniform : Lower<TF_StatelessRandomUniformV2Op,
  Words # [Real, Uniform<(Just $slot), (Just $matched)>.value], ByPhilox>;

// Box and Muller's transform, of two neighbours.
def LowerNormal : Lower<TF_StatelessRandomNormalV2Op,
  Words #
  [Real, (Both:$even $slot, (Num<"2">)), (Either:$odd $even, One),
   (Larger:$u Uniform<(Just $even), (Just $real)>.value, (Num<"1e-7">)),
   (Times:$turned Uniform<(Just $odd), (Just $real)>.value, (Num<"4">)),
   (Step<"math.roundeven">:$whole $turned),
   (Plus:$quarters (AsType<I64> $whole), (Minus $slot, $even)),
   (Times:$angle (Minus $turned, $whole), (Num<"1.5707963267948966">))] # Sine<true>.steps #
  [(Times $sine, (Step<"math.sqrt"> (Times (Step<"math.log"> $u), (Num<"-2">))))],
  ByPhilox # [(AbsoluteTolerance<32, "the kernel rounds the angle once, from f64">)]>;
