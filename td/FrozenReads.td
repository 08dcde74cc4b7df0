// What freezing knows about a variable beyond its value. The decompositions serve the other reads.

include "Decompositions/Vocabulary.td"

def : BuiltIn;

def True : NativeCodeCall<
    "DenseElementsAttr::get(RankedTensorType::get({}, $_builder.getI1Type()), true)">;
def StaticShape : NativeCodeCall<
    "$_builder.getI64ArrayAttr(tfx::drr::findVariableType($_builder, $0).getShape())">;
def Const : NativeCodeCall<"TF::ConstOp::create($_builder, $_loc, $0).getOutput()">;

def FrozenIsInitialized : Decompose<TF_VarIsInitializedOp, [(Const (True))]>;

def FrozenShape : Decompose<TF_VariableShapeOp,
  [(Constant (StaticShape $input), $matched)],
  [(DtypeIs<[DT_INT32, DT_INT64]> $matched)]> {
  let benefitDelta = (addBenefit 10);
}
