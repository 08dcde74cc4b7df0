// Sums of products.

include "Lowering/Vocabulary.td"

def : BuiltIn;

// The matrices of `x`, turned if the flag is set.
class Matrices<dag x, dag flag> {
  defvar axes = (AllAxes x);
  defvar last = (Sub (RankOf x), (Index<1>));
  defvar swapped = (Sub (Sub (Add last, last), (Index<1>)), axes);
  defvar turns = (LogicalAnd (Constant flag), (GreaterEqual axes, (Sub last, (Index<1>))));
  dag value = (Transpose x, (Known (Select turns, swapped, axes)));
}

def LowerMatMul : Lower<TF_MatMulOp,
  [(Named<"linalg.matmul"> (Sums $matched), Matrices<(Just $a), (Just $transpose_a)>.value,
                                            Matrices<(Just $b), (Just $transpose_b)>.value)],
  [SumsProducts, ShortIfHalf]>;

// Gives the matrices $lhs and $rhs, and the result's axes $rows and $columns.
defvar Operands = [
  (Just:$lhs Matrices<(CastLike $x, $matched), (Just $adj_x)>.value),
  (Just:$rhs Matrices<(CastLike $y, $matched), (Just $adj_y)>.value),
  (Sub:$rows (RankOf $matched), (Index<2>)), (Sub:$columns (RankOf $matched), (Index<1>))];

// `x` in the batch of the result, whose last two axes are `rows` and `columns`, as three axes.
class Batch<dag x, dag rows, dag columns> {
  defvar sizes = (Concat (Rows (ShapeOf $matched), (Range rows)),
                         (Rows (ShapeOf x), (Add (RankOf x), (Indices<[-2, -1]>))));
  dag value = (Grouped (BroadcastTo x, (Known sizes)), rows, columns);
}

foreach name = ["BatchMatMul", "BatchMatMulV2", "BatchMatMulV3"] in {
  defvar op = !cast<Op>("TF_" # name # "Op");
  def Lower # name # ByOne : Lower<op, Operands #
    [(Named<"linalg.matmul"> (Sums (Grouped (Blank $matched), $columns)), (Grouped $lhs, $columns), $rhs)],
    [(RankIs<2> $y), SumsProducts, ShortIfHalf]>;
  def Lower # name : Lower<op, Operands #
    [(Named<"linalg.batch_matmul"> (Sums (Grouped (Blank $matched), $rows, $columns)),
                                   Batch<(Just $lhs), (Just $rows), (Just $columns)>.value,
                                   Batch<(Just $rhs), (Just $rows), (Just $columns)>.value)],
    [(RankIs<2, false> $y), SumsProducts, ShortIfHalf]>;
}

def LowerEinsum : Lower<TF_EinsumOp, [(Contract $equation, $inputs, (Sums $matched))],
  [(Guard<"tfx::lowering::isContraction($0.getValue())", "its result repeats a label"> $equation),
   SumsProducts, ShortIfHalf]>;
