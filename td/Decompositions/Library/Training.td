// Batch normalization in training, the gradients of ops along channels, and a loss.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"training">;

def ChannelAxis : NativeCodeCall<
    "tfx::drr::index($_builder, $_loc, $0.getValue().starts_with(\"NC\") ? 1 : -1)">,
    Word<"ChannelAxis", ["string"]>;
def ByChannel : NativeCodeCall<
    "tfx::drr::alongAxis($_builder, $_loc, $2.getValue().starts_with(\"NC\") ? 1 : -1, $0, $1)">,
    Word<"ByChannel", ["tensor tensor string"]>;

// All axes of `x` but that of the channels, as $others.
class OtherAxes<dag x> {
  list<dag> steps = [
    (Range:$first (Sub (RankOf x), (Index<1>))),
    (Add:$others $first, (AsInt64 (GreaterEqual $first, (TF_FloorModOp (ChannelAxis $data_format), (RankOf x)))))];
}
class Channels<dag vector> { dag value = (ByChannel vector, $x, $data_format); }

def BiasAddGradBySum : Decompose<TF_BiasAddGradOp,
  OtherAxes<(Just $out_backprop)>.steps # [(ReduceSum $out_backprop, $others)], 
  [(HasPlainType $out_backprop), SumsProducts, ShortIfHalf]>;

defvar HasPixels = (NotEmpty<"the kernel then gives NaN, or nothing, for the statistics"> $x);
defvar Ordinary = (Moderate<6, "what overflows depends on the order of the products">);
defvar Short = (AxesUpTo<128, "the kernel's long sums drift, which the differences then magnify">);
defvar Drifts = "the kernel adds the pixels one by one";

class Normalize<dag variance> {
  list<dag> steps = [
    (Mul:$factor (Rsqrt (Add variance, (Constant $epsilon, $scale))), $scale),
    (CastLike (Add (Mul $centered, Channels<(Just $factor)>.value), Channels<(Just $offset)>.value), $x)];
}

def IsTraining : Requires<"$0.getValue()", "it is not training">;

// The running variance is unbiased, and the one for the gradient is not.
class Trains<Op op, bit averages, dag runningMean, dag runningVariance> : Decompose<op,
  OtherAxes<(Just $x)>.steps #
  [(CastLike:$wide $x, $scale), (ReduceMean:$center $wide, $others),
   (Sub:$centered $wide, Channels<(Just $center)>.value),
   (ReduceMean:$spread (Mul $centered, $centered), $others),
   (CastLike:$count (Div (SizeOf $x), (Max (SizeOf $scale), (Index<1>))), $scale),
   (Mul:$unbiased $spread, (Div $count, (Max (Sub $count, (Scalar<1> $count)), (Scalar<1> $count))))] #
  Normalize<(Just $spread)>.steps # [runningMean, runningVariance, (Result $center), (Result $spread)] #
  !listsplat((Scalar<0> $scale), !sub(!size(op.results), 5)),
  [(IsTraining $is_training), (FloatIs<"1", !not(averages)> $exponential_avg_factor), HasPixels, Ordinary, Short,
   (Tolerance<256, Drifts, [DT_FLOAT32]>), (AbsoluteTolerance<64, Drifts, [DT_FLOAT32]>),
   (Unspecified<["reserve_space_3"], "the kernel does not write it">)]>;

class Average<dag old, dag now> {
  defvar weight = (Constant $exponential_avg_factor, $scale);
  dag value = (Add (Mul (Sub (Scalar<1> $scale), weight), old), (Mul weight, now));
}

foreach version = ["", "V2", "V3"] in {
  defvar forward = !cast<Op>("TF_FusedBatchNorm" # version # "Op");
  def BatchNorm # version # Trains : Trains<forward, false, (Result $center), (Result $unbiased)>;
  def BatchNorm # version # Averages : Trains<forward, true,
    Average<(Just $mean), (Just $center)>.value, Average<(Just $variance), (Just $unbiased)>.value>;
}

// The family `normalization` has that of V3.
foreach version = ["", "V2"] in
  def BatchNorm # version # Infers : Decompose<!cast<Op>("TF_FusedBatchNorm" # version # "Op"),
    [(Sub:$centered (CastLike $x, $scale), Channels<(Just $mean)>.value)] # Normalize<(Just $variance)>.steps #
    [(Result $mean), (Result $variance), (Result $mean), (Result $variance)],
    [(Is<false> $is_training), HasPixels,
     (Unspecified<["reserve_space_1", "reserve_space_2"], "the kernel does not write them">)]>;

class Gradient<Op op, bit trains, dag ofScale, dag throughStatistics> : Decompose<op,
  OtherAxes<(Just $x)>.steps #
  [(CastLike:$dy $y_backprop, $scale),
   (Sub:$centered (CastLike $x, $scale), Channels<(Just $reserve_space_1)>.value),
   (Rsqrt:$inverse (Add $reserve_space_2, (Constant $epsilon, $scale))),
   (Just:$moment ofScale), (ReduceSum:$total $dy, $others),
   (CastLike:$none (Indices<[]>), $scale),
   (CastLike (Mul throughStatistics, Channels<(Mul $scale, $inverse)>.value), $x),
   (Result $moment), (Result $total), (Result $none), (Result $none)],
  [(Is<trains> $is_training), HasPixels, Ordinary, Short,
   (Within<"0", "1e4", "it is a variance"> $reserve_space_2)] #
  !if(trains, [], [(Unvaried<["data_format"], "the kernels before V3 take only NHWC">)])>;

foreach version = ["", "V2", "V3"] in {
  defvar backward = !cast<Op>("TF_FusedBatchNormGrad" # version # "Op");
  def BatchNormGrad # version # Infers : Gradient<backward, false,
    (Mul (ReduceSum (Mul $dy, $centered), $others), $inverse), (Just $dy)>;
  def BatchNormGrad # version # Trains : Gradient<backward, true,
    (ReduceSum (Mul $dy, (Mul $centered, Channels<(Just $inverse)>.value)), $others),
    (Sub (Sub $dy, Channels<(ReduceMean $dy, $others)>.value),
         (Mul $centered, Channels<(Mul (Mul $inverse, $inverse),
                                       (ReduceMean (Mul $dy, $centered), $others))>.value))>;
}

def SparseCrossEntropyByExp : Decompose<TF_SparseSoftmaxCrossEntropyWithLogitsOp,
  [(Sub:$shifted $features, (ReduceMax<KeepDims> $features, (LastAxis))),
   (ReduceSum<KeepDims>:$total (Exp:$powers $shifted), (LastAxis)),
   (Equal:$isLabel (Column (AsInt64 $labels)), (Range (SizeAlong $features, (LastAxis)))),
   (ReduceSum (Select $isLabel, (Sub (Log $total), $shifted), (Scalar<0> $features)), (LastAxis)),
   (Sub (Div $powers, $total), (CastLike $isLabel, $features))],
  [(HasPlainType $features)]>;
