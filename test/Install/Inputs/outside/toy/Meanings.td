// What each op computes, for tfx-check.

include "Decompositions/Vocabulary.td"
include "ToyOps.td"

def : OptIn<"toy-meanings">;

def NegateMeans : Pat<(Toy_NegateOp $x), (Neg $x)>;
def AddMeans : Pat<(Toy_AddOp $x, $y), (Add $x, $y)>;
