// Dropout that keeps every element, in the forms that TensorFlow has had. Uniform noise is at
// least 0 and below 1.

include "Dialect/TF/TFMathOps.td"
include "Dialect/TF/TFOps.td"
include "mlir/IR/PatternBase.td"

def IsZero : Constraint<CPred<"drr::isNumber($0, 0)">>;
def IsOne : Constraint<CPred<"drr::isNumber($0, 1)">>;
// The noise does not broadcast the value to a larger shape.
def IsNoiseFor : Constraint<CPred<"isNoiseFor($0, $1)">>;
// Nor does what stands in for the dropped elements.
def IsFillerFor : Constraint<CPred<"isFillerFor($0, $1)">>;

// The value before it was scaled by 1, with the type of the result that it replaces.
def Unscaled : NativeCodeCall<"castIfNeeded($_builder, $_loc, skipScaleByOne($0), $1.getType())">;

def SelectKept : Pat<(TF_SelectV2Op:$y (TF_GreaterEqualOp $noise, $rate), $x, $filler),
                     (Unscaled $x, $y),
                     [(IsZero $rate), (IsNoiseFor $noise, $x), (IsFillerFor $filler, $x)]>;

def MaskKept : Pat<(TF_MulOp:$y $x, (TF_CastOp (TF_GreaterEqualOp $noise, $rate), $_)),
                   (Unscaled $x, $y), [(IsZero $rate), (IsNoiseFor $noise, $x)]>;

foreach add = [TF_AddOp, TF_AddV2Op] in
  def : Pat<(TF_MulOp:$y $x, (TF_FloorOp (add $keep, $noise))), (Unscaled $x, $y),
            [(IsOne $keep), (IsNoiseFor $noise, $x)]>;
