// Stateful random ops as their stateless twins, for -tfx-expose-random-state. That pass names each
// op's counter and gives it seeds. tfx-check cannot run these, since the kernel hides its counter.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

def Counter : NativeCodeCall<[{
    TF::VarHandleOp::create($_builder, $_loc,
        RankedTensorType::get({}, tf_type::ResourceType::get($_builder.getContext(),
            {RankedTensorType::get({}, $_builder.getI64Type())})),
        StringAttr(), matched->getAttrOfType<StringAttr>("counter_name")).getResource()}]>;

// Reads the counter as $count, and moves it on.
class Advance<dag step> {
  list<dag> steps = [
    (Store (Counter:$variable), (Add (Read:$count $variable), step)),
    (Indices<[1]>:$one)];
}

class Pair<dag first, dag second> {
  dag vector = (Concat (Reshape first, $one), (Reshape second, $one));
}

defvar Philox = (CastTo<I32> (Index<1>));

// The kernel's key is `seed`, and the high half of its counter `seed2`. Each run reserves 256 steps
// of the low half for each element.
class SameNumbers<Op op, dag twin> : Decompose<op,
  Advance<(Mul (ReduceProd (AsInt64 $shape), (Index<0>)), (Index<256>))>.steps #
  [(AsUint64:$key (Reshape (Constant $seed), $one)),
   (AsUint64:$counter Pair<(Just $count), (Constant $seed2)>.vector),
   twin]>;

def Uniform : SameNumbers<TF_RandomUniformOp,
  (TF_StatelessRandomUniformV2Op $shape, $key, $counter, Philox)>;
def UniformInt : SameNumbers<TF_RandomUniformIntOp,
  (TF_StatelessRandomUniformIntV2Op $shape, $key, $counter, Philox, $minval, $maxval)>;
def Normal : SameNumbers<TF_RandomStandardNormalOp,
  (TF_StatelessRandomNormalV2Op $shape, $key, $counter, Philox)>;
def TruncatedNormal : SameNumbers<TF_TruncatedNormalOp,
  (TF_StatelessTruncatedNormalV2Op $shape, $key, $counter, Philox)>;

// These twins scramble their seeds. The count goes above the 32 bits that tell two ops apart.
class SameDistribution<Op op, dag twin> : Decompose<op,
  Advance<(Index<4294967296>)>.steps #
  [(Just:$seeds Pair<(Add (Constant $seed), $count), (Constant $seed2)>.vector), twin]>;

def Multinomial : SameDistribution<TF_MultinomialOp,
  (TF_StatelessMultinomialOp $logits, $num_samples, $seeds)>;

def Shuffle : SameDistribution<TF_RandomShuffleOp,
  (TF_StatelessShuffleOp $value, (AsUint64 (Slice<0, 1> $seeds)),
                         (AsUint64 Pair<(Index<0>), (Constant $seed2)>.vector), Philox)>;

// The stateful ops append the parameter's shape to `shape`, and the twins take the whole.
def Gamma : SameDistribution<TF_RandomGammaOp,
  (TF_StatelessRandomGammaV2Op (Concat (AsInt64 $shape), (ShapeOf $alpha)), $seeds, $alpha)>;

defvar PoissonTwin =
  (TF_StatelessRandomPoissonOp (Concat (AsInt64 $shape), (ShapeOf $rate)), $seeds, $rate);
def Poisson : SameDistribution<TF_RandomPoissonOp, PoissonTwin>;
def PoissonV2 : SameDistribution<TF_RandomPoissonV2Op, PoissonTwin>;

// The stateful op has a parameter for each row, and the twin one for each element.
class PerRow<dag parameter> {
  dag all = (BroadcastTo
    (Reshape parameter, (Concat (Indices<[-1]>), (BroadcastTo (Index<1>), (ShapeOf (Slice<1, -1> $shape))))),
    $shape);
}
def ParameterizedTruncatedNormal : SameDistribution<TF_ParameterizedTruncatedNormalOp,
  (TF_StatelessParameterizedTruncatedNormalOp $shape, $seeds,
     PerRow<(Just $means)>.all, PerRow<(Just $stdevs)>.all,
     PerRow<(Just $minvals)>.all, PerRow<(Just $maxvals)>.all)>;

class BoundingBox<Op op, dag covered> : SameDistribution<op,
  (TF_StatelessSampleDistortedBoundingBoxOp $image_size, $bounding_boxes, covered, $seeds,
     $aspect_ratio_range, $area_range, $max_attempts, $use_image_if_no_bounding_boxes)>;
def Box : BoundingBox<TF_SampleDistortedBoundingBoxOp, (Constant $min_object_covered)>;
def BoxV2 : BoundingBox<TF_SampleDistortedBoundingBoxV2Op, (Just $min_object_covered)>;
