#ifndef TFX_DIALECT_VARIABLEACCESS_TD
#define TFX_DIALECT_VARIABLEACCESS_TD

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

#endif // TFX_DIALECT_VARIABLEACCESS_TD
