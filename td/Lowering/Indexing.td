// Gathers and scatters. Where the kernel refuses an index, a gather takes the nearest one or gives
// zeros, and a scatter leaves the update out.

include "Lowering/Vocabulary.td"

def : BuiltIn;

class Gathers<Op op, dag axis, dag batch, list<dag> conditions> : Lower<op,
  [(Just:$batchAxes batch), (TF_FloorModOp:$at axis, (RankOf $params)),
   (Grouped:$rows $params, $batchAxes, $at, (Add $at, (Index<1>))),
   (Of<"bm">:$index (Grouped $indices, $batchAxes)),
   (Each<"bomi"> (Pick $rows, (Pos<"b">), (Pos<"o">), $index, (Pos<"i">)), (Over<"bo.i"> $rows))],
  conditions>;

def LowerGather : Gathers<TF_GatherOp, (Index<0>), (Index<0>), []>;
def LowerGatherV2 : Gathers<TF_GatherV2Op, (AsInt64 $axis),
  (Add (Constant $batch_dims), (Select (Less (Constant $batch_dims), (Index<0>)), (RankOf $indices), (Index<0>))),
  [(IsKnown $axis), (RankIs<0, false> $indices)]>;
def LowerGatherOfOne : Lower<TF_GatherV2Op, [(Part $params, $axis, $indices)],
  [(IsKnown $axis), (RankIs<0> $indices), (Unvaried<["batch_dims"], "a scalar has no batch">)]>;

// `x` as $rows, and for each point of $indices its row in $places, or -1 if it has none.
class Points<dag x> {
  list<dag> steps = [
    (SizeAlong:$depth $indices, (LastAxis)), (Known:$axes (Range $depth)),
    (Known:$sizes (Rows (ShapeOf x), $axes)),
    (Known:$strides (ReduceProd (Select (Less (Column $axes), $axes), $sizes, (Index<1>)), (Index<1>))),
    (AsType<I64>:$coordinate (Of<"md"> (Grouped $indices, (Sub (RankOf $indices), (Index<1>))))),
    (Reduce<"m">:$inside One, (Both (SoFar), (Both (Ge $coordinate, Zero), (Lt $coordinate, (Of<"d"> $sizes))))),
    (Reduce<"m">:$sums Zero, (Plus (SoFar), (Times $coordinate, (Of<"d"> $strides)))),
    (Each<"m">:$places (Choose (Of<"m"> $inside), (Of<"m"> $sums), (Num<"-1">))),
    (Grouped:$rows x, $depth)];
}

def LowerGatherNd : Lower<TF_GatherNdOp, Points<(Just $params)>.steps #
  [(Of<"m">:$place $places),
   (Each<"mi"> (Choose (Ge $place, Zero), (Pick $rows, $place, (Pos<"i">)), Zero), (Over<".i"> $rows))]>;

// One update after the other, since several may meet in a row.
class Updates<dag updates, dag combined> {
  list<dag> steps = [
    (View:$news updates, (Concat (ShapeOf $places), (Slice<1, 1> (ShapeOf $rows)))),
    (Round:$round), (Carried:$result $rows),
    (Part:$place $places, (Index<0>), $round),
    (Part:$old $result, (Index<0>), $place), (Part:$update $news, (Index<0>), $round),
    (Both:$isRow (Ge (AsType<I64> $place), Zero), (Lt (AsType<I64> $place), (SizeAlong $rows, (Index<0>)))),
    (Repeat (SizeOf $places), $round, $result, (WithRow $result, $place, (Choose $isRow, combined, $old)))];
}

defvar HasPoints = (Guard<"tfx::drr::rankOf($0) > 1", "its indices are a vector"> $indices);
class Scatters<Op op, dag combined, list<dag> conditions = []> : Lower<op,
  Points<(Just $tensor)>.steps # Updates<(Just $updates), combined>.steps, [HasPoints] # conditions>;

def LowerScatterUpdate : Scatters<TF_TensorScatterUpdateOp, (Just $update)>;
def LowerScatterAdd : Scatters<TF_TensorScatterAddOp, (Plus $old, $update)>;
def LowerScatterSub : Scatters<TF_TensorScatterSubOp, (Minus $old, $update)>;
defvar Ordered = (NotNaN<"the kernel's result then depends on its vector width">);
def LowerScatterMax : Scatters<TF_TensorScatterMaxOp, (Larger $old, $update), [Ordered]>;
def LowerScatterMin : Scatters<TF_TensorScatterMinOp, (Smaller $old, $update), [Ordered]>;

def LowerScatterNd : Lower<TF_ScatterNdOp,
  [(New<TF_TensorScatterAddOp> (Filled $matched, Zero), $indices, $updates)], [HasPoints]>;

class Segments<Op op, dag start, dag combined> : Lower<op,
  [(Grouped:$places $segment_ids), (Filled:$rows (Grouped (Blank $matched), (Index<1>)), start)] #
  Updates<(Just $data), combined>.steps>;
def LowerSegmentSum : Segments<TF_UnsortedSegmentSumOp, Zero, (Plus $old, $update)>;
def LowerSegmentProd : Segments<TF_UnsortedSegmentProdOp, One, (Times $old, $update)>;

def LowerInvertPermutation : Lower<TF_InvertPermutationOp,
  [(Reduce<"i"> Zero, (Plus (SoFar), (Choose (Eq (AsType<I64> (Of<"k"> $x)), (Pos<"i">)), (Pos<"k">), Zero)),
                (Over<"i"> $x))]>;

// Each row is the last one that is meant for it, or zeros.
def LowerDynamicStitch : Lower<TF_DynamicStitchOp,
  [(Grouped:$rows (Blank $matched), (Index<1>)),
   (Joined:$places (Map<TF_ReshapeOp> (FirstHalf $inputs), (Indices<[-1]>)), (Index<0>)),
   (Joined:$flat (Map<TF_ReshapeOp> (SecondHalf $inputs), (Indices<[-1]>)), (Index<0>)),
   (View:$data $flat, (Concat (ShapeOf $places), (Slice<1, 1> (ShapeOf $rows)))),
   (Eq:$isMeant (AsType<I64> (Of<"k"> $places)), (Pos<"r">)),
   (Reduce<"r">:$last (Num<"-1">), (Larger (SoFar), (Choose $isMeant, (Pos<"k">), (Num<"-1">))), (Over<"r"> $rows)),
   (Of<"r">:$place $last),
   (Each<"ri"> (Choose (Ge $place, Zero), (Pick $data, $place, (Pos<"i">)), Zero), (Over<"ri"> $rows))]>;
