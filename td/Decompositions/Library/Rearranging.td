// Ops that stack, mask, and move blocks between axes.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"rearranging">;

def PackByJoin : Decompose<TF_PackOp,
  [(Join (Map<ExpandDims> $values, (Constant:$at $axis)), $at)]>;

def OneHotBySelect : Decompose<TF_OneHotOp,
  [(ExpandDims:$wanted (AsInt64 $indices), (Constant $axis)),
   (Equal:$isAxis (AllAxes $wanted), (TF_FloorModOp (Constant $axis), (RankOf $wanted))),
   (Reshape:$places (Range (AsInt64 $depth)), (Select $isAxis, (AsInt64 $depth), (Index<1>))),
   (Select (Equal $wanted, $places), $on_value, $off_value)],
  Selectable<"indices">.conditions>;

class IsWithin<dag distance, dag limit> {
  dag test = (LogicalOr (Less limit, (Index<0>)), (LessEqual distance, limit));
}
def BandBySelect : Decompose<TF_MatrixBandPartOp,
  [(Sub:$below (Column (Range (SizeAlong $input, (Index<-2>)))), (Range (SizeAlong $input, (LastAxis)))),
   (Select (LogicalAnd IsWithin<(Just $below), (AsInt64 $num_lower)>.test,
                       IsWithin<(Neg $below), (AsInt64 $num_upper)>.test), $input, (ZerosLike $input))],
  Selectable<"input">.conditions>;

// The sizes of an image, and the side of a block, as vectors of one element.
defvar Sizes = [
  (ShapeOf:$shape $input), (Reshape:$side (Constant $block_size), (Indices<[1]>)),
  (Slice<0, 1>:$n $shape), (Slice<1, 1>:$h $shape), (Slice<2, 1>:$w $shape), (Slice<3, 1>:$c $shape)];
class MovesBlocks<Op op, dag split, dag merged> : Decompose<op,
  Sizes # [(Reshape (Transpose (Reshape $input, split), (Indices<[0, 1, 3, 2, 4, 5]>)), merged)],
  [(Guard<"$0.getValue() == \"NHWC\"", "its channels are not last"> $data_format)]>;

def SpaceToDepthByTranspose : MovesBlocks<TF_SpaceToDepthOp,
  (Concat $n, (Div $h, $side), $side, (Div $w, $side), $side, $c),
  (Concat $n, (Div $h, $side), (Div $w, $side), (Mul $c, (Mul $side, $side)))>;
def DepthToSpaceByTranspose : MovesBlocks<TF_DepthToSpaceOp,
  (Concat $n, $h, $w, $side, $side, (Div $c, (Mul $side, $side))),
  (Concat $n, (Mul $h, $side), (Mul $w, $side), (Div $c, (Mul $side, $side)))>;

// An operand has the batch, a spatial axis for each size of the block, and the rest.
defvar Axes = [
  (AsInt64:$block $block_shape), (Range:$each (SizeOf:$count $block)), (ShapeOf:$shape $input),
  (Slice<0, 1>:$batch $shape), (Rows:$space $shape, (Add $each, (Index<1>))),
  (Rows:$rest $shape, (Add (Range (Sub (Sub (RankOf $input), $count), (Index<1>))), (Add $count, (Index<1>)))),
  (ReduceProd<KeepDims>:$inner $rest, (Index<0>)), (ReduceProd:$blocks $block, (Index<0>)),
  (Reshape:$last (Add (Mul $count, (Index<2>)), (Index<1>)), (Indices<[1]>))];
class Interleaved<dag first, dag second> {
  dag value = (Reshape (TF_ConcatV2Op (List (Column first), (Column second)), (Index<1>)), (Indices<[-1]>));
}
class Side<dag margins, int side> {
  dag value = (TF_GatherV2Op (AsInt64 margins), (Index<side>), (Index<1>), (IntValue<0>));
}

def SpaceToBatchByTranspose : Decompose<TF_SpaceToBatchNDOp, Axes #
  [(Reshape:$none (Indices<[0, 0]>), (Indices<[1, 2]>)),
   (TF_PadOp:$padded (Reshape $input, (Concat $batch, $space, $inner)),
                     (Concat $none, (AsInt64 $paddings), $none)),
   (Div:$sides (Add $space, (ReduceSum (AsInt64 $paddings), (Index<1>))), $block),
   (Reshape:$split $padded, (Concat $batch, Interleaved<(Just $sides), (Just $block)>.value, $inner)),
   (Mul:$twice $each, (Index<2>)),
   (Reshape (Transpose $split, (Concat (Add $twice, (Index<2>)), (Indices<[0]>), (Add $twice, (Index<1>)), $last)),
            (Concat (Mul $batch, $blocks), $sides, $rest))]>;

def BatchToSpaceByTranspose : Decompose<TF_BatchToSpaceNDOp, Axes #
  [(Div:$images $batch, $blocks), (Mul:$sides $space, $block),
   (Transpose:$moved (Reshape $input, (Concat $block, $images, $space, $inner)),
      (Concat (Reshape $count, (Indices<[1]>)),
              Interleaved<(Add $each, (Add $count, (Index<1>))), (Just $each)>.value, $last)),
   (Sub:$kept $sides, (ReduceSum (AsInt64 $crops), (Index<1>))),
   (TF_SliceOp:$cropped (Reshape $moved, (Concat $images, $sides, $inner)),
      (Concat (Indices<[0]>), Side<(Just $crops), 0>.value, (Indices<[0]>)),
      (Concat (Indices<[-1]>), $kept, (Indices<[-1]>))),
   (Reshape $cropped, (Concat $images, $kept, $rest))]>;
