// Updates of some rows or slices. Repeated indices apply in order, as in the kernels.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

def NotVariant : Guard<"!isa<tf_type::VariantType>(tfx::drr::dtypeOf($0))",
                       "no tensor scatter kernel takes variants">;

// A scalar update goes to every row, and a scalar index is one row; the tensor kernels take
// neither. So the indices become the vector $flat, and the updates $rows, one for each index.
defvar Flatten = [
  (Slice<1, -1>:$row_shape (ShapeOf:$shape (Read:$old $resource))),
  (Reshape:$flat $indices, (Indices<[-1]>)),
  (Reshape:$rows (BroadcastTo $updates, (Concat (ShapeOf $indices), $row_shape)),
                 (Concat (ShapeOf $flat), $row_shape))];

defvar HasElements =
  (EmptyOnlyIfStatic<"the tensor scatter kernels raise on a tensor without elements"> $resource);

foreach kind = ["Add", "Sub", "Min", "Max", "Update"] in {
  defvar op = !cast<Op>("TF_ResourceScatter" # kind # "Op");
  defvar Scatter = !cast<Op>("TF_TensorScatter" # kind # "Op");

  def Scatter # kind : Decompose<op,
    [(Store $resource, (Scatter (Read $resource), (Column $indices), $updates, (NoPolicy)))],
    [(HaveAxes<true> $indices, $updates), (NotVariant $updates), HasElements]>;

  def Scatter # kind # AnyRank : Decompose<op,
    Flatten # [(Store $resource, (Scatter $old, (Column $flat), $rows, (NoPolicy)))],
    [(HaveAxes<false> $indices, $updates), (NotVariant $updates), HasElements]>;
}

// No tensor scatter multiplies or divides, but a segment product gathers the factors of each row.
defvar Product = TF_UnsortedSegmentProdOp;
defvar CountRows = Flatten # [(Reshape:$count (Slice<0, 1> $shape), (Indices<[]>))];

// The old row is the first factor, so the product rounds as the kernel's does.
def ScatterMul : Decompose<TF_ResourceScatterMulOp, CountRows #
  [(Concat:$segments (Range $count), (AsInt64 $flat)),
   (Store $resource, (Product (Concat $old, $rows), $segments, $count))]>;

// The divisors are multiplied in f64, where they do not overflow before the quotient does.
def ScatterDiv : Decompose<TF_ResourceScatterDivOp, CountRows #
  [(Div:$quotient (Widen $old), (Product (Widen $rows), $flat, $count)),
   (Store $resource, (CastLike $quotient, $old))],
  [(IsInteger<false> $updates)]>;

// Truncating twice is truncating once, but only the integer product is exact and raises on zero.
// Where that wraps around, the quotient is tiny and f64 is exact enough.
def ScatterDivInteger : Decompose<TF_ResourceScatterDivOp, CountRows #
  [(Product:$divisor $rows, $flat, $count),
   (Product:$wide (Widen $rows), $flat, $count),
   (Greater:$wrapped (Abs (Sub $wide, (Widen:$exact $divisor))), (Abs $exact)),
   (Store $resource, (Select $wrapped, (CastLike (Div (Widen $old), $wide), $old),
                                       (Div $old, (Select $wrapped, (Scalar<1> $old), $divisor))))],
  [(IsInteger<true> $updates)]>;

def NotBool : Requires<"!tfx::drr::dtypeOf($0).isInteger(1)",
                       "no tensor scatter kernel adds or subtracts booleans">;

foreach kind = ["Add", "Sub", "Min", "Max", "Update"] in {
  defvar op = !cast<Op>("TF_ResourceScatterNd" # kind # "Op");
  defvar Scatter = !cast<Op>("TF_TensorScatter" # kind # "Op");
  defvar supported = !if(!eq(kind, "Update"), []<dag>, [(NotBool $updates)]);

  def ScatterNd # kind : Decompose<op,
    [(Store $ref, (Scatter (Read $ref), $indices, $updates, $bad_indices_policy))],
    [(HasRankAbove<1, true> $indices)] # supported>;

  // This kernel takes a vector of indices as row numbers, and then applies only the first.
  def ScatterNd # kind # Vector : Decompose<op,
    [(Store $ref, (Scatter (Read $ref), (Column (FirstRow $indices)), (FirstRow $updates),
                           $bad_indices_policy))],
    [(RankIs<1> $indices)] # supported>;

  // Either of the above, by the rank at run time.
  def ScatterNd # kind # AnyRank : Decompose<op,
    [(Less:$is_vector (ShapeOf:$rank (ShapeOf:$shape $indices)), (Index<2>:$two)),
     (TF_SliceOp:$padded (Concat $shape, (Indices<[1]>:$one)), (Indices<[0]>), (Max $rank, $two)),
     (Select:$count $is_vector, (Min (Slice<0, 1>:$length $shape), $one), $length),
     (Range:$applied (Reshape $count, (Indices<[]>))),
     (Store $ref, (Scatter (Read $ref), (Rows (Reshape $indices, $padded), $applied),
                           (Rows $updates, $applied), $bad_indices_policy))],
    [(HasRankAbove<0, false> $indices)] # supported>;
}
