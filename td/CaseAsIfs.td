// For -tfx-legalize, where a target has If and no Case. tfx-check cannot run an op that names
// functions, so test/Numerics/targets_test.py compares this one.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

def TestEachIndex : NativeCodeCall<"::mlir::tfx::drr::testEachIndex($_builder, matched)">,
    Word<"TestEachIndex", [""], "list">;

def CaseAsIfs : Decompose<TF_CaseOp, [(TestEachIndex)]>;
