// Tensor lists, which loops use.

#ifndef TFX_DIALECT_TF_TFLISTOPS_TD
#define TFX_DIALECT_TF_TFLISTOPS_TD

include "Dialect/TF/Signatures.td"

def TF_EmptyTensorListOp : EmptyTensorListSignature<
    "A list without items", [TF_Shapes<"emptyList">]>;
def TF_TensorListElementShapeOp : TensorListElementShapeSignature<
    "The shape that a list allows for its items",
    [TF_Shapes<"listElementShape">, TF_Folds<"listElementShape">]>;
def TF_TensorListFromTensorOp : TensorListFromTensorSignature<
    "The list of a tensor's rows", [TF_Shapes<"listFromTensor">]>;
def TF_TensorListGetItemOp : TensorListGetItemSignature<
    "The item at `index`, or zeros if none was set", [TF_Shapes<"getItem">]>;
def TF_TensorListLengthOp : TensorListLengthSignature<
    "The number of a list's items", [TF_Scalar, TF_Folds<"listLength">]>;
def TF_TensorListPopBackOp : TensorListPopBackSignature<
    "A list without its last item, and that item", [TF_Shapes<"popBack">]>;
def TF_TensorListPushBackOp : TensorListPushBackSignature<
    "A list with one more item", [TF_Shapes<"pushBack">]>;
def TF_TensorListReserveOp : TensorListReserveSignature<
    "A list of `num_elements` places, none of which is set", [TF_Shapes<"reserveList">]>;
def TF_TensorListSetItemOp : TensorListSetItemSignature<
    "A list with `item` at `index`", [TF_Shapes<"setItem">]>;
def TF_TensorListStackOp : TensorListStackSignature<
    "The tensor whose rows are a list's items", [TF_Shapes<"stackList">]>;

#endif // TFX_DIALECT_TF_TFLISTOPS_TD
