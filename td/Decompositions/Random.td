// Skipping ahead in a random number generator's state.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

// 1 is Philox, and so is 3, which is automatic. 2 is ThreeFry, which only XLA runs on the CPU.
def IsPhilox : Requires<
    "llvm::is_contained({1, 3}, tfx::drr::findInteger($_builder, $0).value_or(0))",
    "its algorithm is not known to be Philox or ThreeFry">;

// The state starts with a counter, which moves by 256 for each unit.
defvar Advance = [
  (AsUint64:$low (Slice<0, 1> (Read:$state $resource))),
  (Add:$low_t $low, (Mul (AsUint64 $delta), (Scalar<256> $low)))];

// Philox's counter has a low and a high word. The kernel adds in 32-bit pieces, and carries exactly
// when the low word's top half gets smaller.
defvar Philox = Advance # [
  (Less:$carry (TF_RightShiftOp $low_t, (Scalar<32>:$half $low)), (TF_RightShiftOp $low, $half)),
  (Add:$high_t (AsUint64 (Slice<1, 1> $state)), (AsUint64 $carry)),
  (Store $resource, (Concat (AsInt64 $low_t), (AsInt64 $high_t), (Slice<2, -1> $state)))];

// ThreeFry's has one word, and the key follows it.
defvar ThreeFry = Advance # [(Store $resource, (Concat (AsInt64 $low_t), (Slice<1, -1> $state)))];

def RngSkip : Decompose<TF_RngSkipOp, Philox, [(IsPhilox $algorithm)]>;

def RngSkipThreeFry : Decompose<TF_RngSkipOp, ThreeFry, [(IntIs<2> $algorithm)]>;

def RngReadAndSkip : Decompose<TF_RngReadAndSkipOp,
  Philox # [(Slice<0, 3> $state)],
  [(IsPhilox $alg)]>;

// The result always has Philox's three words.
def RngReadAndSkipThreeFry : Decompose<TF_RngReadAndSkipOp,
  ThreeFry # [(Concat (Slice<0, 2> $state), (Indices<[0]>))],
  [(IntIs<2> $alg)]>;
