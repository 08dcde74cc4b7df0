// For -tfx-tensor-lists-to-tensors. A list becomes a tensor with a row for each item that it may ever hold,
// and its length, an i32 scalar.

include "Decompositions/Vocabulary.td"

def : BuiltIn;
def : CppHeader<"Conversion/TFToLinalg/ListRows.h">;

class ListWord<string word, string takes, string function, string gives = "tensor">
    : NativeCodeCall<"tfx::lowering::" # function # "($_builder, $0...)">, Word<word, [takes], gives>;

def Items : ListWord<"Items", "tensor", "itemsOf">;
def ItemsOfEach : ListWord<"ItemsOfEach", "list", "itemsOf", "list">;
def Length : ListWord<"Length", "tensor", "lengthOf">;
// (Holding $result, items, length): says what stands for the list that the op gives.
def Holding : ListWord<"Holding", "tensor tensor tensor", "hold">;
// The same for a new list, with zeros in the rows that it does not fill.
def Started : ListWord<"Started", "tensor", "startList">;
// (RowFor $list, $index): an index beyond the length becomes one that the tensor refuses too.
def RowFor : ListWord<"RowFor", "tensor tensor", "findRow">;
// (Stacked $list, $result): the rows that are filled when the op runs.
def Stacked : ListWord<"Stacked", "tensor tensor", "stackRows">;

class WithItem<dag of, dag row, dag item> {
  dag items = (New<TF_TensorScatterUpdateOp> (Items of), (TF_ReshapeOp row, (Indices<[1, 1]>)),
                                             (ExpandDims item, (Scalar<0> row)));
}

def ListFromTensor : Pat<(TF_TensorListFromTensorOp:$result $_, $_), (Started $result)>;
def ListReserve : Pat<(TF_TensorListReserveOp:$result $_, $_), (Started $result)>;
def ListWithoutItems : Pat<(TF_EmptyTensorListOp:$result $_, $_), (Started $result)>;

def ListSetItem : Pattern<(TF_TensorListSetItemOp:$result $list, $index, $item, $_),
  [(RowFor:$row $list, $index),
   (Holding $result, WithItem<(Just $list), (Just $row), (Just $item)>.items, (Length $list))]>;

def ListPushBack : Pat<(TF_TensorListPushBackOp:$result $list, $item),
  (Holding $result, WithItem<(Just $list), (Length $list), (Just $item)>.items,
           (Add (Length $list), (Scalar<1> (Length $list))))>;

def ListPopBack : Pattern<(TF_TensorListPopBackOp:$result $list, $_),
  [(Sub:$last (Length $list), (Scalar<1> (Length $list))),
   (Holding $result__0, (Items $list), $last),
   (Rows (Items $list), $last)]>;

def ListGetItem : Pat<(TF_TensorListGetItemOp $list, $index, $_), (Rows (Items $list), (RowFor $list, $index))>;
def ListStack : Pat<(TF_TensorListStackOp:$result $list, $_, $_), (Stacked $list, $result)>;
def ListLength : Pat<(TF_TensorListLengthOp $list), (Length $list)>;
def ListElementShape : Pat<(TF_TensorListElementShapeOp:$result $list),
  (CastLike (Slice<1, -1> (ShapeOf (Items $list))), $result)>;

// Gradients clear and add whole lists.
def ListOfZeros : Pat<(ZerosLike:$result $list), (Holding $result, (ZerosLike (Items $list)), (Length $list)),
  [(DtypeIs<[DT_VARIANT]> $list)]>;
def ListOfSums : Pat<(TF_AddNOp:$result $lists),
  (Holding $result, (Fold<Add> (ItemsOfEach $lists)), (Length (First $lists)))>;

def ListIdentity : Pat<(TF_IdentityOp:$result $list), (Holding $result, (Items $list), (Length $list))>;
def ListCast : Pat<(TF_CastOp:$result $list, $_), (Holding $result, (Items $list), (Length $list))>;
