// Gathers and scatters. If the check of an index is dropped, a gather takes the nearest one or gives
// zeros, and a scatter leaves the update out.

include "Lowering/Vocabulary.td"

def : BuiltIn;

defvar InRange = RaiseUnless<"an index is out of range">;

class Gathers<Op op, dag axis, dag batch, list<dag> conditions> : Lower<op,
  [(Just:$batchAxes batch), (TF_FloorModOp:$at axis, (RankOf $params)),
   (InRange IsIndex<(Just $indices), (SizeAlong $params, $at)>.test),
   (Grouped:$rows $params, $batchAxes, $at, (Add $at, (Index<1>))),
   (Of<"bm">:$index (Grouped $indices, $batchAxes)),
   (Each<"bomi"> (Pick $rows, (Pos<"b">), (Pos<"o">), $index, (Pos<"i">)), (Over<"bo.i"> $rows))],
  conditions>;

def LowerGather : Gathers<TF_GatherOp, (Index<0>), (Index<0>), []>;
def LowerGatherV2 : Gathers<TF_GatherV2Op, (AsInt64 $axis),
  (Add (Constant $batch_dims), (Select (Less (Constant $batch_dims), (Index<0>)), (RankOf $indices), (Index<0>))),
  [(IsKnown $axis), (RankIs<0, false> $indices)]>;
def LowerGatherOfOne : Lower<TF_GatherV2Op,
  [(InRange IsIndex<(Just $indices), (SizeAlong $params, (AsInt64 $axis))>.test), (Part $params, $axis, $indices)],
  [(IsKnown $axis), (RankIs<0> $indices), (Unvaried<["batch_dims"], "a scalar has no batch">)]>;

def Ignores : NativeCodeCall<"tfx::drr::constant($_builder, $_loc, $_builder.getBoolAttr($0.getValue() == \"IGNORE\"))">,
    Word<"Ignores", ["string"]>, Shown<"{} == 'IGNORE'">;

// `x` as $rows, and for each point of $indices its row in $places, or -1 if it has none.
class Points<dag x> {
  list<dag> steps = [
    (SizeAlong:$depth $indices, (LastAxis)), (Known:$axes (Range $depth)),
    (Known:$sizes (Rows (ShapeOf x), $axes)),
    (Known:$strides (ReduceProd (Select (Less (Column $axes), $axes), $sizes, (Index<1>)), (Index<1>))),
    (AsType<I64>:$coordinate (Of<"md"> (Grouped $indices, (Sub (RankOf $indices), (Index<1>))))),
    (Reduce<"m">:$inside One, (Both (SoFar), IsIndex<(Just $coordinate), (Of<"d"> $sizes)>.test)),
    (InRange (Either $inside, (Ignores $bad_indices_policy))),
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
    (Just:$isRow IsIndex<(Just $place), (SizeAlong $rows, (Index<0>))>.test),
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
  [(TF_TensorScatterAddOp:$sums (Filled $matched, Zero), $indices, $updates, $bad_indices_policy), (Just $sums)], [HasPoints]>;

class Segments<Op op, dag start, dag combined> : Lower<op,
  [(InRange (Lt (AsType<I64> $segment_ids), (SizeAlong $matched, (Index<0>)))),
   (Grouped:$places $segment_ids), (Filled:$rows (Grouped (Blank $matched), (Index<1>)), start)] #
  Updates<(Just $data), combined>.steps>;
def LowerSegmentSum : Segments<TF_UnsortedSegmentSumOp, Zero, (Plus $old, $update)>;
def LowerSegmentProd : Segments<TF_UnsortedSegmentProdOp, One, (Times $old, $update)>;

def LowerInvertPermutation : Lower<TF_InvertPermutationOp,
  [(Choose:$place (Eq (AsType<I64> (Of<"k"> $x)), (Pos<"i">)), (Pos<"k">), (Num<"-1">)),
   (Reduce<"i">:$places (Num<"-1">), (Larger (SoFar), $place), (Over<"i"> $x)),
   (RaiseUnless<"its operand is no permutation"> (Ge $places, Zero)),
   (Larger $places, Zero)]>;

// The op is then decomposed, since no pattern is used within itself.
def LowerSparseCrossEntropy : Lower<TF_SparseSoftmaxCrossEntropyWithLogitsOp,
  [(RaiseUnless<"a label is out of range"> IsIndex<(Just $labels), (SizeAlong $features, (LastAxis))>.test),
   (TF_SparseSoftmaxCrossEntropyWithLogitsOp:$own $features, $labels, (returnType $matched__0, $matched__1)),
   (Just $own__0), (Just $own__1)]>;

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
