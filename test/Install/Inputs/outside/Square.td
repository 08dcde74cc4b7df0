include "Decompositions/Vocabulary.td"

def SquareAsProduct : Decompose<TF_SquareOp, [(Mul $x, $x)]>;
