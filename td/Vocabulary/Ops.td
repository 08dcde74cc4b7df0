// The words that make ops and their attributes.

#ifndef TFX_VOCABULARY_OPS_TD
#define TFX_VOCABULARY_OPS_TD

include "Vocabulary/Words.td"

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
class Creates<Op op, list<string> names, string arguments, string function = "createWith">
    : Helper<function, Described<op>.cpp # ", {" #
    !interleave(!foreach(n, names, "\"" # n # "\""), ", ") # "}, " #
    arguments> {
  Op makes = op;
}

class OpWord<string word, string takes, Op op>
    : Creates<op, [], "$0...">, Word<word, [takes]>;
defvar Equal = OpWord<"Equal", "tensor tensor", TF_EqualOp>;
defvar NotEqual = OpWord<"NotEqual", "tensor tensor", TF_NotEqualOp>;

/// `(CastLike x, $like)`: `x` converted to the element type of `$like`, or to a type attribute.
def CastLike : HelperWord<"CastLike", "tensor tensor|list|type", "convert",
                          "$0, tfx::drr::dtypeOf($1)">;

/// `(CastTo<F32> x)`: `x` converted to one of MLIR's types, such as `F32`, `F64`, `I1` or `I32`.
class CastTo<BuildableType type> : HelperWord<"CastTo", "tensor", "convert", "$0, " # type.builderCall>,
    Shown<"CastTo(" # !cast<string>(type) # ", {})">;

/// `(Widen x)`: `x` as f64, or as complex<f64> if it is complex.
def Widen : HelperWord<"Widen", "tensor", "convert",
    "$0, isa<ComplexType>(tfx::drr::dtypeOf($0)) ? Type(ComplexType::get($_builder.getF64Type()))" #
    " : $_builder.getF64Type()">;

/// `(AsInt64 x)`, `(AsUint64 x)`: `x` converted to 64 bits; integers wrap.
def AsInt64 : HelperWord<"AsInt64", "tensor", "convert", "$0, $_builder.getI64Type()">;
def AsUint64 : HelperWord<"AsUint64", "tensor", "convert", "$0, $_builder.getIntegerType(64, false)">;

//===----------------------------------------------------------------------===//
// Attributes of new ops
//===----------------------------------------------------------------------===//

/// `(New<TF_MatMulOp> a, b)`, `(New<TF_MatMulOp, ["transpose_b"]> a, b, $adj_y)`: makes an op from
/// its operands and then the attributes that are named. The others have their defaults. Without
/// `New`, an op is given every attribute, in the order of its ODS. An op with a list of results needs
/// their number: `(New<TF_SplitOp, [], 4> axis, x)` gives a list of four.
class New<Op op, list<string> names = [], int count = 0>
    : Creates<op, names, !if(count, count # ", ", "") # "$0...",
              !if(count, "createListWith", "createWith")> {
  list<string> attributes = names;
  int members = count;
}

class AttributeWord<string word, string kind, string call, string text>
    : NativeCodeCall<"$_builder." # call>, Word<word, [""], kind>, Literal<text>;

/// `(BoolValue<true>)`, `(IntValue<1>)`, `(FloatValue<"0.1">)`, `(StringValue<"SAME">)`,
/// `(IntsValue<[1, 2]>)`, `(StringsValue<["BiasAdd"]>)`, `(TypeOf $like)`: an attribute for a new op.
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
class StringsValue<list<string> values> : AttributeWord<"StringsValue", "array",
    "getStrArrayAttr({" # !interleave(!foreach(v, values, Quoted<v>.literal), ", ") # "})",
    "[" # !interleave(!foreach(v, values, "'" # v # "'"), ", ") # "]">;
def TypeOf : NativeCodeCall<"TypeAttr::get(tfx::drr::dtypeOf($0))">,
    Word<"TypeOf", ["tensor|list"], "type">;

/// `(ToList x)`, `(ToInt x)`: a list attribute with the elements of a constant, row by row; and an
/// integer attribute with the only element of a constant or of a list attribute. `x` may be computed
/// from constants and known shapes. If it is not, the op stays as it is.
def ToList : Helper<"toList">, Word<"ToList", ["tensor"], "array">;
def ToInt : Helper<"item">, Word<"ToInt", ["tensor|array"], "int">;

/// `(NoPolicy)`: leaves the `bad_indices_policy` of a new op unset.
def NoPolicy : NativeCodeCall<"::mlir::StringAttr()">, Word<"NoPolicy", [""], "string">;

#endif // TFX_VOCABULARY_OPS_TD
