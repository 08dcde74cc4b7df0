// Plain updates and reads of a variable.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

defvar NumberTypes = FloatTypes # ComplexTypes # [DT_INT8, DT_INT16, DT_INT32, DT_INT64,
                                                  DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64];

class Accumulate<Op op, Op combine> : Decompose<op,
  [(Store $resource, (combine (Read $resource), $value))],
  [(ShapesBroadcast), (DtypeIs<NumberTypes> $value)]>;

def AssignAdd : Accumulate<TF_AssignAddVariableOp, Add>;
def AssignSub : Accumulate<TF_AssignSubVariableOp, Sub>;

def NotNegative : Requires<"$0.getInt() >= 0", "batch_dims is negative">;

def Gather : Decompose<TF_ResourceGatherOp,
  [(TF_GatherV2Op (Read $resource), $indices, (Constant $batch_dims), $batch_dims)],
  [(NotNegative $batch_dims)]>;

def GatherNd : Decompose<TF_ResourceGatherNdOp,
  [(TF_GatherNdOp (Read $resource), $indices, (NoPolicy))]>;

def StridedSliceAssign : Decompose<TF_ResourceStridedSliceAssignOp,
  [(Store $ref, (TF_TensorStridedSliceUpdateOp (Read $ref), $begin, $end, $strides, $value,
                    $begin_mask, $end_mask, $ellipsis_mask, $new_axis_mask, $shrink_axis_mask))]>;

def HasKnownDtype : Requires<"tfx::drr::findVariableType($_builder, $0)",
                             "nothing tells the element type of its variable">;

def VariableShape : Decompose<TF_VariableShapeOp,
  [(TF_ShapeOp (Read $input))],
  [(HasKnownDtype $input)]>;

def Assert : NativeCodeCallVoid<
    "TF::AssertOp::create($_builder, $_loc, $0, ValueRange{$1...}, IntegerAttr())">;

// The step is 0 at the limit, so the count stays even where the store does not wait for the assert.
def CountUpTo : Decompose<TF_ResourceCountUpToOp,
  [(Less:$below (AsInt64 (Read:$count $resource)), (Constant:$bound $limit)),
   (Assert $below, (Text<"Reached limit of">), $bound),
   (Store $resource, (Add $count, (CastLike $below, $count))),
   (Result $count)]>;
