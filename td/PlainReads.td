// Reads that freezing turns into ReadVariableOp, and that the decomposition passes leave alone.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

// A constant is never copied on read.
def DisableCopyOnRead : Decompose<TF_DisableCopyOnReadOp, []>;

def ReadEach : Helper<"readEach">, Word<"ReadEach", ["list list"], "list">;
def OneEach : Guard<"$0.size() == $1.size()", "it needs one result for each handle">;

def ReadVariables : Decompose<TF__ReadVariablesOp, [(ReadEach $resources, $matched)],
  [(OneEach $resources, $matched)]>;
