// The ops that TensorFlow's registry does not describe in full: constants, forwarding ops, calls
// and control flow. TFRegistry.td has the others.

#ifndef TFX_DIALECT_TF_TFOPS_TD
#define TFX_DIALECT_TF_TFOPS_TD

include "Dialect/TF/TFBase.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"

def TF_ConstOp : TF_Op<"Const", [
    ConstantLike, Pure, DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let summary = "A constant tensor";
  let description = [{
    Equal constants are merged only if they are placed alike, and none leaves its island, cluster
    or launch.
  }];
  let arguments = (ins ElementsAttr:$value);
  let results = (outs TF_Tensor:$output);
  let builders = [OpBuilder<(ins "::mlir::ElementsAttr":$value),
                            "build($_builder, $_state, value.getType(), value);">];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def TF_NoOp : TF_Op<"NoOp", [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Does nothing; joins control edges";
  let description = "In an island it is a node of the graph, so it is not dead there.";
}

def TF_ForwardsOperands : Flows<[Forward<"(*this)->getOperands()", "(*this)->getResults()">]>;

def TF_IdentityOp
    : TF_RegistryOp<"Identity", [TF_Stateless, TF_ForwardsOperands, TF_Copies, TF_InfersResult]> {
  let summary = "Returns its operand";
  let arguments = (ins TF_Tensor:$input);
  let results = (outs TF_Tensor:$output);
}

def TF_IdentityNOp : TF_Op<"IdentityN", [TF_Stateless, TF_ForwardsOperands, TF_Copies]> {
  let summary = "Returns its operands";
  let arguments = (ins Variadic<TF_Tensor>:$input);
  let results = (outs Variadic<TF_Tensor>:$output);
}

def TF_CastOp : TF_Op<"Cast", [
    TF_Stateless, TF_ForwardsOperands, TF_Shapes<"convert">, TF_Folds<"convert">]> {
  let summary = "Converts the elements, or changes only what the type says";
  let arguments = (ins TF_Tensor:$x, DefaultValuedOptionalAttr<BoolAttr, "false">:$Truncate);
  let results = (outs TF_Tensor:$y);
}

def TF_VarHandleOp : TF_Op<"VarHandleOp", [TF_Shapes<"variableHandle">]> {
  let summary = "The handle of a variable, whose type is the handle's subtype";
  let arguments = (ins OptionalAttr<StrAttr>:$container, OptionalAttr<StrAttr>:$shared_name);
  let results = (outs Res<TF_Handle, "", [MemAlloc]>:$resource);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

class TF_CallOp<string mnemonic, dag attributes> : TF_Op<mnemonic, [
    CallOpInterface, TF_Trait<"CallsF">, VerifyCallees<"Arguments">]> {
  let arguments = !con((ins Variadic<TF_Tensor>:$args, SymbolRefAttr:$f), attributes);
  let results = (outs Variadic<TF_Tensor>:$output);
}

defvar TF_PartitionAttributes = (ins OptionalAttr<StrAttr>:$config,
                                     OptionalAttr<StrAttr>:$config_proto,
                                     OptionalAttr<StrAttr>:$executor_type);

def TF_PartitionedCallOp : TF_CallOp<"PartitionedCall", TF_PartitionAttributes> {
  let summary = "Calls the function `f`, which may span devices";
}

def TF_StatefulPartitionedCallOp : TF_CallOp<"StatefulPartitionedCall", TF_PartitionAttributes> {
  let summary = "PartitionedCall, for a function with side effects";
  let builders = [OpBuilder<
      (ins "::mlir::TypeRange":$output, "::mlir::ValueRange":$args, "::mlir::SymbolRefAttr":$f,
           CArg<"::mlir::StringAttr", "{}">:$eachSetting),
      "build($_builder, $_state, output, args, f, eachSetting, eachSetting, eachSetting);">];
}

def TF_LegacyCallOp
    : TF_CallOp<"LegacyCall", (ins OptionalAttr<BoolAttr>:$_disable_call_shape_inference)> {
  let summary = "Calls the function `f`, as a node whose op is that function does";
}

//===----------------------------------------------------------------------===//
// Control flow over functions
//===----------------------------------------------------------------------===//

defvar TF_LoopAttributes = (ins OptionalAttr<I64Attr>:$parallel_iterations,
                                BoolAttr:$is_stateless, UnitAttr:$shape_invariant);

// MLIR's call interface has room for only one callee. Such an op has no effects if it takes no
// handle, and `correctStatelessFlags` has found its `is_stateless` true.
class TF_FunctionalOp<string mnemonic, list<FlowStep> flow> : TF_Op<mnemonic, [
    Flows<flow>, VerifyCallees<"Signature">, MemoryEffectsOpInterface,
    TF_Trait<"StatelessIfItSaysSo">]>;

def TF_IfOp : TF_FunctionalOp<"If", [Call<"then_branch", "getInput()">,
                                     Call<"else_branch", "getInput()">]> {
  let summary = "Calls one of two functions";
  let arguments = (ins TF_Tensor:$cond, Variadic<TF_Tensor>:$input,
                       FlatSymbolRefAttr:$then_branch, FlatSymbolRefAttr:$else_branch,
                       BoolAttr:$is_stateless);
  let results = (outs Variadic<TF_Tensor>:$output);
}

def TF_CaseOp : TF_FunctionalOp<"Case", [Call<"branches", "getInput()">]> {
  let summary = "Calls the function at an index, or the last one if there is none";
  let arguments = (ins TF_TensorOf<[DT_INT32]>:$branch_index, Variadic<TF_Tensor>:$input,
                       ConfinedAttr<SymbolRefArrayAttr, [ArrayMinCount<1>]>:$branches,
                       BoolAttr:$is_stateless);
  let results = (outs Variadic<TF_Tensor>:$output);
}

def TF_WhileOp : TF_FunctionalOp<"While", [FlowStep<"loop", ["\"cond\"", "\"body\""]>]> {
  let summary = "Calls `body` on its own results for as long as `cond` holds";
  let arguments = !con((ins Variadic<TF_Tensor>:$input, FlatSymbolRefAttr:$cond,
                            FlatSymbolRefAttr:$body), TF_LoopAttributes);
  let results = (outs Variadic<TF_Tensor>:$output);
}

//===----------------------------------------------------------------------===//
// Control flow over regions
//===----------------------------------------------------------------------===//

def TF_YieldOp : TF_Op<"Yield", [
    Pure, Terminator, DeclareOpInterfaceMethods<RegionBranchTerminatorOpInterface>]> {
  let summary = "Ends a region of IfRegion, CaseRegion or WhileRegion";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* returns nothing */ }]>];
}

class TF_RegionOp<string mnemonic, list<string> methods, list<Trait> traits = []>
    : TF_Op<mnemonic, traits # [
        SingleBlockImplicitTerminator<"YieldOp">, RecursiveMemoryEffects,
        DeclareOpInterfaceMethods<RegionBranchOpInterface, methods # ["areTypesCompatible"]>]> {
  let results = (outs Variadic<TF_Tensor>:$output);
}

class TF_BranchesOp<string mnemonic> : TF_RegionOp<mnemonic, [], [NoRegionArguments]> {
  let extraClassDefinition = [{
    void $cppClass::getSuccessorRegions(RegionBranchPoint point,
                                        SmallVectorImpl<RegionSuccessor> &successors) {
      if (!point.isParent())
        return successors.push_back({*this, getResults()});
      for (Region &region : (*this)->getRegions())
        successors.emplace_back(&region);
    }
    bool $cppClass::areTypesCompatible(Type lhs, Type rhs) {
      return tf_type::areCastCompatible(lhs, rhs);
    }
  }];
}

def TF_IfRegionOp : TF_BranchesOp<"IfRegion"> {
  let summary = "Runs one of two regions";
  let arguments = (ins TF_Tensor:$cond, BoolAttr:$is_stateless,
                       OptionalAttr<StrAttr>:$_then_func_name,
                       OptionalAttr<StrAttr>:$_else_func_name);
  let regions = (region SizedRegion<1>:$then_branch, SizedRegion<1>:$else_branch);
}

def TF_CaseRegionOp : TF_BranchesOp<"CaseRegion"> {
  let summary = "Runs the region at an index, or the last one if there is none";
  let arguments = (ins TF_TensorOf<[DT_INT32]>:$branch_index, BoolAttr:$is_stateless);
  let regions = (region VariadicRegion<SizedRegion<1>>:$branches);
}

def TF_WhileRegionOp : TF_RegionOp<"WhileRegion", ["getEntrySuccessorOperands"]> {
  let summary = "Runs `body` on its own results for as long as `cond` holds";
  let description = "After the condition, `cond` may yield the values that the loop goes on with.";
  let arguments = !con((ins Variadic<TF_Tensor>:$input), TF_LoopAttributes);
  let regions = (region SizedRegion<1>:$cond, SizedRegion<1>:$body);
  let hasRegionVerifier = 1;
}

#endif // TFX_DIALECT_TF_TFOPS_TD
