// The words that decompositions are written in. Every other .td file in this folder is compiled
// into the decomposition passes. The `///` comments here are the reference in docs/generated.
//
// A new word is a class or a `defvar`, never a `def`, so that a pattern may have the same name.

#ifndef TFX_DECOMPOSITIONS_VOCABULARY_TD
#define TFX_DECOMPOSITIONS_VOCABULARY_TD

include "Dialect/TF/TFAddedOps.td"
include "Dialect/TF/TFGeneratedOps.td"
include "Dialect/TF/TFOps.td"
include "mlir/IR/PatternBase.td"

// How the generated docs print a word that has template arguments; `{}` is an operand.
class Shown<string text> {
  string shown = text;
}

// What a word may be given, and what it gives, so that a mistake is reported before C++ sees it.
// tools/tfx_patterns/mistakes.py defines the kinds.
class Word<string spelling, list<string> operandKinds, string resultKind = "tensor"> {
  string word = spelling;
  list<string> takes = operandKinds;
  string gives = resultKind;
}

// Calls a function of include/tfx/Transforms/Vocabulary.h.
class Helper<string function, string arguments = "$0...">
    : NativeCodeCall<"::mlir::tfx::drr::" # function # "($_builder, $_loc, " # arguments # ")">;

class HelperWord<string word, string takes, string function, string arguments = "$0...">
    : Helper<function, arguments>, Word<word, [takes]>;

defvar OnMatch = "::mlir::tfx::drr::Match($_builder, matched).";

// Users' text as a C++ string, which DRR leaves alone.
class Quoted<string text> {
  string literal = "R\"tfx(" # !subst("$", "$$", text) # ")tfx\"";
}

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
/// that no kernel takes. Any other condition must both hold and fail during the check.
class Guard<string test, string reason> : Requires<test, reason>;

/// `Variant<"C++ test", holds>`: a condition that picks one of an op's patterns, and has no reason.
/// Those below take `false` as their last template argument to say the opposite.
class Variant<string test, bit holds> : Condition<CPred<!if(holds, "", "!") # "(" # test # ")">, "">;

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

/// `(RankIs<n> $x)`, `(HasRankAbove<n, true> $x)`: the type says that the rank is `n`, or above it.
class RankIs<int n, bit holds = true>
    : VariantWord<"RankIs", "tensor", "tfx::drr::rankOf($0) == " # n, holds,
                  "the rank of {} % known to be " # n>;
class HasRankAbove<int n, bit holds>
    : VariantWord<"HasRankAbove", "tensor", "tfx::drr::rankOf($0) > " # n, holds,
                  "the rank of {} % known to be above " # n>;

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

//===----------------------------------------------------------------------===//
// Tolerances and domains
//===----------------------------------------------------------------------===//

// It stands among a pattern's conditions, but only the check and the docs read it.
class Statement<string statementKind, string why, list<TF_Dtype> forDtypes> {
  string kind = statementKind;
  string reason = why;
  list<string> dtypes = !foreach(dtype, forDtypes, dtype.name);
}

/// `(Tolerance<n, "reason">)`: results may differ from the kernel's by `n` epsilons of their own
/// size. The words of this section stand among a pattern's conditions, do not change which ops it
/// rewrites, and most take as a last template argument the types that they are limited to.
class Tolerance<int n, string reason, list<TF_Dtype> dtypes = []>
    : Statement<"tolerance", reason, dtypes>, Shown<"within " # n # " epsilons"> {
  int amount = n;
}

/// `(AbsoluteTolerance<n, "reason">)`: results may also differ by `n` epsilons of 1.
class AbsoluteTolerance<int n, string reason, list<TF_Dtype> dtypes = []>
    : Statement<"absolute", reason, dtypes>, Shown<"within " # n # " epsilons of 1"> {
  int amount = n;
}

/// `(Inexact<Pow, n, "reason">)`: results may also differ by as much as they move when each such op
/// of the pattern is off by `n` epsilons. That is far more where its values then cancel.
class Inexact<Op op, int n, string reason> : Statement<"inexact", reason, []>,
    Shown<"within what follows if each tf." # op.opName # " is off by " # n # " epsilons"> {
  string inexactOp = op.opName;
  int amount = n;
}

/// `(NotNaN<"reason"> $a, $b)`, `(Finite<"reason"> $a, $b)`: the pattern gives the kernel's values
/// only for such operands. A domain that names no operand is about all of them.
class NotNaN<string reason, list<TF_Dtype> dtypes = []>
    : Statement<"not-nan", reason, dtypes>, Shown<"no NaN in {}">;
class Finite<string reason, list<TF_Dtype> dtypes = []>
    : Statement<"finite", reason, dtypes>, Shown<"only finite values in {}">;

/// `(Within<"0", "1e4", "reason"> $a)`: the same, for values from the one to the other.
class Within<string low, string high, string reason, list<TF_Dtype> dtypes = []>
    : Statement<"within", reason, dtypes>, Shown<"only values from " # low # " to " # high # " in {}"> {
  list<string> numbers = [low, high];
}

/// `(Moderate<n, "reason"> $a)`: the same, for values of which any `n` can be multiplied without
/// overflow or underflow.
class Moderate<int n, string reason, list<TF_Dtype> dtypes = []>
    : Statement<"moderate", reason, dtypes>,
      Shown<"only values in {} of which " # n # " multiply without overflow or underflow"> {
  int amount = n;
}

/// `(NotEmpty<"reason"> $a)`, `(EmptyOnlyIfStatic<"reason"> $a)`: the same, for tensors that have
/// elements, and for those and the empty ones of a static shape.
class NotEmpty<string reason, list<TF_Dtype> dtypes = []>
    : Statement<"not-empty", reason, dtypes>, Shown<"no empty {}">;
class EmptyOnlyIfStatic<string reason, list<TF_Dtype> dtypes = []>
    : Statement<"static-empty", reason, dtypes>, Shown<"no empty {} unless its shape is static">;

/// `(RankUpTo<n, "reason"> $a)`: the same, for tensors of at most `n` axes.
class RankUpTo<int n, string reason> : Statement<"rank", reason, []>,
    Shown<"at most " # n # " axes in {}"> {
  int amount = n;
}

/// `Selectable<"x">.conditions`: the limit of a pattern that uses `Select` on values like `$x`.
class Selectable<string operand> {
  list<dag> conditions = [
    !dag(Guard<"tfx::drr::rankOf($0) <= 8", "it has more axes than tf.SelectV2 takes">, ?, [operand]),
    !dag(RankUpTo<8, "tf.SelectV2 raises on more, and an unranked type hides them">, ?, [operand])];
}

/// `ModerateIfComplex`: the domain of a formula that multiplies or divides complex numbers.
defvar ModerateIfComplex = (Moderate<8,
    "at the ends of the range, complex arithmetic depends on the kernel's vector width",
    ComplexTypes>);

/// `(Unspecified<["result"], "reason">)`: the kernel gives these results no defined value.
class Unspecified<list<string> results, string reason> : Statement<"unspecified", reason, []>,
    Shown<"any value for " # !interleave(results, " and ")> {
  list<string> names = results;
}

/// `(Unvaried<["attribute"], "reason">)`: the check need not find a second value for these.
class Unvaried<list<string> attributes, string reason> : Statement<"unvaried", reason, []>,
    Shown<"checked with one value of " # !interleave(attributes, " and ")> {
  list<string> names = attributes;
}

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

// Matches every use of `op`.
class AnyUseOf<Op op> {
  dag source = !setdagopname(
      !dag(op, ?, !foreach(i, !range(!size(op.arguments)), !getdagname(op.arguments, i))),
      "matched");
}

class ResultAt<int position> : NativeCodeCall<OnMatch # "result($_loc, " # position # ", $0)">,
    Word<"Result", ["tensor"]>;

/// `(Result x)`: as one of the last steps, gives an earlier value as a result.
def Result : ResultAt<0>;

/// `Decompose<Op, [steps], [conditions]>`: a pattern for `Op`. Its operands and attributes have
/// their ODS names, as in `$grad`. The steps run in order, and the last ones give the results, one
/// each. `(Add:$name ...)` names a value for later steps. `$matched` is the op's old result, or
/// `$matched__0` the first of several; only its type may be used.
class Decompose<Op op, list<dag> steps, list<dag> conditions = []> : Pattern<
    AnyUseOf<op>.source,
    // DRR gives an op that makes a result that result's type. This does the same for a word.
    !foreach(i, !range(steps), !cond(
        !lt(!add(i, !size(op.results)), !size(steps)): steps[i],
        !not(!isa<NativeCodeCall>(!getdagop(steps[i]))): steps[i],
        !isa<ResultAt>(!getdagop(steps[i])):
            !setdagop(steps[i], ResultAt<!sub(!add(i, !size(op.results)), !size(steps))>),
        true: (ResultAt<!sub(!add(i, !size(op.results)), !size(steps))> steps[i]))),
    !filter(c, conditions, !not(!isa<Statement>(!getdagop(c)))) # [(DtypesAgree)]> {
  list<dag> statements = !filter(c, conditions, !isa<Statement>(!getdagop(c)));
}

/// `def Mine : Decompose<...>, Overrides<["ApplyAdam"]>`: tries the pattern before those of these
/// names or ops. Without it, built-in patterns are tried first, and others in the order of their
/// names.
class Overrides<list<string> names> {
  list<string> overrides = names;
}

/// `def : OptIn<"name">;`: the patterns of this file are off unless `with=name` turns them on.
class OptIn<string name> {
  string family = name;
}

// Marks a file whose patterns come with tfx-opt.
class BuiltIn;

/// `(Just $x)`: `$x` itself, since a bare name cannot be a template argument.
def Just : NativeCodeCall<"$0">, Word<"Just", ["any"], "same">;

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

/// `(Read $var)`, `(Read $var, rows)`: a variable's value, or some of its rows.
def Read : NativeCodeCall<OnMatch # "read($_loc, $0...)">,
    Word<"Read", ["variable", "variable tensor|rows"]>;

/// `(Store $var, value)`, `(Store $var, rows, value)`: assigns a variable, or some of its rows.
def Store : NativeCodeCallVoid<OnMatch # "store($_loc, $0...)">,
    Word<"Store", ["variable tensor", "variable tensor|rows tensor"], "nothing">;

/// `(AllRows)`: as `rows`, the whole variable.
def AllRows : NativeCodeCall<"::mlir::Value()">, Word<"AllRows", [""], "rows">;

/// `(ScattersIntoElements $var)`: the domain of a pattern that stores rows.
defvar ScattersIntoElements =
    EmptyOnlyIfStatic<"the tensor scatter kernels raise on a tensor without elements">;

// The registry lets TensorFlow's optimizers take integers, but no kernel does, nor does `Sqrt`.
class OptimizerType<Op op> {
  list<dag> conditions = !if(!lt(!find(op.opName, "Apply"), 0), [],
      [!dag(TypeGuard<"HasOptimizerType", FloatTypes # ComplexTypes,
                      "no kernel takes its element type">,
            ?, [!if(!lt(!find(op.opName, "GradientDescent"), 0), "lr", "alpha")])]);
}

/// `Update<Op, rows, [steps], [conditions]>`: an optimizer's step. It requires shapes that fit,
/// and distinct indices if `rows` is `(Just $indices)` rather than `(AllRows)`.
class Update<Op op, dag rows, list<dag> steps, list<dag> conditions = []>
    : Decompose<op, steps, conditions # OptimizerType<op>.conditions # !if(!empty(rows),
        [(ShapesBroadcast)],
        [(Distinct $indices), (RowsBroadcast $indices),
         !dag(ScattersIntoElements, ?, [!getdagname(op.arguments, 0)])])>;

/// `Twin<"Name", sparse>`: one of an optimizer's two ops, the dense ResourceApplyName or the sparse
/// ResourceSparseApplyName. `.op` is the op, and `.rows`, `.name` and `.isSparse` go with it.
class Twin<string optimizer, bit sparse> {
  string name = !if(sparse, "SparseApply", "Apply") # optimizer;
  Op op = !cast<Op>("TF_Resource" # name # "Op");
  bit isSparse = sparse;
  dag rows = !if(sparse, (Just $indices), (AllRows));
}

/// `RoughRsqrt<twin>.limits`: the tolerance of an optimizer that uses `Rsqrt`.
class RoughRsqrt<Twin twin> {
  list<dag> limits = !if(twin.isSparse,
      [(Inexact<TF_RsqrtOp, 4, "it approximates in long vectors, and the kernel goes row by row">)],
      []<dag>);
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// `Add`, `Sub`, `Mul`, `Div`, `Pow`, `Max`, `Min`, `Neg`, `Abs`, `Sign`, `Square`, `Sqrt`, `Rsqrt`,
/// `Exp`, `Expm1`, `Log`, `Log1p`, `Tanh`, `Sigmoid`, `Floor`, `ZerosLike`: the elementwise ops. Any
/// other op is `TF_NameOp`.
defvar Add = TF_AddV2Op;
defvar Sub = TF_SubOp;
defvar Mul = TF_MulOp;
defvar Div = TF_DivOp;
defvar Pow = TF_PowOp;
defvar Max = TF_MaximumOp;
defvar Min = TF_MinimumOp;
defvar Neg = TF_NegOp;
defvar Abs = TF_AbsOp;
defvar Sign = TF_SignOp;
defvar Square = TF_SquareOp;
defvar Sqrt = TF_SqrtOp;
defvar Rsqrt = TF_RsqrtOp;
defvar Exp = TF_ExpOp;
defvar Expm1 = TF_Expm1Op;
defvar Log = TF_LogOp;
defvar Log1p = TF_Log1pOp;
defvar Tanh = TF_TanhOp;
defvar Sigmoid = TF_SigmoidOp;
defvar Floor = TF_FloorOp;
defvar ZerosLike = TF_ZerosLikeOp;

/// `Less`, `LessEqual`, `Greater`, `GreaterEqual`, `Equal`, `NotEqual`, `LogicalAnd`, `LogicalOr`,
/// `LogicalNot`, `Select`: the elementwise tests, and the choice by one.
defvar Less = TF_LessOp;
defvar LessEqual = TF_LessEqualOp;
defvar Greater = TF_GreaterOp;
defvar GreaterEqual = TF_GreaterEqualOp;
defvar LogicalAnd = TF_LogicalAndOp;
defvar LogicalOr = TF_LogicalOrOp;
defvar LogicalNot = TF_LogicalNotOp;
defvar Select = TF_SelectV2Op;

// Makes `op` from `arguments`, of which the last are the attributes `names`.
class Creates<Op op, list<string> names, string arguments> : Helper<"createWith",
    "\"tf." # op.opName # "\", {" # !interleave(!foreach(n, names, "\"" # n # "\""), ", ") # "}, " #
    arguments> {
  Op makes = op;
}

class OpWord<string word, string takes, Op op>
    : Creates<op, [], "$0...">, Word<word, [takes]>;
defvar Equal = OpWord<"Equal", "tensor tensor", TF_EqualOp>;
defvar NotEqual = OpWord<"NotEqual", "tensor tensor", TF_NotEqualOp>;

/// `(Fold<Add> $inputs)`: combines the values of a variadic operand from left to right.
class Fold<Op op> : HelperWord<"Fold", "list", "fold", "\"tf." # op.opName # "\", $0">,
    Shown<"Fold(" # op.opName # ", {})"> {
  Op makes = op;
}

class ListWord<string word, string takes, string gives, string expression>
    : NativeCodeCall<expression>, Word<word, [takes], gives>;

/// `(First $inputs)`: the first value of a variadic operand.
defvar First = ListWord<"First", "list", "tensor", "::mlir::Value(*$0.begin())">;

/// `(List a, b, ...)`: these values, as a variadic operand of a new op.
defvar List = ListWord<"List", "tensor...", "list", "::llvm::SmallVector<::mlir::Value>{$0...}">;

/// `(CastLike x, $like)`: `x` converted to the element type of `$like`, or to a type attribute.
def CastLike : HelperWord<"CastLike", "tensor tensor|list|type", "convert",
                          "$0, tfx::drr::dtypeOf($1)">;

/// `(CastTo<F32> x)`: `x` converted to one of MLIR's types, such as `F32`, `F64`, `I1` or `I32`.
class CastTo<BuildableType type> : HelperWord<"CastTo", "tensor", "convert", "$0, " # type.builderCall>,
    Shown<"CastTo(" # !cast<string>(type) # ", {})">;

/// `(Widen x)`: `x` as f64, or as complex<f64> if it is complex.
def Widen : HelperWord<"Widen", "tensor", "widen">;

/// `(AsInt64 x)`, `(AsUint64 x)`: `x` converted to 64 bits; integers wrap.
def AsInt64 : HelperWord<"AsInt64", "tensor", "convert", "$0, $_builder.getI64Type()">;
def AsUint64 : HelperWord<"AsUint64", "tensor", "convert", "$0, $_builder.getIntegerType(64, false)">;

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

// The docs print such a word as its value, also where a step gives it a name.
class Literal<string text> : Shown<text>;

/// `(Scalar<n> $like)`: the integer `n`, with the element type of `$like`.
class Scalar<int n> : HelperWord<"Scalar", "tensor", "scalarLike", n # ", $0">,
    Literal<!cast<string>(n)> {
  list<string> numbers = [!cast<string>(n)];
}

/// `(Float<"0.5"> $like)`: any number, also `inf`, `-inf` or `nan`, with the element type of `$like`.
class Float<string number>
    : HelperWord<"Float", "tensor", "floatLike",
                 "::llvm::APFloat(::llvm::APFloat::IEEEdouble(), \"" # number #
                 "\").convertToDouble(), $0">, Literal<number> {
  list<string> numbers = [number];
}

/// `(Index<n>)`, `(Indices<[a, b]>)`: an i64 scalar or vector.
class Index<int n> : HelperWord<"Index", "", "index", !cast<string>(n)>, Literal<!cast<string>(n)>;
class Indices<list<int> values>
    : HelperWord<"Indices", "", "indices", "{" # !interleave(values, ", ") # "}">,
      Literal<"[" # !interleave(values, ", ") # "]">;

/// `(Text<"words">)`: a string scalar.
class Text<string words> : HelperWord<"Text", "", "text", "\"" # words # "\"">,
    Literal<"'" # words # "'">;

/// `(Constant $attribute)`, `(Constant $attribute, $like)`: an attribute as a tensor, and a list as a
/// vector. Integers are i64 and floats f32, or they have the element type of `$like`.
def Constant : Helper<"constant">, Word<"Constant", ["attribute", "attribute tensor"]>;

//===----------------------------------------------------------------------===//
// Attributes of new ops
//===----------------------------------------------------------------------===//

/// `(New<TF_MatMulOp> a, b)`, `(New<TF_MatMulOp, ["transpose_b"]> a, b, $adj_y)`: makes an op from
/// its operands and then the attributes that are named. The others have their defaults. Without
/// `New`, an op is given every attribute, in the order of its ODS.
class New<Op op, list<string> names = []> : Creates<op, names, "$0..."> {
  list<string> attributes = names;
}

class AttributeWord<string word, string kind, string call, string text>
    : NativeCodeCall<"$_builder." # call>, Word<word, [""], kind>, Literal<text>;

/// `(BoolValue<true>)`, `(IntValue<1>)`, `(FloatValue<"0.1">)`, `(StringValue<"SAME">)`,
/// `(IntsValue<[1, 2]>)`: an attribute for a new op.
class BoolValue<bit value> : AttributeWord<"BoolValue", "bool",
    "getBoolAttr(" # !if(value, "true", "false") # ")", !if(value, "true", "false")>;
class IntValue<int n>
    : AttributeWord<"IntValue", "int", "getI64IntegerAttr(" # n # ")", !cast<string>(n)>;
class FloatValue<string number> : AttributeWord<"FloatValue", "float",
    "getF32FloatAttr(::llvm::APFloat(::llvm::APFloat::IEEEsingle(), \"" # number #
    "\").convertToFloat())", number> {
  list<string> numbers = [number];
}
class StringValue<string value> : AttributeWord<"StringValue", "string",
    "getStringAttr(" # Quoted<value>.literal # ")", "'" # value # "'">;
class IntsValue<list<int> values> : AttributeWord<"IntsValue", "array",
    "getI64ArrayAttr({" # !interleave(values, ", ") # "})", "[" # !interleave(values, ", ") # "]">;

/// `(NoPolicy)`: leaves the `bad_indices_policy` of a new op unset.
def NoPolicy : NativeCodeCall<"::mlir::StringAttr()">, Word<"NoPolicy", [""], "string">;

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

class Reduction<string word, Op op, bit keep>
    : Creates<op, ["keep_dims"], "$0, $1, $_builder.getBoolAttr(" # !if(keep, "true", "false") # ")">,
      Word<word, ["tensor tensor"]>, Shown<word # "({}, {}" # !if(keep, ", keep_dims)", ")")>;

/// `(ReduceSum x, axes)`, `ReduceMean`, `ReduceProd`, `ReduceMax`, `ReduceMin`: reduces `x` along
/// some axes. `(ReduceSum<KeepDims> x, axes)` keeps those axes, with size 1.
defvar KeepDims = true;
class ReduceSum<bit keep> : Reduction<"ReduceSum", TF_SumOp, keep>;
class ReduceMean<bit keep> : Reduction<"ReduceMean", TF_MeanOp, keep>;
class ReduceProd<bit keep> : Reduction<"ReduceProd", TF_ProdOp, keep>;
class ReduceMax<bit keep> : Reduction<"ReduceMax", TF_MaxOp, keep>;
class ReduceMin<bit keep> : Reduction<"ReduceMin", TF_MinOp, keep>;
defvar ReduceSum = ReduceSum<false>;
defvar ReduceMean = ReduceMean<false>;
defvar ReduceProd = ReduceProd<false>;
defvar ReduceMax = ReduceMax<false>;
defvar ReduceMin = ReduceMin<false>;

/// `(LastAxis)`, `(AllAxes x)`: as `axes`, the last one, or all that `x` has.
defvar LastAxis = Index<-1>;
defvar AllAxes = HelperWord<"AllAxes", "tensor", "allAxes">;

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

/// `(ShapeOf x)`, `(SizeOf x)`, `(RankOf x)`: the shape of `x`, its number of elements and its
/// number of axes, as i64. Each is a constant if the type of `x` tells it, and so is a `Slice` or a
/// `Concat` of such constants.
def ShapeOf : HelperWord<"ShapeOf", "tensor", "shapeOf">;
def SizeOf : HelperWord<"SizeOf", "tensor", "sizeOf">;
defvar RankOf = HelperWord<"RankOf", "tensor", "rankOf">;

/// `(Reshape x, shape)`, `(BroadcastTo x, shape)`: `x` in another shape. They make no op if `x` is
/// known to have it.
defvar Reshape = HelperWord<"Reshape", "tensor tensor", "reshape">;
defvar BroadcastTo = HelperWord<"BroadcastTo", "tensor tensor", "broadcastTo">;

/// `(Transpose x, order)`, `(ExpandDims x, axis)`: `x` with its axes in another order, or with one
/// more.
defvar Transpose = TF_TransposeOp;
defvar ExpandDims = TF_ExpandDimsOp;

/// `(AlongAxis<n> vector, x)`: `vector`, shaped so that it broadcasts along axis `n` of `x`.
class AlongAxis<int n> : HelperWord<"AlongAxis", "tensor tensor", "alongAxis", n # ", $0, $1">,
    Shown<"({} along axis " # n # " of {})">;

/// `(Range n)`: the i64 vector from 0 up to `n`.
def Range : HelperWord<"Range", "tensor", "range">;

/// `(Rows x, indices)`: some rows of `x`.
def Rows : HelperWord<"Rows", "tensor tensor", "rowsOf">;

/// `(FirstRow x)`: `x` cut to one row, or to none if it has none.
defvar FirstRow = HelperWord<"FirstRow", "tensor", "firstRow">;

/// `(Slice<begin, size> x)`: part of a vector. A size of -1 takes the rest.
class Slice<int begin, int size> : HelperWord<"Slice", "tensor", "slice", "$0, " # begin # ", " # size>,
    Shown<"{}[" # begin # ":" # !if(!lt(size, 0), "", !cast<string>(!add(begin, size))) # "]">;

/// `(Concat a, b, ...)`: joins tensors along their first axis.
def Concat : HelperWord<"Concat", "tensor...", "concat", "{$0...}">;

/// `(Column x)`: `x` with a last axis of size 1, which makes row numbers scatter indices.
def Column : HelperWord<"Column", "tensor", "column">;

#endif // TFX_DECOMPOSITIONS_VOCABULARY_TD
