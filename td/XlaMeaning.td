// The ops of a `jit_compile` function, as ops whose CPU kernels give XLA's values. XLA raises no
// error: it clamps an index, leaves an update out, and gives each conversion and quotient a value.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

// Most patterns make the op that they match, which then lacks the mark.
class Means<Op op, list<dag> steps, list<dag> conditions = []> : Decompose<op, steps,
  [(Variant<"matched->hasAttr(\"still_xla\")", true>)] # conditions>;

// Unless `test` holds for each integer `n` of a constant operand.
class Unless<string test> : Variant<
    "[&](auto all) { return all && llvm::all_of(*all, [&](int64_t n) { return " # test # "; }); }" #
    "(tfx::drr::findIntegers($_builder, $0))", false>;

def IgnoreAssert : Means<TF_AssertOp, [(TF_NoOp)]>;
def IgnoreCheckNumerics : Means<TF_CheckNumericsOp, [(TF_IdentityOp $tensor)]>;
def IgnoreCheckNumericsV2 : Means<TF_CheckNumericsV2Op, [(TF_IdentityOp $tensor)]>;

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

// NaN gives 0, and what is from `limit` up the highest integer.
class Saturates<TF_Dtype dtype, int lowest, int highest, string limit> : Means<TF_CastOp,
  [(Float<!if(lowest, "-" # limit, "0")>:$low $x), (Float<limit>:$high $x),
   (CastLike:$cut (Select (LogicalAnd (Greater $x, $low), (Less $x, $high)), $x, (Scalar<0> $x)), $matched),
   (Select (GreaterEqual $x, $high), (Scalar<highest> $cut),
           (Select (LessEqual $x, $low), (Scalar<lowest> $cut), $cut))],
  [(DtypeIs<FloatTypes> $x), (DtypeIs<[dtype]> $matched)]>;
def SaturateInt8 : Saturates<DT_INT8, -128, 127, "128">;
def SaturateInt16 : Saturates<DT_INT16, -32768, 32767, "32768">;
def SaturateInt32 : Saturates<DT_INT32, -2147483648, 2147483647, "2147483648">;
def SaturateInt64 : Saturates<DT_INT64, 0x8000000000000000, 0x7FFFFFFFFFFFFFFF, "9223372036854775808">;
def SaturateUint8 : Saturates<DT_UINT8, 0, 255, "256">;
def SaturateUint16 : Saturates<DT_UINT16, 0, 65535, "65536">;
def SaturateUint32 : Saturates<DT_UINT32, 0, 4294967295, "4294967296">;
def SaturateUint64 : Saturates<DT_UINT64, 0, -1, "18446744073709551616">;

class ByZero<Op op, dag value> : Means<op,
  [(Equal:$isZero $y, (Scalar<0> $y)), (Select $isZero, value, (op $x, (Select $isZero, (Scalar<1> $y), $y)))],
  [(IsInteger<true> $y), (Unless<"n != 0"> $y)]>;
def DivByZero : ByZero<TF_DivOp, (Scalar<-1> $x)>;
def FloorDivByZero : ByZero<TF_FloorDivOp, (Select (Less $x, (Scalar<0> $x)), (Scalar<-2> $x), (Scalar<-1> $x))>;
def FloorModByZero : ByZero<TF_FloorModOp, (Just $x)>;

// The power of a negative exponent is a fraction, and so 0, unless the base is 1 or -1.
def NegativePower : Means<TF_PowOp,
  [(Less:$isNegative $y, (Scalar<0> $y)),
   (Select (LogicalAnd $isNegative, (NotEqual (Abs $x), (Scalar<1> $x))), (Scalar<0> $x),
           (Pow $x, (Select $isNegative, (TF_FloorModOp $y, (Scalar<2> $y)), $y)))],
  [(IsInteger<true> $y), (Unless<"n >= 0"> $y)]>;

// All the bits go where the kernel would shift by the nearest valid amount.
def WidthOf : NativeCodeCall<
    "tfx::drr::constant($_builder, $_loc, $_builder.getI64IntegerAttr(tfx::drr::dtypeOf($0).getIntOrFloatBitWidth()), $0)">;
class ShiftsAll<Op op, dag rest> : Means<op,
  [(Select (LogicalOr (Less $y, (Scalar<0> $y)), (GreaterEqual $y, (WidthOf $y))), rest, (op $x, $y))],
  [(Unless<"n >= 0 && n < 8"> $y)]>;
def ShiftAllLeft : ShiftsAll<TF_LeftShiftOp, (Scalar<0> $x)>;
def ShiftAllRight : ShiftsAll<TF_RightShiftOp, (Select (Less $x, (Scalar<0> $x)), (Scalar<-1> $x), (Scalar<0> $x))>;

//===----------------------------------------------------------------------===//
// Indices
//===----------------------------------------------------------------------===//

class Clamped<dag index, dag size> {
  dag value = (CastLike (Max (Min (AsInt64 index), (Sub size, (Index<1>))), (Index<0>)), index);
}

def ClampGather : Means<TF_GatherOp,
  [(TF_GatherOp $params, Clamped<(Just $indices), (SizeAlong $params, (Index<0>))>.value, $validate_indices)]>;
def ClampGatherV2 : Means<TF_GatherV2Op,
  [(TF_GatherV2Op $params, Clamped<(Just $indices), (SizeAlong $params, (AsInt64 $axis))>.value, $axis, $batch_dims)]>;
def ClampGatherNd : Means<TF_GatherNdOp,
  [(Rows:$sizes (ShapeOf $params), (Range (SizeAlong $indices, (LastAxis)))),
   (TF_GatherNdOp $params, Clamped<(Just $indices), (Just $sizes)>.value, $bad_indices_policy)],
  [(StringIs<"IGNORE", false> $bad_indices_policy)]>;

def ClampSlice : Means<TF_SliceOp,
  [(Sub:$room (Add (ShapeOf $input), (Index<1>)), (Max (AsInt64 $size), (Index<0>))),
   (TF_SliceOp $input, Clamped<(Just $begin), (Just $room)>.value, $size)],
  [(Variant<"tfx::drr::isConstant($0)", false> $begin)]>;

// As in x[:, i], where the other entries of `begin` are masked and so free to change.
def HasOnlyIndices : Variant<[{[](TF::StridedSliceOp op) {
      return !op.getEllipsisMask() && !op.getNewAxisMask() && !tfx::drr::isConstant(op.getBegin()) &&
             llvm::countr_one(op.getShrinkAxisMask() | op.getBeginMask()) == tfx::drr::sizeAt(op.getBegin(), 0);
    }(cast<TF::StridedSliceOp>(matched))}], true>;
def ClampIndex : Means<TF_StridedSliceOp,
  [(CastLike:$sizes (Rows (ShapeOf $input), (Range (SizeOf $begin))), $begin),
   (TF_StridedSliceOp $input, (Max (Min $begin, (Sub $sizes, (Scalar<1> $begin))), (Neg $sizes)), $end, $strides,
      $begin_mask, $end_mask, $ellipsis_mask, $new_axis_mask, $shrink_axis_mask)],
  [(HasOnlyIndices)]>;

// The counter of a While stays as it is, since consumers find a recurrent layer by it.
defvar IsNoCounter = (Variant<[{isa<BlockArgument>($0) &&
    matched->getParentOfType<func::FuncOp>().getSymName().contains("while_body")}], false> $index);
defvar Item = Clamped<(Just $index), (AsInt64 (TF_TensorListLengthOp $input_handle, (returnType $index)))>.value;
def ClampGetItem : Means<TF_TensorListGetItemOp,
  [(TF_TensorListGetItemOp $input_handle, Item, $element_shape)], [IsNoCounter]>;
def ClampSetItem : Means<TF_TensorListSetItemOp,
  [(TF_TensorListSetItemOp $input_handle, Item, $item, $resize_if_index_out_of_bounds)],
  [IsNoCounter, (Is<false> $resize_if_index_out_of_bounds)]>;

defvar Ignore = (StringValue<"IGNORE">);
foreach kind = ["Add", "Max", "Min", "Sub", "Update"] in {
  defvar op = !cast<Op>("TF_TensorScatter" # kind # "Op");
  def LeaveOut # kind : Means<op, [(op $tensor, $indices, $updates, Ignore)]>;
}
def LeaveOutOfZeros : Means<TF_ScatterNdOp, [(TF_ScatterNdOp $indices, $updates, $shape, Ignore)]>;

foreach kind = ["Prod", "Sum"] in {
  defvar op = !cast<Op>("TF_UnsortedSegment" # kind # "Op");
  def LeaveOutOf # kind : Means<op,
    [(op $data, (Select (Less (AsInt64 $segment_ids), (AsInt64 $num_segments)), $segment_ids,
                        (Scalar<-1> $segment_ids)), $num_segments)]>;
}

def BadLabelGivesNaN : Means<TF_SparseSoftmaxCrossEntropyWithLogitsOp,
  [(Just:$label Clamped<(Just $labels), (SizeAlong $features, (LastAxis))>.value),
   (TF_SparseSoftmaxCrossEntropyWithLogitsOp:$own $features, $label, (returnType $matched__0, $matched__1)),
   (Equal:$isValid $label, $labels),
   (Select $isValid, $own__0, (Float<"nan"> $features)),
   (Select (Column $isValid), $own__1, (Float<"nan"> $features))]>;
