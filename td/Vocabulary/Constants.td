// The words that make constants.

#ifndef TFX_VOCABULARY_CONSTANTS_TD
#define TFX_VOCABULARY_CONSTANTS_TD

include "Vocabulary/Words.td"

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

/// `(Scalar<n> $like)`: the integer `n`, with the element type of `$like`.
class Scalar<int n> : HelperWord<"Scalar", "tensor", "constant",
                                 "$_builder.getI64IntegerAttr(" # n # "), $0">,
    Literal<!cast<string>(n)> {
  list<string> numbers = [!cast<string>(n)];
}

/// `(Float<"0.5"> $like)`: any number, also `inf`, `-inf` or `nan`, with the element type of `$like`.
class Float<string number>
    : HelperWord<"Float", "tensor", "constant",
                 "$_builder.getFloatAttr($_builder.getF64Type(), " #
                 "::llvm::APFloat(::llvm::APFloat::IEEEdouble(), \"" # number # "\")), $0">,
      Literal<number> {
  list<string> numbers = [number];
}

/// `(Index<n>)`, `(Indices<[a, b]>)`: an i64 scalar or vector.
class Index<int n> : HelperWord<"Index", "", "index", !cast<string>(n)>, Literal<!cast<string>(n)>;
class Indices<list<int> values>
    : HelperWord<"Indices", "", "indices", "{" # !interleave(values, ", ") # "}">,
      Literal<"[" # !interleave(values, ", ") # "]">;

/// `(Text<"words">)`: a string scalar.
class Text<string words> : HelperWord<"Text", "", "constant",
                                      "$_builder.getStringAttr(" # Quoted<words>.literal # ")">,
    Literal<"'" # words # "'">;

/// `(Constant $attribute)`, `(Constant $attribute, $like)`: an attribute as a tensor, and a list as a
/// vector. Integers are i64 and floats f32, or they have the element type of `$like`.
def Constant : Helper<"constant">, Word<"Constant", ["attribute", "attribute tensor"]>;

#endif // TFX_VOCABULARY_CONSTANTS_TD
