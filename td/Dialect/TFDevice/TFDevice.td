#ifndef TFX_DIALECT_TFDEVICE_TD
#define TFX_DIALECT_TFDEVICE_TD

include "Dialect/Interfaces.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def TFDevice_Dialect : Dialect {
  let name = "tf_device";
  let cppNamespace = "::mlir::tf_device";
  let summary = "Where computations run";
  let dependentDialects = ["::mlir::tf_type::TFTypeDialect"];
}

class Device_Op<string mnemonic, list<Trait> traits = []> : Op<TFDevice_Dialect, mnemonic, traits>;

// These say `Flows`, because with MLIR's region and call interfaces stock passes would move values
// and ops from one device to another.
class Device_RegionOp<string mnemonic, list<FlowStep> flow, list<Trait> traits = []>
    : Device_Op<mnemonic, traits # [SingleBlockImplicitTerminator<"ReturnOp">, Flows<flow>]> {
  let results = (outs Variadic<AnyType>:$outputs);
  let regions = (region SizedRegion<1>:$body);
}

class Device_CallOp<string mnemonic, dag attributes, list<Trait> traits = []>
    : Device_Op<mnemonic, traits # [Flows<[Call<"func", "getArgs()">]>]> {
  let arguments = !con((ins Variadic<AnyType>:$args, FlatSymbolRefAttr:$func), attributes);
  let results = (outs Variadic<AnyType>:$outputs);
}

def Device_ReturnOp : Device_Op<"return", [Pure, Terminator]> {
  let summary = "Ends a region of this dialect";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* returns nothing */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Device_LaunchOp : Device_RegionOp<"launch", [Yield<"getBody()", "getOutputs()">]> {
  let summary = "Runs its region on `device`";
  let arguments = (ins StrAttr:$device);
}

def Device_ClusterOp : Device_RegionOp<"cluster", [Yield<"getBody()", "getOutputs()">]> {
  let summary = "Groups ops that are compiled together";
  let arguments = (ins OptionalAttr<StrAttr>:$policy);
}

def Device_LaunchFuncOp : Device_CallOp<"launch_func", (ins StrAttr:$device)> {
  let summary = "Runs `func` on `device`";
}

def Device_ClusterFuncOp : Device_CallOp<"cluster_func", (ins), [VerifyCallees<"Exists">]> {
  let summary = "A cluster that was outlined to `func`";
}

def Device_ParallelExecuteOp
    : Device_RegionOp<"parallel_execute", [FlowStep<"yieldInTurn", ["getRegions()"]>]> {
  let summary = "Runs its regions at the same time and returns all their results";
  let regions = (region VariadicRegion<SizedRegion<1>>:$regions);
  let hasRegionVerifier = 1;
}

// No flow: one block argument stands for a different operand in each replica.
def Device_ReplicateOp : Device_RegionOp<"replicate", [], [
    AttrSizedOperandSegments, GenericUnlessFitsSyntax]> {
  let summary = "Runs its region `n` times";
  let description = [{
    `[%a, %b] as %x` gives each replica its own value, and `%c as %y` gives all the same one.
    Each returned value becomes `n` results in a row. `devices` maps an alias to `n` devices.
  }];
  let arguments = (ins Variadic<AnyType>:$replicated_inputs, Variadic<AnyType>:$packed_inputs,
                       ConfinedAttr<I32Attr, [IntMinValue<2>]>:$n,
                       OptionalAttr<DictionaryAttr>:$devices);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    /// The operands that the block argument at `index` stands for.
    ::mlir::OperandRange getOperandsOfArgument(unsigned index);
  }];
}

def Device_RemoteRunOp : Device_Op<"remote_run"> {
  let summary = "Calls a function on another host";
  let arguments = (ins StrAttr:$host, FlatSymbolRefAttr:$callee, Variadic<AnyType>:$callee_args);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = [{
    $host $callee `(` $callee_args `)` attr-dict `:` functional-type($callee_args, $outputs)
  }];
}

def Device_SendOp : Device_Op<"send"> {
  let summary = "Sends a value to another host";
  let arguments = (ins AnyType:$value, StrAttr:$key, StrAttr:$dst_host);
  let assemblyFormat = "$value $key $dst_host attr-dict `:` type($value)";
}

def Device_ReceiveOp : Device_Op<"receive"> {
  let summary = "Receives a value from another host";
  let arguments = (ins StrAttr:$key, StrAttr:$src_host);
  let results = (outs AnyType:$output);
  let assemblyFormat = "$key $src_host attr-dict `:` type($output)";
}

#endif // TFX_DIALECT_TFDEVICE_TD
