// Softmax, its logarithm and its cross entropy.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : OptIn<"softmax">;

// The largest logit of each row becomes 0, so that Exp cannot overflow.
class Exponentials<dag logits> {
  list<dag> steps = [
    (Just:$rows logits),
    (Sub:$shifted $rows, (ReduceMax<KeepDims> $rows, (LastAxis))),
    (ReduceSum<KeepDims>:$total (Exp:$powers $shifted), (LastAxis))];
}

def SoftmaxByExp : Decompose<TF_SoftmaxOp,
  Exponentials<(Just $logits)>.steps # [(Div $powers, $total)],
  [(HasPlainType $logits)]>;

defvar SumRounds =
  (AbsoluteTolerance<4, "the logarithm of a sum near 1 shows the order of its terms">);

def LogSoftmaxByExp : Decompose<TF_LogSoftmaxOp,
  Exponentials<(Just $logits)>.steps # [(Sub $shifted, (Log $total))],
  [(HasPlainType $logits), SumRounds]>;

// The features and the labels broadcast to one another.
def CrossEntropyByExp : Decompose<TF_SoftmaxCrossEntropyWithLogitsOp,
  Exponentials<(BroadcastTo $features, (ShapeOf (Add $features, $labels)))>.steps #
  [(ReduceSum (Mul $labels, (Sub (Log $total), $shifted)), (LastAxis)),
   (Sub (Div $powers, $total), $labels)],
  [(HasPlainType $features)]>;
