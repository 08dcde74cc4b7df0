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

defvar HasElements = (ScattersIntoElements $resource);

foreach kind = ["Add", "Sub", "Min", "Max", "Update"] in {
  defvar op = !cast<Op>("TF_ResourceScatter" # kind # "Op");
  defvar Apply = !cast<Op>("TF_TensorScatter" # kind # "Op");

  def Scatter # kind : Decompose<op,
    [(Store $resource, (Apply (Read $resource), (Column $indices), $updates, (NoPolicy)))],
    [(HaveAxes<true> $indices, $updates), (NotVariant $updates), HasElements]>;

  def Scatter # kind # AnyRank : Decompose<op,
    Flatten # [(Store $resource, (Apply $old, (Column $flat), $rows, (NoPolicy)))],
    [(HaveAxes<false> $indices, $updates), (NotVariant $updates), HasElements]>;
}

// No tensor scatter multiplies or divides, but a segment product gathers the factors of each row.
defvar Product = TF_UnsortedSegmentProdOp;
defvar CountRows = Flatten # [(Reshape:$count (Slice<0, 1> $shape), (Indices<[]>))];

// Stores the changed tensor. A complex infinity does not survive a factor of 1, so there only the
// indexed rows are stored.
class Scaling<Op op, bit complex, dag changed, list<dag> conditions> : Decompose<op,
  CountRows # [!if(complex, (Store $resource, $flat, (Rows changed, $flat)),
                            (Store $resource, changed))],
  conditions # !if(complex, [HasElements], []<dag>)>;

// The old row is the first factor, so the product rounds as the kernel's does.
defvar Multiplied = (Product (Concat $old, $rows), (Concat (Range $count), (AsInt64 $flat)), $count);

def ScatterMul : Scaling<TF_ResourceScatterMulOp, false, Multiplied,
  [(DtypeIs<ComplexTypes, false> $updates)]>;
def ScatterMulComplex : Scaling<TF_ResourceScatterMulOp, true, Multiplied,
  [(DtypeIs<ComplexTypes> $updates),
   (Moderate<5, "an overflow gives infinity or NaN by the kernel's vector width"> $updates)]>;

// The divisors are multiplied in f64, where those of a narrower type do not overflow.
defvar Divided = (CastLike (Div (Widen $old), (Product (Widen $rows), $flat, $count)), $old);
defvar DividesOnce = (Moderate<5, "a row is divided once, by the product of its divisors, while " #
    "the kernel's quotient can overflow or underflow between them"> $resource, $updates);

def ScatterDiv : Scaling<TF_ResourceScatterDivOp, false, Divided,
  [(DtypeIs<FloatTypes> $updates), DividesOnce]>;
def ScatterDivComplex : Scaling<TF_ResourceScatterDivOp, true, Divided,
  [(DtypeIs<ComplexTypes> $updates), DividesOnce]>;

// Truncating twice is truncating once, but only the integer product is exact and raises on zero.
// Where that wraps around, the quotient is tiny and f64 is exact enough.
def ScatterDivInteger : Decompose<TF_ResourceScatterDivOp, CountRows #
  [(Product:$divisor $rows, $flat, $count),
   (Product:$wide (Widen $rows), $flat, $count),
   (Greater:$wrapped (Abs (Sub $wide, (Widen:$exact $divisor))), (Abs $exact)),
   (Store $resource, (Select $wrapped, (CastLike (Div (Widen $old), $wide), $old),
                                       (Div $old, (Select $wrapped, (Scalar<1> $old), $divisor))))],
  [(IsInteger<true> $updates)] # Selectable<"updates">.conditions>;

def NotBool : Requires<"!tfx::drr::dtypeOf($0).isInteger(1)",
                       "no tensor scatter kernel adds or subtracts booleans">;

foreach kind = ["Add", "Sub", "Min", "Max", "Update"] in {
  defvar op = !cast<Op>("TF_ResourceScatterNd" # kind # "Op");
  defvar Apply = !cast<Op>("TF_TensorScatter" # kind # "Op");
  defvar supported = !if(!eq(kind, "Update"), []<dag>, [(NotBool $updates)]);

  def ScatterNd # kind : Decompose<op,
    [(Store $ref, (Apply (Read $ref), $indices, $updates, $bad_indices_policy))],
    [(HasRankAbove<1, true> $indices)] # supported>;

  // This kernel takes a vector of indices as row numbers, and then applies only the first.
  def ScatterNd # kind # Vector : Decompose<op,
    [(Store $ref, (Apply (Read $ref), (Column (FirstRow $indices)), (FirstRow $updates),
                         $bad_indices_policy))],
    [(RankIs<1> $indices)] # supported>;

  // Either of the above, by the rank at run time.
  def ScatterNd # kind # AnyRank : Decompose<op,
    [(Less:$is_vector (ShapeOf:$rank (ShapeOf:$shape $indices)), (Index<2>:$two)),
     (TF_SliceOp:$padded (Concat $shape, (Indices<[1]>:$one)), (Indices<[0]>), (Max $rank, $two)),
     (Select:$count $is_vector, (Min (Slice<0, 1>:$length $shape), $one), $length),
     (Range:$applied (Reshape $count, (Indices<[]>))),
     (Store $ref, (Apply (Read $ref), (Rows (Reshape $indices, $padded), $applied),
                         (Rows $updates, $applied), $bad_indices_policy))],
    [(HasRankAbove<0, false> $indices)] # supported>;
}
