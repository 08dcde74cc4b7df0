// Sin and Cos. IREE's own do not reduce a large angle, and give 1.4e9 at 1e9. So this is Payne and
// Hanek's reduction: of x = m * 2^e, only the fraction of m * 2^e / (2 pi) counts, and so only the
// 128 bits of 1 / (2 pi) from the place e on.

include "Lowering/Vocabulary.td"

def : BuiltIn;

// 64 zeros, and then the fraction of 1 / (2 pi).
defvar Turn = ["0",
  "0x28BE60DB9391054A", "0x7F09D5F47D4D3770", "0x36D8A5664F10E410", "0x7F9458EAF7AEF158",
  "0x6DC91B8E909374B8", "0x01924BBA82746487", "0x3F877AC72C4A69CF", "0xBA208D7D4BAED121",
  "0x3A671C09AD17DF90", "0x4E64758E60D4CE7D", "0x272117E2EF7E4A0E", "0xC7FE25FFF7816603",
  "0xFBCBC462D6829B47", "0xDB4D9FB3C9F2C26D", "0xD3D18FD9A797FA8B", "0x5D49EEB1FAF97C5E",
  "0xCF41CE7DE294A4BA", "0x9AFED7EC47E35742"];

defvar Down = Step<"arith.shrui">;
class Low<dag x> { dag half = (Both x, (Num<"0xFFFFFFFF">)); }
class High<dag x> { dag half = (Down x, (Num<"32">)); }

// Turn[index + distance], for an index below `count`.
class TurnAt<dag index, int distance, int count> {
  dag word = !foldl((Num<Turn[distance]>), !range(1, count), rest, n,
      (Choose (Eq index, (Num<!cast<string>(n)>)), (Num<Turn[!add(n, distance)]>), rest));
}
// The 64 bits of two words that start `shift` bits into the first.
class Across<dag first, dag second, dag shift> {
  dag word = (Either (ShiftLeft first, shift), (Down (Down second, One), (Minus (Num<"63">), shift)));
}

//   turns    = the fraction of |x| / (2 pi)
//   quarters = round(4 turns), and one more for a cosine
//   angle    = 2 pi (turns - round(4 turns) / 4), or x itself if that is small
class Wave<Op op, dag more, bit isF64, int words = !if(isF64, 17, 3)> : Lower<op,
  [(Wide:$real $x), (Step<"math.absf">:$size $real), (Word64:$bits $size),
   (ShiftLeft:$unit One, (Digits $real)), (Either:$m (Both $bits, (Minus $unit, One)), $unit),
   (Larger:$place (Minus (Down $bits, (Digits $real)), (Num<!if(isF64, "1011", "86")>)), Zero),
   (Down:$word $place, (Num<"6">)), (Both:$shift $place, (Num<"63">)),
   (Just:$middle TurnAt<(Just $word), 1, words>.word),
   (Just:$upper Across<TurnAt<(Just $word), 0, words>.word, (Just $middle), (Just $shift)>.word),
   (Just:$lower Across<(Just $middle), TurnAt<(Just $word), 2, words>.word, (Just $shift)>.word),
   // In 2^-64 turns, m * (upper + lower * 2^-64) is $turns, and 32 more bits are in $carry.
   (Plus:$left (Times High<(Just $m)>.half, Low<(Just $lower)>.half),
               High<(Times Low<(Just $m)>.half, Low<(Just $lower)>.half)>.half),
   (Times:$right Low<(Just $m)>.half, High<(Just $lower)>.half),
   (Plus:$carry $left, Low<(Just $right)>.half),
   (Plus:$turns (Plus (Times $m, $upper), (Times High<(Just $m)>.half, High<(Just $lower)>.half)),
                (Plus High<(Just $right)>.half, High<(Just $carry)>.half)),
   (Down:$nearest (Plus $turns, (Num<"0x2000000000000000">)), (Num<"62">)),
   (Plus:$beyond (As (Minus $turns, (ShiftLeft $nearest, (Num<"62">))), $real),
                 (Times (As Low<(Just $carry)>.half, $real), (Num<"2.3283064365386963e-10">))),
   (Lt:$isSmall $size, (Num<"0.78">)), (Choose:$sign (Lt $real, Zero), (Num<"-1">), One),
   (Plus:$quarters (Choose $isSmall, Zero, (Times $nearest, $sign)), more),
   (Choose:$angle $isSmall, $real, (Times (Times $beyond, (Num<"3.4061215800865545e-19">)), (As $sign, $real)))] #
  Sine<(Just $quarters), (Just $angle), isF64>.steps #
  [(Choose (Lt $size, (Num<"inf">)), $sine, (Num<"nan">))],
  [(DtypeIs<[DT_FLOAT64], isF64> $x)]>;

def LowerSin : Wave<TF_SinOp, Zero, false>;
def LowerCos : Wave<TF_CosOp, One, false>;
def LowerSinOfDoubles : Wave<TF_SinOp, Zero, true>;
def LowerCosOfDoubles : Wave<TF_CosOp, One, true>;
