// Skipping ahead in a random number generator's state.

include "Decompositions/Vocabulary.td"

// 1 is Philox and 3 is automatic, which is Philox too. The CPU has no kernel for the others.
def IsPhilox : Requires<"llvm::is_contained({1, 3}, tfx::drr::findInteger($0).value_or(0))",
                        "its algorithm is not known to be Philox">;

// The state starts with the low and the high word of a counter, which moves by 256 for each unit.
// The kernel adds in 32-bit pieces, and carries exactly when the low word's top half gets smaller.
defvar SkipAhead = [
  (AsUint64:$low (Slice<0, 1> (Read:$state $resource))),
  (Add:$low_t $low, (Mul (AsUint64 $delta), (Scalar<256> $low))),
  (Less:$carry (TF_RightShiftOp $low_t, (Scalar<32>:$half $low)), (TF_RightShiftOp $low, $half)),
  (Add:$high_t (AsUint64 (Slice<1, 1> $state)), (AsUint64 $carry)),
  (Store $resource, (Concat (AsInt64 $low_t), (AsInt64 $high_t), (Slice<2, -1> $state)))];

def RngSkip : Decompose<TF_RngSkipOp, SkipAhead, [(IsPhilox $algorithm)]>;

def RngReadAndSkip : Decompose<TF_RngReadAndSkipOp,
  SkipAhead # [(Result (Slice<0, 3> $state))],
  [(IsPhilox $alg)]>;
