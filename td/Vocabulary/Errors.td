// The words of a lowering that raise the kernel's errors at run time.

#ifndef TFX_VOCABULARY_ERRORS_TD
#define TFX_VOCABULARY_ERRORS_TD

include "Vocabulary/Elements.td"

class Raises<string word, string takes, string function, string arguments>
    : NativeCodeCallVoid<"::mlir::tfx::lowering::" # function # "($_builder, $_loc, " # arguments # ")">,
      Word<word, [takes], "nothing">;

//===----------------------------------------------------------------------===//
// Errors
//===----------------------------------------------------------------------===//

/// `(RaiseUnless<"what is wrong"> test)`: a step that fails the call unless the formula holds for each
/// element. The message also has the node's name and the op's own `message`. Since `--drop-asserts`
/// takes the step out, the other steps must not trap on such values.
class RaiseUnless<string fault> : Raises<"RaiseUnless", "element|tensor", "raiseUnlessAll",
    "$0, " # Quoted<fault>.literal # ", matched->getAttrOfType<StringAttr>(\"message\")">,
    Shown<"raise '" # fault # "' unless {}">;

/// `(RaiseUnlessInside x, begin, like)`: the same, unless this `Block` of `x` is wholly in it.
def RaiseUnlessInside : Raises<"RaiseUnlessInside", "tensor tensor tensor", "raiseUnlessInside", "$0...">;

/// `IsIndex<i, size>.test`: whether the integer `i` is from 0 and below the i64 `size`.
class IsIndex<dag index, dag size> {
  dag test = (Both (Ge (AsType<I64> index), Zero), (Lt (AsType<I64> index), size));
}

#endif // TFX_VOCABULARY_ERRORS_TD
