include "Decompositions/Vocabulary.td"

def SquareAsProduct : Decompose<TF_SquareOp, [(Mul $x, $x)]>;

// Takes the place of the built-in pattern.
def AddToVariable : Decompose<TF_AssignAddVariableOp,
  [(Store $resource, (Sub (Read $resource), (Neg $value)))],
  [(DtypeIs<FloatTypes> $value)]>, Overrides<["AssignAddVariableOp"]>;
