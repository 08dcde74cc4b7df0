// Reductions, and the search for the largest elements.

include "Lowering/Vocabulary.td"

def : BuiltIn;

class Reduces<Op op, NativeCodeCall combine, string start, list<dag> limits = []> : Lower<op,
  [(Along $input, $reduction_indices, (Num<start>), (combine (SoFar), (Wide $input)))],
  [(IsKnown $reduction_indices)] # limits>;

def LowerSum : Reduces<TF_SumOp, Plus, "0", [SumsProducts, ShortIfHalf]>;
def LowerProd : Reduces<TF_ProdOp, Times, "1",
  [(Moderate<16, "what overflows or underflows depends on the order of the factors">)]>;
def LowerMax : Reduces<TF_MaxOp, Larger, "-inf">;
def LowerMin : Reduces<TF_MinOp, Smaller, "inf">;
def LowerAll : Reduces<TF_AllOp, Both, "1">;
def LowerAny : Reduces<TF_AnyOp, Either, "0">;

defvar Unordered = "the kernel's choice then depends on its order of comparisons";

// Of equal elements, the first wins. For the kernel, an infinite one equals the worst finite one.
//
//   best[a, b] = the better of all rows[a, i, b]
//   y[a, b]    = the smallest i at which rows[a, i, b] is the best
class Finds<Op op, NativeCodeCall better, string worst> : Lower<op,
  [(Just:$rows Around<(Just $input), (Just $dimension)>.view),
   (better:$element (Of<"aib"> $rows), (Num<worst>)),
   (Reduce<"ab">:$best (Num<worst>), (better (SoFar), $element)),
   (Either:$wins (Eq $element, (Of<"ab"> $best)), (Ne $element, $element)),
   (AsType<I32>:$last (Minus (SizeAlong $rows, (Index<1>)), One)),
   (Reduce<"ab"> $last, (Smaller (SoFar), (Choose $wins, (AsType<I32> (Pos<"i">)), $last)))],
  [(IsKnown $dimension), (NotNaN<Unordered> $input)]>;

def LowerArgMax : Finds<TF_ArgMaxOp, Larger, "lowest">;
def LowerArgMin : Finds<TF_ArgMinOp, Smaller, "highest">;

// NaN counts as the largest number, or no element would equal it and the index would be none.
class Key<dag x> { dag value = (Choose (Eq x, x), x, (Num<"inf">)); }

// Each round finds the largest element that comes after the last one found:
//
//   left(r, i)      = rows[r, i] is below the last one, or equal to it and at a later index
//   found[round, r] = the smallest i at which rows[r, i] is the largest that is left
def LowerTopK : Lower<TF_TopKV2Op,
  [(Grouped:$rows $input, (Sub (RankOf $input), (Index<1>))),
   (Grouped:$ranks (Blank $matched__0), (Sub (RankOf $input), (Index<1>))),
   (Round:$round), (Carried:$found (Each<"kr"> (AsType<I32> Zero), (Over<"rk"> $ranks))),
   (Pick:$last $found, (Minus $round, One), (Pos<"r">)),
   (Pick:$taken $rows, (Pos<"r">), $last), (Just:$bound Key<(Just $taken)>.value),
   (Just:$element Key<(Of<"ri"> $rows)>.value), (AsType<I32>:$index (Pos<"i">)),
   (Either:$isLeft (Eq $round, Zero),
                   (Either (Lt $element, $bound), (Both (Eq $element, $bound), (Gt $index, $last)))),
   (Reduce<"r">:$best (Num<"-inf">), (Larger (SoFar), (Choose $isLeft, $element, (Num<"-inf">)))),
   (Both:$wins $isLeft, (Eq $element, (Of<"r"> $best))),
   (Reduce<"r">:$first (Num<"highest">), (Smaller (SoFar), (Choose $wins, $index, (Num<"highest">)))),
   (Repeat:$all (SizeAlong $ranks, (Index<1>)), $round, $found, (WithRow $found, $round, $first)),
   (Each<"rk"> (Pick $rows, (Pos<"r">), (Of<"kr"> $all))),
   (Each<"rk"> (Larger (Smaller (Of<"kr"> $all), (AsType<I32> (Minus (SizeAlong $rows, (Index<1>)), One))), Zero))],
  [(NotNaN<Unordered> $input), (IsSet<"without it, any order is right"> $sorted)]>;

// A sum for each element, and so quadratic along the axis, but one parallel op.
def LowerCumsum : Lower<TF_CumsumOp,
  [(Just:$rows Around<(Just $x), (Just $axis)>.view),
   (Choose:$ahead (Constant $reverse), (Minus (Pos<"j">), (Pos<"i">)), (Minus (Pos<"i">), (Pos<"j">))),
   (Ge:$counts $ahead, (AsType<I64> (Constant $exclusive))),
   (Reduce<"aib"> Zero, (Plus (SoFar), (Choose $counts, (Wide (Of<"ajb"> $rows)), Zero)), (Over<"aib"> $rows))],
  [(IsKnown $axis), SumsProducts, ShortIfHalf]>;
