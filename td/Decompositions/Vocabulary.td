// The words that decompositions are written in. Every other .td file in this folder is compiled
// into the decomposition passes. The `///` comments here are the reference in docs/generated.

#ifndef TFX_DECOMPOSITIONS_VOCABULARY_TD
#define TFX_DECOMPOSITIONS_VOCABULARY_TD

include "Dialect/TF/TFGeneratedOps.td"
include "Dialect/TF/TFOps.td"
include "mlir/IR/PatternBase.td"

// How the generated docs print a word that has template arguments; `{}` is an operand.
class Shown<string text> {
  string shown = text;
}

// Calls a function of include/tfx/Transforms/Vocabulary.h.
class Helper<string function, string arguments = "$0...">
    : NativeCodeCall<"::mlir::tfx::drr::" # function # "($_builder, $_loc, " # arguments # ")">;

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

/// `Requires<"C++ test", "reason">`: a condition. An op that fails it is left, with the reason.
class Requires<string test, string reason> : Constraint<CPred<test>, reason>;

/// `Variant<"C++ test", holds>`: picks one of an op's patterns, and is never a reason to give.
class Variant<string test, bit holds> : Constraint<CPred<!if(holds, "", "!") # "(" # test # ")">>;

/// `(Is<true> $attribute)`: the variant for a boolean attribute's value.
class Is<bit value> : Variant<"$0.getValue()", value>, Shown<"{} is " # !if(value, "true", "false")>;

/// `(HaveAxes<true> $a, $b)`: the variant where neither value is a scalar or of unknown rank.
class HaveAxes<bit holds>
    : Variant<"tfx::drr::rankOf($0) > 0 && tfx::drr::rankOf($1) > 0", holds>,
      Shown<!if(holds, "{} and {} have axes", "{} or {} may be a scalar")>;

/// `(HasRankAbove<n, true> $x)`: the variant where the type says that the rank is above `n`.
class HasRankAbove<int n, bit holds> : Variant<"tfx::drr::rankOf($0) > " # n, holds>,
    Shown<"the rank of {} is " # !if(holds, "", "not ") # "known to be above " # n>;

/// `(IsInteger<true> $x)`: the variant for integer elements.
class IsInteger<bit holds> : Variant<"tfx::drr::dtypeOf($0).isInteger()", holds>,
    Shown<"{} is " # !if(holds, "", "not ") # "an integer">;

/// `(Distinct $indices)`: the indices are known not to repeat.
def Distinct : Requires<"tfx::drr::areDistinct($_builder, $0)",
    "its indices may repeat; take them from tf.Unique, or set assume-unique-indices">;

/// `(ShapesBroadcast)`: the static shapes of the operands and variables fit one another.
def ShapesBroadcast : Requires<"tfx::drr::shapesBroadcast($_builder)",
                               "the shapes of its operands and variables do not fit">;

def DtypesAgree : Requires<"tfx::drr::dtypesAgree($_builder)",
                           "its operands and variables differ in element type">;

//===----------------------------------------------------------------------===//
// Patterns
//===----------------------------------------------------------------------===//

// Matches every use of `op`.
class AnyUseOf<Op op> {
  dag source = !dag(op, ?, !foreach(i, !range(!size(op.arguments)), !getdagname(op.arguments, i)));
}

/// `Decompose<Op, [steps], [conditions]>`: a pattern for `Op`. Its operands and attributes have
/// their ODS names, as in `$grad`. If the op has a result, the last step gives it.
class Decompose<Op op, list<dag> steps, list<dag> conditions = []>
    : Pattern<AnyUseOf<op>.source, steps, conditions # [(DtypesAgree)]>;

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

/// `(Read $var)`, `(Read $var, rows)`: a variable's value, or some of its rows.
def Read : Helper<"read">;

/// `(Store $var, value)`, `(Store $var, rows, value)`: assigns a variable, or some of its rows.
def Store : NativeCodeCallVoid<"::mlir::tfx::drr::store($_builder, $_loc, $0...)">;

/// `(AllRows)`: as `rows`, the whole variable.
def AllRows : NativeCodeCall<"::mlir::Value()">;

/// `(Just $x)`: `$x` itself, since a bare name cannot be a template argument.
def Just : NativeCodeCall<"$0">;

/// `(Result x)`: as the last step, returns an earlier value.
def Result : Helper<"result">;

/// `Update<Op, rows, [steps], [conditions]>`: an optimizer's step. With `(AllRows)` it requires
/// shapes that fit, and with `(Just $indices)` distinct indices.
class Update<Op op, dag rows, list<dag> steps, list<dag> conditions = []>
    : Decompose<op, steps, conditions # [!if(!empty(rows), (ShapesBroadcast), (Distinct $indices))]>;

/// `Twin<"Name", sparse>`: `.op` is ResourceApplyName or ResourceSparseApplyName, and `.rows` and
/// `.name` go with it.
class Twin<string optimizer, bit sparse> {
  string name = !if(sparse, "SparseApply", "Apply") # optimizer;
  Op op = !cast<Op>("TF_Resource" # name # "Op");
  dag rows = !if(sparse, (Just $indices), (AllRows));
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

/// `Add`, `Sub`, `Mul`, `Div`, `Pow`, `Max`, `Min`, `Less`, `Greater`, `Select`, `Neg`, `Abs`,
/// `Sign`, `Square`, `Sqrt`, `Rsqrt`, `Exp`: the elementwise ops. Any other op is `TF_NameOp`.
defvar Add = TF_AddV2Op;
defvar Sub = TF_SubOp;
defvar Mul = TF_MulOp;
defvar Div = TF_DivOp;
defvar Pow = TF_PowOp;
defvar Max = TF_MaximumOp;
defvar Min = TF_MinimumOp;
defvar Less = TF_LessOp;
defvar Greater = TF_GreaterOp;
defvar Select = TF_SelectV2Op;
defvar Neg = TF_NegOp;
defvar Abs = TF_AbsOp;
defvar Sign = TF_SignOp;
defvar Square = TF_SquareOp;
defvar Sqrt = TF_SqrtOp;
defvar Rsqrt = TF_RsqrtOp;
defvar Exp = TF_ExpOp;

/// `(Scalar<n> $like)`: the integer `n`, with the element type of `$like`.
class Scalar<int n> : Helper<"scalarLike", n # ", $0">, Shown<!cast<string>(n)>;

/// `(Constant $attribute)`: an integer attribute as an i64 scalar.
def Constant : Helper<"index", "$0.getInt()">;

/// `(Text<"words">)`: a string scalar.
class Text<string words> : Helper<"text", "\"" # words # "\"">, Shown<"'" # words # "'">;

/// `(CastLike x, $like)`: `x` converted to the element type of `$like`.
def CastLike : Helper<"convert", "$0, tfx::drr::dtypeOf($1)">;

/// `(Widen x)`: `x` as f64, or as complex<f64> if it is complex.
def Widen : Helper<"widen">;

/// `(AsInt64 x)`, `(AsUint64 x)`: `x` converted to 64 bits; integers wrap.
def AsInt64 : Helper<"convert", "$0, $_builder.getI64Type()">;
def AsUint64 : Helper<"convert", "$0, $_builder.getIntegerType(64, false)">;

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

/// `(Index<n>)`, `(Indices<[a, b]>)`: an i64 scalar or vector.
class Index<int n> : Helper<"index", !cast<string>(n)>, Shown<!cast<string>(n)>;
class Indices<list<int> values> : Helper<"indices", "{" # !interleave(values, ", ") # "}">,
    Shown<"[" # !interleave(values, ", ") # "]">;

/// `(ShapeOf x)`: the shape of `x`, as i64.
def ShapeOf : Helper<"shapeOf">;

/// `(SizeOf x)`: the number of elements of `x`, as i64.
def SizeOf : Helper<"sizeOf">;

/// `(Range n)`: the i64 vector from 0 up to `n`.
def Range : Helper<"range">;

/// `(Rows x, indices)`: some rows of `x`.
def Rows : Helper<"rowsOf">;

/// `(Slice<begin, size> x)`: part of a vector. A size of -1 takes the rest.
class Slice<int begin, int size> : Helper<"slice", "$0, " # begin # ", " # size>,
    Shown<"{}[" # begin # ":" # !if(!lt(size, 0), "", !cast<string>(!add(begin, size))) # "]">;

/// `(Concat a, b, ...)`: joins tensors along their first axis.
def Concat : Helper<"concat", "{$0...}">;

/// `(Column x)`: `x` with a last axis of size 1, which makes row numbers scatter indices.
def Column : Helper<"column">;

/// `(NoPolicy)`: leaves the `bad_indices_policy` of a new op unset.
def NoPolicy : NativeCodeCall<"::mlir::StringAttr()">;

#endif // TFX_DECOMPOSITIONS_VOCABULARY_TD
