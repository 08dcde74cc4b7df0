// The ops that TensorFlow's registry does not describe in full: constants, forwarding ops, calls
// and control flow. `tools/dev add-op` writes every other op to TFGeneratedOps.td.

#ifndef TFX_DIALECT_TF_TFOPS_TD
#define TFX_DIALECT_TF_TFOPS_TD

include "Dialect/TF/TFBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"

def TF_ConstOp : TF_Op<"Const", [
    Pure, DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A constant tensor";
  let description = [{
    Not `ConstantLike`: MLIR would merge constants across devices, drop their attributes and hoist
    them out of islands and clusters.
  }];
  let arguments = (ins ElementsAttr:$value);
  let results = (outs AnyTensor:$output);
  let builders = [OpBuilder<(ins "::mlir::ElementsAttr":$value),
                            "build($_builder, $_state, value.getType(), value);">];
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn name) { name(*this, "cst"); }
  }];
}

def TF_NoOp : TF_Op<"NoOp", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Does nothing; joins control edges";
  let description = "In an island it is a node of the graph, so it is not dead there.";
}

def TF_ForwardsOperands : Flows<[Forward<"(*this)->getOperands()", "(*this)->getResults()">]>;

def TF_IdentityOp
    : TF_Op<"Identity", [TF_Stateless, TF_ForwardsOperands, TF_Infers<"FirstOperand", "0">]> {
  let summary = "Returns its operand";
  let arguments = (ins AnyTensor:$input);
  let results = (outs AnyTensor:$output);
}

def TF_IdentityNOp : TF_Op<"IdentityN", [TF_Stateless, TF_ForwardsOperands]> {
  let summary = "Returns its operands";
  let arguments = (ins Variadic<AnyTensor>:$input);
  let results = (outs Variadic<AnyTensor>:$output);
}

def TF_CastOp : TF_Op<"Cast", [TF_Stateless, TF_ForwardsOperands]> {
  let summary = "Converts the elements, or changes only what the type says";
  let arguments = (ins AnyTensor:$x, DefaultValuedOptionalAttr<BoolAttr, "false">:$Truncate);
  let results = (outs AnyTensor:$y);
}

def TF_VarHandleOp : TF_Op<"VarHandleOp"> {
  let summary = "The handle of a variable, whose type is the handle's subtype";
  let arguments = (ins OptionalAttr<StrAttr>:$container, OptionalAttr<StrAttr>:$shared_name);
  let results = (outs Res<TF_Handle, "", [MemAlloc]>:$resource);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

class TF_CallOp<string mnemonic, dag attributes> : TF_Op<mnemonic, [
    Flows<[Call<"f", "getArgs()">]>, VerifyCallees<"Arguments">]> {
  let summary = "Calls the function `f`";
  let arguments = !con((ins Variadic<AnyTensor>:$args, SymbolRefAttr:$f), attributes);
  let results = (outs Variadic<AnyTensor>:$output);
}

foreach name = ["PartitionedCall", "StatefulPartitionedCall"] in
  def TF_ # name # Op : TF_CallOp<name, (ins OptionalAttr<StrAttr>:$config,
                                             OptionalAttr<StrAttr>:$config_proto,
                                             OptionalAttr<StrAttr>:$executor_type)>;

def TF_LegacyCallOp
    : TF_CallOp<"LegacyCall", (ins OptionalAttr<BoolAttr>:$_disable_call_shape_inference)>;

//===----------------------------------------------------------------------===//
// Control flow over functions
//===----------------------------------------------------------------------===//

defvar TF_LoopAttributes = (ins OptionalAttr<I64Attr>:$parallel_iterations,
                                BoolAttr:$is_stateless, UnitAttr:$shape_invariant);

def TF_IfOp : TF_Op<"If", [
    Flows<[Call<"then_branch", "getInput()">, Call<"else_branch", "getInput()">]>,
    VerifyCallees<"Signature">]> {
  let summary = "Calls one of two functions";
  let arguments = (ins AnyTensor:$cond, Variadic<AnyTensor>:$input,
                       FlatSymbolRefAttr:$then_branch, FlatSymbolRefAttr:$else_branch,
                       BoolAttr:$is_stateless);
  let results = (outs Variadic<AnyTensor>:$output);
}

def TF_CaseOp : TF_Op<"Case", [
    Flows<[Call<"branches", "getInput()">]>, VerifyCallees<"Signature">]> {
  let summary = "Calls the function at an index, or the last one if there is none";
  let arguments = (ins AnyTensor:$branch_index, Variadic<AnyTensor>:$input,
                       ConfinedAttr<SymbolRefArrayAttr, [ArrayMinCount<1>]>:$branches,
                       BoolAttr:$is_stateless);
  let results = (outs Variadic<AnyTensor>:$output);
}

def TF_WhileOp : TF_Op<"While", [
    Flows<[FlowStep<"loop", ["\"cond\"", "\"body\""]>]>, VerifyCallees<"Signature">]> {
  let summary = "Calls `body` on its own results for as long as `cond` holds";
  let arguments = !con((ins Variadic<AnyTensor>:$input, FlatSymbolRefAttr:$cond,
                            FlatSymbolRefAttr:$body), TF_LoopAttributes);
  let results = (outs Variadic<AnyTensor>:$output);
}

//===----------------------------------------------------------------------===//
// Control flow over regions
//===----------------------------------------------------------------------===//

def TF_YieldOp : TF_Op<"Yield", [Pure, Terminator]> {
  let summary = "Ends a region of IfRegion, CaseRegion or WhileRegion";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* returns nothing */ }]>];
}

class TF_RegionOp<string mnemonic, list<FlowStep> flow, list<Trait> traits = []>
    : TF_Op<mnemonic, traits # [SingleBlockImplicitTerminator<"YieldOp">, RecursiveMemoryEffects,
                                Flows<flow>]> {
  let results = (outs Variadic<AnyTensor>:$output);
  let hasRegionVerifier = 1;
  let extraClassDefinition = [{
    ::llvm::LogicalResult $cppClass::verifyRegions() { return tfx::verifyFlowCounts(*this); }
  }];
}

defvar TF_BranchFlow = [Yield<"(*this)->getRegions()", "getOutput()">];

def TF_IfRegionOp : TF_RegionOp<"IfRegion", TF_BranchFlow, [NoRegionArguments]> {
  let summary = "Runs one of two regions";
  let arguments = (ins AnyTensor:$cond, BoolAttr:$is_stateless,
                       OptionalAttr<StrAttr>:$_then_func_name,
                       OptionalAttr<StrAttr>:$_else_func_name);
  let regions = (region SizedRegion<1>:$then_branch, SizedRegion<1>:$else_branch);
}

def TF_CaseRegionOp : TF_RegionOp<"CaseRegion", TF_BranchFlow, [NoRegionArguments]> {
  let summary = "Runs the region at an index, or the last one if there is none";
  let arguments = (ins AnyTensor:$branch_index, BoolAttr:$is_stateless);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def TF_WhileRegionOp
    : TF_RegionOp<"WhileRegion", [FlowStep<"loop", ["getCond()", "getBody()"]>]> {
  let summary = "Runs `body` on its own results for as long as `cond` holds";
  let description = "After the condition, `cond` may yield the values that the loop goes on with.";
  let arguments = !con((ins Variadic<AnyTensor>:$input), TF_LoopAttributes);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$body);
}

#endif // TFX_DIALECT_TF_TFOPS_TD
