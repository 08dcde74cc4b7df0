// Dropout that keeps every element, in the forms that TensorFlow has had. Uniform noise is at
// least 0 and below 1.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : CppHeader<"Transforms/Freeze/DropoutWords.h">;

defvar IsZero = FloatIs<"0">;
defvar IsOne = FloatIs<"1">;
def IsNoiseFor : Guard<"tfx::dropout::isNoiseFor($0, $1)",
                       "the noise is not uniform, or broadcasts the value to a larger shape">;
def IsFillerFor : Guard<"tfx::dropout::isFillerFor($0, $1)",
                        "what stands in for the dropped elements may broadcast the value">;

// The value before it was scaled by 1, with the type of the result that it replaces.
def Unscaled : NativeCodeCall<"tfx::dropout::unscaled($_builder, $_loc, $0, $1)">;

def SelectKept : Pat<(TF_SelectV2Op:$y (TF_GreaterEqualOp $noise, $rate), $x, $filler),
                     (Unscaled $x, $y),
                     [(IsZero $rate), (IsNoiseFor $noise, $x), (IsFillerFor $filler, $x)]>;

def MaskKept : Pat<(TF_MulOp:$y $x, (TF_CastOp (TF_GreaterEqualOp $noise, $rate), $_)),
                   (Unscaled $x, $y), [(IsZero $rate), (IsNoiseFor $noise, $x)]>;

foreach add = [TF_AddOp, TF_AddV2Op] in
  def : Pat<(TF_MulOp:$y $x, (TF_FloorOp (add $keep, $noise))), (Unscaled $x, $y),
            [(IsOne $keep), (IsNoiseFor $noise, $x)]>;
