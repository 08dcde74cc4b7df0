include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

def Toy_NegateOp : Op<Toy_Dialect, "negate", [Pure, SameOperandsAndResultType]> {
  let arguments = (ins TensorOf<[AnyFloat]>:$x);
  let results = (outs TensorOf<[AnyFloat]>);
}

def Toy_AddOp : Op<Toy_Dialect, "add", [Pure]> {
  let summary = "The sums, with broadcasting";
  let arguments = (ins TensorOf<[AnyFloat]>:$x, TensorOf<[AnyFloat]>:$y);
  let results = (outs TensorOf<[AnyFloat]>);
}
