// What ops tell the analyses about themselves, and the traits that say it in one line.

#ifndef TFX_DIALECT_INTERFACES_TD
#define TFX_DIALECT_INTERFACES_TD

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def HandleFlowOpInterface : OpInterface<"HandleFlowOpInterface"> {
  let cppNamespace = "::mlir::tfx";
  let description = [{
    An op that passes values on unchanged, in a way that MLIR's call and branch interfaces cannot
    say, or that stock passes must not act on, such as to another device.
  }];
  let methods = [
    InterfaceMethod<"Adds the op's edges and calls to `flow`.", "void", "describeFlow",
                    (ins "::mlir::tfx::OpFlow &":$flow)>
  ];
}

def VariableUserOpInterface : OpInterface<"VariableUserOpInterface"> {
  let cppNamespace = "::mlir::tfx";
  let description = "An op whose signature fixes the element type of its variables.";
  let methods = [
    InterfaceMethod<"The operands and results that have the variables' element type.",
                    "::llvm::SmallVector<::mlir::Value>", "getVariableTypedValues">
  ];
}

// The arguments of a step are accessors of the op. OpFlow in Interfaces.h defines each step.
class FlowStep<string method, list<string> arguments> {
  string statement = "flow." # method # "(" # !interleave(arguments, ", ") # ");";
}
class Forward<string from, string to> : FlowStep<"forward", [from, to]>;
class Yield<string region, string to> : FlowStep<"yield", [region, to]>;
class Call<string attribute, string operands>
    : FlowStep<"call", ["\"" # attribute # "\"", operands]>;

class Flows<list<FlowStep> steps> : NativeOpTrait<"HandleFlowOpInterface::Trait", [],
    "void describeFlow(::mlir::tfx::OpFlow &flow) {" #
    !interleave(!foreach(step, steps, step.statement), " ") # "}"> {
  let cppNamespace = "::mlir::tfx";
}

// `check` is a CalleeCheck. Each op is as strict as TensorFlow's, and no stricter.
class ChecksCallees<string check>
    : ParamNativeOpTrait<"ChecksCallees", "::mlir::tfx::CalleeCheck::" # check> {
  let cppNamespace = "::mlir::tfx";
}
class VerifyCallees<string check> : TraitList<[SymbolUserOpInterface, ChecksCallees<check>]>;

// The custom syntax cannot spell every valid op; the others print in generic form.
def GenericUnlessFitsSyntax : NativeOpTrait<"GenericUnlessFitsSyntax", [], [{
  bool fitsCustomSyntax();
  using GenericUnlessFitsSyntax::getPrintAssemblyFn;
}]> {
  let cppNamespace = "::mlir::tfx";
}

#endif // TFX_DIALECT_INTERFACES_TD
