// The words that say which ops a pattern applies to.

#ifndef TFX_VOCABULARY_CONDITIONS_TD
#define TFX_VOCABULARY_CONDITIONS_TD

include "Vocabulary/Words.td"

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

class Condition<Pred test, string reason> : Constraint<
    Concat<"::mlir::tfx::drr::holds($_builder, bool(", test, "), " # Quoted<reason>.literal # ")">,
    reason>;

/// `Requires<"C++ test", "reason">`: a condition. An op that fails it stays as it is, with a
/// warning that gives the reason.
class Requires<string test, string reason> : Condition<CPred<test>, reason>;

/// `Guard<"C++ test", "reason">`: like `Requires`, for what the check cannot draw, such as operands
/// that no kernel takes. The check tries to make any other condition fail, and notes if it cannot.
class Guard<string test, string reason> : Requires<test, reason>;

/// `Variant<"C++ test", holds>`: a condition that picks one of an op's patterns, and has no reason.
/// Those below take `false` as their last template argument to say the opposite.
class Variant<string test, bit holds> : Condition<CPred<!if(holds, "", "!") # "(" # test # ")">, ""> {
  bit isAffirmed = holds;
}

// `says` is the docs' text, with `is` or `is not` in the place of `%`.
class VariantWord<string word, string takes, string test, bit holds, string says>
    : Variant<test, holds>, Word<word, [takes]>, Shown<!subst("%", !if(holds, "is", "is not"), says)>;

/// `(Is<true> $attribute)`: a boolean attribute has this value.
class Is<bit value> : Variant<"$0.getValue()", value>, Word<"Is", ["bool"]>,
    Shown<"{} is " # !if(value, "true", "false")>;

/// `(StringIs<"NCHW"> $attribute)`: a string attribute has this value.
class StringIs<string value, bit holds = true> : VariantWord<"StringIs", "string",
    "$0.getValue() == " # Quoted<value>.literal, holds, "{} % '" # value # "'"> {
  string compared = value;
}

/// `(IntIs<n> $x)`, `(IntAbove<n> $x)`: an integer attribute, or a constant operand, is `n` or more
/// than `n`.
class IntIs<int n, bit holds = true> : VariantWord<"IntIs", "int|tensor",
    "tfx::drr::findInteger($_builder, $0) == " # n, holds, "{} % " # n> {
  int compared = n;
}
class IntAbove<int n, bit holds = true> : VariantWord<"IntAbove", "int|tensor",
    "tfx::drr::findInteger($_builder, $0) > " # n, holds, "{} % above " # n> {
  int compared = n;
}

/// `(IntsAre<[1, 2]> $x)`, `(AllIntsAre<1> $x)`, `(IntAtIs<position, n> $x)`: a list attribute, or a
/// constant operand, has these integers; has no other than this; has `n` at this position.
class IntegersTest<string word, string test, bit holds, string says>
    : VariantWord<word, "array|tensor",
                  "[](auto found) { return found && (" # test # "); }" #
                  "(tfx::drr::findIntegers($_builder, $0))", holds, says>;
class IntsAre<list<int> values, bit holds = true> : IntegersTest<"IntsAre",
    "*found == SmallVector<int64_t>{" # !interleave(values, ", ") # "}", holds,
    "{} % [" # !interleave(values, ", ") # "]"> {
  list<int> compared = values;
}
class AllIntsAre<int n, bit holds = true> : IntegersTest<"AllIntsAre",
    "llvm::count(*found, " # n # ") == std::ssize(*found)", holds, "{} % all " # n> {
  int each = n;
}
class IntAtIs<int position, int n, bit holds = true> : IntegersTest<"IntAtIs",
    "found->size() > size_t(" # position # ") && (*found)[" # position # "] == " # n, holds,
    "{}[" # position # "] % " # n> {
  int at = position;
  int each = n;
}

/// `(FloatIs<"0.5"> $x)`: a float attribute, or a constant scalar operand, is this number.
class FloatIs<string number, bit holds = true> : VariantWord<"FloatIs", "float|tensor",
    "tfx::drr::isNumber($0, ::llvm::APFloat(::llvm::APFloat::IEEEdouble(), \"" # number #
    "\").convertToDouble())", holds, "{} % " # number> {
  list<string> numbers = [number];
}

/// `(FloatAbove<"1.5"> $attribute)`: a float attribute is more than this.
class FloatAbove<string number, bit holds = true> : VariantWord<"FloatAbove", "float",
    "$0.getValueAsDouble() > " # number, holds, "{} % above " # number> {
  list<string> numbers = [number];
}

class DtypeTest<list<TF_Dtype> dtypes> {
  string test = !subst("$_self", "UnrankedTensorType::get(tfx::drr::dtypeOf($0))",
                       !cast<CPred>(TF_TensorOf<dtypes>.predicate).predExpr);
}

/// `(DtypeIs<[DT_FLOAT16, DT_BFLOAT16]> $x)`: a type attribute, or the element type of a value, is
/// one of these. A type that follows from a result, such as `out_type`, is that of `$matched`.
class DtypeIs<list<TF_Dtype> dtypes, bit holds = true> : VariantWord<"DtypeIs", "tensor|list|type",
    DtypeTest<dtypes>.test, holds,
    "the type of {} % " # !interleave(!foreach(dtype, dtypes, dtype.name), " or ")>;

/// `HalfTypes`, `FloatTypes`, `ComplexTypes`: lists of types, for the words that take one.
defvar HalfTypes = [DT_FLOAT16, DT_BFLOAT16];
defvar FloatTypes = HalfTypes # [DT_FLOAT32, DT_FLOAT64];
defvar ComplexTypes = [DT_COMPLEX64, DT_COMPLEX128];

/// `(IsInteger<true> $x)`: the elements are integers.
class IsInteger<bit holds> : VariantWord<"IsInteger", "tensor|list|type",
    "tfx::drr::dtypeOf($0).isInteger()", holds, "{} % an integer">;

/// `(IsReal $x)`: the elements are not complex.
def IsReal : Requires<"!isa<ComplexType>(tfx::drr::dtypeOf($0))", "its elements are complex">,
    Word<"IsReal", ["tensor|list|type"]>;

/// `(RankIs<n> $x)`, `(HasRankAbove<n, true> $x)`: the type says that the rank is `n`, or above it.
class RankIs<int n, bit holds = true>
    : VariantWord<"RankIs", "tensor", "tfx::drr::rankOf($0) == " # n, holds,
                  "the rank of {} % known to be " # n>;
class HasRankAbove<int n, bit holds>
    : VariantWord<"HasRankAbove", "tensor", "tfx::drr::rankOf($0) > " # n, holds,
                  "the rank of {} % known to be above " # n>;

/// `(SizeIs<axis, n> $x)`, `(SizesAgree<axis, other> $x, $y)`: the type says that this axis has size
/// `n`, or the size of the other axis of `$y`. A negative axis counts from the end.
class SizeIs<int axis, int n, bit holds = true>
    : VariantWord<"SizeIs", "tensor", "tfx::drr::sizeAt($0, " # axis # ") == " # n, holds,
                  "axis " # axis # " of {} % known to have size " # n> {
  int at = axis;
  int size = n;
}
class SizesAgree<int axis, int other, bit holds = true> : VariantWord<"SizesAgree", "tensor tensor",
    "tfx::drr::sizeAt($0, " # axis # ") >= 0 && tfx::drr::sizeAt($0, " # axis #
    ") == tfx::drr::sizeAt($1, " # other # ")", holds,
    "axis " # axis # " of {} % known to be as long as axis " # other # " of {}">;

/// `(CountIs<n> $list)`: a list of operands, or `$matched` as a list of results, has `n` members.
class CountIs<int n, bit holds = true>
    : VariantWord<"CountIs", "list", "$0.size() == " # n, holds, "the length of {} % " # n> {
  int compared = n;
}

/// `(HasOneUse $inner)`: nothing but the match uses this value, so its op goes with the match.
def HasOneUse : Requires<"::mlir::Value($0).hasOneUse()", "a value of the match has another use">,
    Word<"HasOneUse", ["tensor"]>;

/// `(IsConstant $x)`: the value is a constant, or a few ops compute it from constants alone.
def IsConstant : Requires<"tfx::drr::isConstant($0)", "an operand is not a constant">,
    Word<"IsConstant", ["tensor"]>;

/// `(IsComputed $x)`: the value is no constant.
def IsComputed : Requires<"!tfx::drr::isConstant($0)", "an operand is a constant already">,
    Word<"IsComputed", ["tensor"]>;

/// `(VariesByChannel $c, $x)`: the types say that `$c` has one number, or one for each place along the
/// last axis of `$x`, and that it gives `$x` no more axes.
def VariesByChannel : Requires<"tfx::drr::variesByChannel($0, $1)",
                               "an operand does not have one number for each channel">,
    Word<"VariesByChannel", ["tensor tensor"]>;

/// `(HasKnownSizes $x)`: the type has at most one open size, and no size of 0.
def HasKnownSizes : Requires<"tfx::drr::hasKnownSizes($0)", "several sizes are open">,
    Word<"HasKnownSizes", ["tensor"]>;

/// `(HaveAxes<true> $a, $b)`: neither value is a scalar or of unknown rank.
class HaveAxes<bit holds>
    : Variant<"tfx::drr::rankOf($0) > 0 && tfx::drr::rankOf($1) > 0", holds>,
      Word<"HaveAxes", ["tensor tensor"]>,
      Shown<!if(holds, "{} and {} have axes", "{} or {} may be a scalar")>;

/// `(Distinct $indices)`: the indices are known not to repeat.
def Distinct : Requires<OnMatch # "areDistinct($0)",
    "its indices may repeat; take them from tf.Unique, or set assume-unique-indices">,
    Word<"Distinct", ["tensor"]>;

/// `(ShapesBroadcast)`: the static shapes of the operands and variables fit one another.
def ShapesBroadcast : Guard<OnMatch # "shapesBroadcast()",
                            "the shapes of its operands and variables do not fit">;

/// `(RowsBroadcast $indices)`: the same, for these rows of the variables.
class RowsGuard<string test> : Guard<test, "the shapes of its operands and variables do not fit">,
    Word<"RowsBroadcast", ["tensor"]>;
defvar RowsBroadcast = RowsGuard<OnMatch # "shapesBroadcast($0)">;

/// `(HasPlainType $x)`: the elements are of a type that the elementwise ops take, and so are not
/// quantized, variants, 4-bit integers or 8-bit floats.
class TypeGuard<string word, list<TF_Dtype> dtypes, string reason>
    : Guard<DtypeTest<dtypes>.test, reason>, Word<word, ["tensor|list|type"]>;
defvar HasPlainType = TypeGuard<"HasPlainType",
    FloatTypes # ComplexTypes # [DT_INT8, DT_INT16, DT_INT32, DT_INT64,
                                 DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64],
    "the elementwise ops do not take its element type">;

def DtypesAgree : Guard<OnMatch # "dtypesAgree()",
                        "its operands and variables differ in element type">;

#endif // TFX_VOCABULARY_CONDITIONS_TD
