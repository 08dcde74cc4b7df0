#ifndef TFX_DIALECT_TF_TFINTERFACES_TD
#define TFX_DIALECT_TF_TFINTERFACES_TD

include "mlir/IR/OpBase.td"

def VariableAccessOpInterface : OpInterface<"VariableAccessOpInterface"> {
  let cppNamespace = "::mlir::tfx";
  let description = [{
    An op that computes nothing and treats variables as a whole, so that their values can stand in
    for them. Any other op on a variable needs a decomposition into such ops.
  }];
  let methods = [
    InterfaceMethod<"All that the op does, in order.", "::mlir::tfx::VariableAccesses",
                    "getVariableAccesses">
  ];
}

class TF_FunctionInterface<string type> : OpInterface<type # "OpInterface"> {
  let cppNamespace = "::mlir::TF";
  let methods = [
    StaticInterfaceMethod<"The function that ODS names.", "::mlir::TF::" # type # " *", "get" # type>
  ];
}

def ShapeRuleOpInterface : TF_FunctionInterface<"ShapeRule"> {
  let description = "An op whose results' shapes follow from what is known of its operands.";
}

def FolderOpInterface : TF_FunctionInterface<"Folder"> {
  let description = "An op whose results' values follow from what is known of its operands.";
}

#endif // TFX_DIALECT_TF_TFINTERFACES_TD
