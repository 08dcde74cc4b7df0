// For a custom op that has only a function in blend.py, and for an op whose kernel crashes.

include "Decompositions/Vocabulary.td"

def WrongBlend : Decompose<TF_BlendOp, [(Add $second, (Mul (Constant $share, $first), $first))]>;

def IntoBlend : Pat<(Sub $x, $y), (TF_BlendOp $x, $y, (FloatValue<"-1">)),
  [(DtypeIs<[DT_FLOAT32]> $x)]>;

// The kernel crashes on most other shapes.
def WrongCell : Decompose<TF_LSTMBlockCellOp,
  [(Result $cs_prev), (Result $cs_prev), (Result $cs_prev), (Result $cs_prev), (Result $cs_prev),
   (Result $cs_prev), (Result $h_prev)],
  [(Example<"x=shape(1, 2), cs_prev=shape(1, 3), h_prev=shape(1, 3), w=shape(5, 12), b=shape(12), " #
            "wci=shape(3), wcf=shape(3), wco=shape(3)">)]>;
