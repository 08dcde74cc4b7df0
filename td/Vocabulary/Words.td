// What the words of the other files are made of.

#ifndef TFX_VOCABULARY_WORDS_TD
#define TFX_VOCABULARY_WORDS_TD

include "Dialect/TF/TFRegistry.td"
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

// Calls a function of include/tfx/Rewrite/Vocabulary.h.
class Helper<string function, string arguments = "$0...">
    : NativeCodeCall<"::mlir::tfx::drr::" # function # "($_builder, $_loc, " # arguments # ")">;

class HelperWord<string word, string takes, string function, string arguments = "$0...">
    : Helper<function, arguments>, Word<word, [takes]>;

// Has the C++ of a file's patterns include a header, for the functions of further words.
class CppHeader<string path> {
  string header = path;
}

// An op outside ODS that a file of patterns names. tfx_patterns/declarations.py declares it.
def TF_UndeclaredDialect : TF_DialectBase {
  let cppNamespace = "undeclared";
  let usePropertiesForAttributes = 0;
}
class TF_UndeclaredOp<string mnemonic, list<Trait> traits> : Op<TF_UndeclaredDialect, mnemonic, traits>;
include "Vocabulary/UndeclaredOps.td"

// The op as a C++ OpDescription.
class Described<Op op> {
  string cpp = !if(!isa<TF_UndeclaredOp>(op),
                   "undeclared::" # !substr(!cast<string>(op), 3) # "::kDescription",
                   "{\"tf." # op.opName # "\"}");
}

defvar OnMatch = "::mlir::tfx::drr::Match($_builder, matched).";

// Users' text as a C++ string, which DRR leaves alone.
class Quoted<string text> {
  string literal = "R\"tfx(" # !subst("$", "$$", text) # ")tfx\"";
}

#endif // TFX_VOCABULARY_WORDS_TD
