// Gathers and scatters. If the check of an index is dropped, a gather takes the nearest one or gives
// zeros, and a scatter leaves the update out.

include "Lowering/Vocabulary.td"

def : BuiltIn;

defvar InRange = RaiseUnless<"an index is out of range">;
defvar NoRow = (Num<"-1">);

//===----------------------------------------------------------------------===//
// Gathers along one axis
//===----------------------------------------------------------------------===//

// y[b, o, m, i] = params[b, o, indices[b, m], i]
//
// b is all axes of the batch, o the others before `axis`, and i all after it.
class Gathers<Op op, dag axis, dag batch, list<dag> conditions> : Lower<op,
  [(Just:$batchAxes batch),
   (TF_FloorModOp:$at axis, (RankOf $params)),
   (InRange IsIndex<(Just $indices), (SizeAlong $params, $at)>.test),
   (Grouped:$rows $params, $batchAxes, $at, (Add $at, (Index<1>))),
   (Of<"bm">:$index (Grouped $indices, $batchAxes)),
   (Each<"bomi"> (Pick $rows, (Pos<"b">), (Pos<"o">), $index, (Pos<"i">)), (Over<"bo.i"> $rows))],
  conditions>;

def LowerGather : Gathers<TF_GatherOp, (Index<0>), (Index<0>), []>;

// A negative `batch_dims` counts from the last axis of the indices.
def LowerGatherV2 : Gathers<TF_GatherV2Op, (AsInt64 $axis),
  (Add (Constant $batch_dims), (Select (Less (Constant $batch_dims), (Index<0>)), (RankOf $indices), (Index<0>))),
  [(IsKnown $axis), (RankIs<0, false> $indices)]>;

def LowerGatherOfOne : Lower<TF_GatherV2Op,
  [(InRange IsIndex<(Just $indices), (SizeAlong $params, (AsInt64 $axis))>.test),
   (Part $params, $axis, $indices)],
  [(IsKnown $axis), (RankIs<0> $indices), (Unvaried<["batch_dims"], "a scalar has no batch">)]>;

//===----------------------------------------------------------------------===//
// Points, each of which is an index for the first few axes
//===----------------------------------------------------------------------===//

def Ignores : NativeCodeCall<"tfx::drr::constant($_builder, $_loc, $_builder.getBoolAttr($0.getValue() == \"IGNORE\"))">,
    Word<"Ignores", ["string"]>, Shown<"{} == 'IGNORE'">;
defvar IgnoresBadIndices = (Ignores $bad_indices_policy);

// Gives $rows, which is `x` as a matrix with a row for each possible point, and $places:
//
//   places[m] = sum of points[m, d] * strides[d], or NoRow if the point is outside `x`
class PlacesOf<dag points, dag x, dag mayBeOutside> {
  list<dag> steps = [
    (SizeAlong:$depth points, (LastAxis)),
    (Known:$axes (Range $depth)),
    (Known:$sizes (Rows (ShapeOf x), $axes)),
    // The product of the later sizes.
    (Known:$strides (ReduceProd (Select (Less (Column $axes), $axes), $sizes, (Index<1>)), (Index<1>))),
    (AsType<I64>:$coordinate (Of<"md"> (Grouped points, (Sub (RankOf points), (Index<1>))))),
    (Reduce<"m">:$inside One, (Both (SoFar), IsIndex<(Just $coordinate), (Of<"d"> $sizes)>.test)),
    (InRange (Either $inside, mayBeOutside)),
    (Reduce<"m">:$sums Zero, (Plus (SoFar), (Times $coordinate, (Of<"d"> $strides)))),
    (Each<"m">:$places (Choose (Of<"m"> $inside), (Of<"m"> $sums), NoRow)),
    (Grouped:$rows x, $depth)];
}

// y[m, i] = rows[places[m], i], or 0 where there is no such row
def LowerGatherNd : Lower<TF_GatherNdOp,
  PlacesOf<(Just $indices), (Just $params), IgnoresBadIndices>.steps #
  [(Of<"m">:$place $places),
   (Each<"mi"> (Choose (Ge $place, Zero), (Pick $rows, $place, (Pos<"i">)), Zero), (Over<".i"> $rows))]>;

//===----------------------------------------------------------------------===//
// Scatters
//===----------------------------------------------------------------------===//

// For a scatter that keeps nothing of the old row.
def Replace : NativeCodeCall<"$1">, Word<"Replace", ["tensor tensor"]>;

// for each m, in order, since several updates may meet in a row:
//   rows[places[m]] = combine(rows[places[m]], updates[m]), if that is a row
class Updated<dag rows, dag places, dag updates, NativeCodeCall combine> {
  list<dag> steps = [
    (View:$updateRows updates, (Concat (ShapeOf places), (Slice<1, 1> (ShapeOf rows)))),
    (Round:$m),
    (Carried:$result rows),
    (Part:$place places, (Index<0>), $m),
    (Part:$old $result, (Index<0>), $place),
    (Part:$update $updateRows, (Index<0>), $m),
    (Just:$isRow IsIndex<(Just $place), (SizeAlong rows, (Index<0>))>.test),
    (Repeat (SizeOf places), $m, $result,
       (WithRow $result, $place, (Choose $isRow, (combine $old, $update), $old)))];
}

defvar HasPoints = (Guard<"tfx::drr::rankOf($0) > 1", "its indices are a vector"> $indices);
defvar Ordered = (NotNaN<"the kernel's result then depends on its vector width">);

class Scatters<Op op, NativeCodeCall combine, list<dag> conditions = []> : Lower<op,
  PlacesOf<(Just $indices), (Just $tensor), IgnoresBadIndices>.steps #
  Updated<(Just $rows), (Just $places), (Just $updates), combine>.steps,
  [HasPoints] # conditions>;

def LowerScatterUpdate : Scatters<TF_TensorScatterUpdateOp, Replace>;
def LowerScatterAdd : Scatters<TF_TensorScatterAddOp, Plus>;
def LowerScatterSub : Scatters<TF_TensorScatterSubOp, Minus>;
def LowerScatterMax : Scatters<TF_TensorScatterMaxOp, Larger, [Ordered]>;
def LowerScatterMin : Scatters<TF_TensorScatterMinOp, Smaller, [Ordered]>;

def LowerScatterNd : Lower<TF_ScatterNdOp,
  [(TF_TensorScatterAddOp:$sums (Filled $matched, Zero), $indices, $updates, $bad_indices_policy),
   (Just $sums)],
  [HasPoints]>;

// A scatter into a tensor that is all `start`. A negative id is no error: its data is left out.
class Segments<Op op, dag start, NativeCodeCall combine> : Lower<op,
  [(InRange (Lt (AsType<I64> $segment_ids), (SizeAlong $matched, (Index<0>)))),
   (Grouped:$places $segment_ids),
   (Filled:$rows (Grouped (Blank $matched), (Index<1>)), start)] #
  Updated<(Just $rows), (Just $places), (Just $data), combine>.steps>;

def LowerSegmentSum : Segments<TF_UnsortedSegmentSumOp, Zero, Plus>;
def LowerSegmentProd : Segments<TF_UnsortedSegmentProdOp, One, Times>;

//===----------------------------------------------------------------------===//
// Searches for an index
//===----------------------------------------------------------------------===//

// y[i] = the k for which x[k] is i
def LowerInvertPermutation : Lower<TF_InvertPermutationOp,
  [(Choose:$place (Eq (AsType<I64> (Of<"k"> $x)), (Pos<"i">)), (Pos<"k">), NoRow),
   (Reduce<"i">:$places NoRow, (Larger (SoFar), $place), (Over<"i"> $x)),
   (RaiseUnless<"its operand is no permutation"> (Ge $places, Zero)),
   (Larger $places, Zero)]>;

// y[r, i] = data[last[r], i], where last[r] is the last k for which places[k] is r; or 0 if there is none
def LowerDynamicStitch : Lower<TF_DynamicStitchOp,
  [(Grouped:$rows (Blank $matched), (Index<1>)),
   (Joined:$places (Map<TF_ReshapeOp> (FirstHalf $inputs), (Indices<[-1]>)), (Index<0>)),
   (Joined:$flat (Map<TF_ReshapeOp> (SecondHalf $inputs), (Indices<[-1]>)), (Index<0>)),
   (View:$data $flat, (Concat (ShapeOf $places), (Slice<1, 1> (ShapeOf $rows)))),
   (Eq:$isMeant (AsType<I64> (Of<"k"> $places)), (Pos<"r">)),
   (Reduce<"r">:$last NoRow, (Larger (SoFar), (Choose $isMeant, (Pos<"k">), NoRow)), (Over<"r"> $rows)),
   (Of<"r">:$place $last),
   (Each<"ri"> (Choose (Ge $place, Zero), (Pick $data, $place, (Pos<"i">)), Zero), (Over<"ri"> $rows))]>;

// Only checks the labels. The op is then decomposed, since no pattern is used within itself.
def LowerSparseCrossEntropy : Lower<TF_SparseSoftmaxCrossEntropyWithLogitsOp,
  [(RaiseUnless<"a label is out of range"> IsIndex<(Just $labels), (SizeAlong $features, (LastAxis))>.test),
   (TF_SparseSoftmaxCrossEntropyWithLogitsOp:$own $features, $labels, (returnType $matched__0, $matched__1)),
   (Just $own__0),
   (Just $own__1)]>;
