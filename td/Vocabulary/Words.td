// What the words of the other files are made of.

#ifndef TFX_VOCABULARY_WORDS_TD
#define TFX_VOCABULARY_WORDS_TD

include "Dialect/TF/TFAddedOps.td"
include "Dialect/TF/TFGeneratedOps.td"
include "Dialect/TF/TFOps.td"
include "Vocabulary/Docs.td"
include "mlir/IR/PatternBase.td"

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

#endif // TFX_VOCABULARY_WORDS_TD
