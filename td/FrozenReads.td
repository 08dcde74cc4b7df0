// What freezing knows about a variable beyond its value. The decompositions serve the other reads.

include "Decompositions/Vocabulary.td"

def True : NativeCodeCall<
    "DenseElementsAttr::get(RankedTensorType::get({}, $_builder.getI1Type()), true)">;
def StaticShape : NativeCodeCall<"tfx::drr::staticShape($0, tfx::drr::dtypeOf($1))">;
def Const : NativeCodeCall<"TF::ConstOp::create($_builder, $_loc, $0).getOutput()">;
def IsIndex : Variant<"tfx::drr::dtypeOf($0).isSignlessInteger(32) || "
                      "tfx::drr::dtypeOf($0).isSignlessInteger(64)", true>;

def FrozenIsInitialized : Pat<(TF_VarIsInitializedOp $resource), (Result (Const (True)))>;

def FrozenShape : Pat<(TF_VariableShapeOp:$shape $input),
                      (Result (Const (StaticShape $input, $shape))),
                      [(IsIndex $shape)], [], (addBenefit 10)>;
