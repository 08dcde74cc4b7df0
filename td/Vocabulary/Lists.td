// The words for ops that take or give any number of tensors.

#ifndef TFX_VOCABULARY_LISTS_TD
#define TFX_VOCABULARY_LISTS_TD

include "Vocabulary/Ops.td"

//===----------------------------------------------------------------------===//
// Lists
//===----------------------------------------------------------------------===//

/// `(List a, b, ...)`: these values, as a variadic operand of a new op. A pattern for an op with a
/// list of results ends in a list; `$matched` is then the old one, for its length.
def List : NativeCodeCall<"::mlir::tfx::drr::Values{$0...}">, Word<"List", ["tensor..."], "list">;

/// `(Map<Neg> $inputs)`, `(Map<TF_GatherV2Op, ["batch_dims"]> x, list, axis, n)`: the list of what
/// `New` makes for each member. Several lists go in step, and other arguments are shared.
class Map<Op op, list<string> names = []> : Creates<op, names, "$0...", "mapWith">,
    Word<"Map", [], "list"> {
  list<string> attributes = names;
}

/// `(Positions list)`, `(Count list)`: the list of i64 scalars 0, 1 and so on, one for each member;
/// and their number.
def Positions : Helper<"positions">, Word<"Positions", ["list"], "list">;
def Count : HelperWord<"Count", "list", "index", "::mlir::ValueRange($0).size()">;

/// `(Member<n> list)`, `(First list)`: one value of a list. A negative `n` counts from the end.
class Member<int n> : HelperWord<"Member", "list", "member", "$0, " # n>, Shown<"{}[" # n # "]">;
def First : HelperWord<"First", "list", "member", "$0, 0">;

/// `(Fold<Add> list)`: combines the members from left to right.
class Fold<Op op> : HelperWord<"Fold", "list", "fold", Described<op>.cpp # ", $0">,
    Shown<"Fold(" # op.opName # ", {})"> {
  Op makes = op;
}

/// `(Join list, axis)`: concatenates the members, also if there is only one.
def Join : HelperWord<"Join", "list tensor", "join">;

#endif // TFX_VOCABULARY_LISTS_TD
