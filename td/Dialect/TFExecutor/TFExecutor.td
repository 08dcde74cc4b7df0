#ifndef TFX_DIALECT_TFEXECUTOR_TD
#define TFX_DIALECT_TFEXECUTOR_TD

include "Dialect/Interfaces.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpAsmInterface.td"

def TFExecutor_Dialect : Dialect {
  let name = "tf_executor";
  let cppNamespace = "::mlir::tf_executor";
  let summary = "Dataflow graphs with control edges and TF1 control flow";
  let dependentDialects = ["::mlir::tf_type::TFTypeDialect"];
  let useDefaultTypePrinterParser = 1;
}

def Executor_Control : TypeDef<TFExecutor_Dialect, "Control"> {
  let mnemonic = "control";
  let summary = "control";
  let description = "A control edge: its user runs after its producer.";
}

def Executor_Token : TypeDef<TFExecutor_Dialect, "Token"> {
  let mnemonic = "token";
  let summary = "token";
  let description = "Ties a `NextIteration.Source` to its `NextIteration.Sink`.";
}

def Executor_Data : Type<Neg<Executor_Control.predicate>, "a value other than a control edge">;
def Executor_Predicate : TensorOf<[I1, Type<CPred<"::llvm::isa<::mlir::tf_type::BoolRefType>($_self)">,
                                            "bool reference">]>;

def Executor_ControlsLast : PredOpTrait<"control operands come last",
                                        CPred<"hasControlsLast(&$_op)">>;

class Executor_Carries<string result> : PredOpTrait<"`data` is compatible with `" # result # "`",
    CPred<"tf_type::areCompatible($data.getType(), $" # result # ".getType())">>;

class Executor_Op<string mnemonic, list<Trait> traits = []>
    : Op<TFExecutor_Dialect, mnemonic, traits>;

class Executor_Node<string mnemonic, list<Trait> traits = []>
    : Executor_Op<mnemonic, traits # [HasParent<"GraphOp">]>;

// Its text is `OPERANDS : TYPE`, where `form` says which types that one stands for.
class Executor_ShortNode<string mnemonic, string form, list<Trait> traits = []>
    : Executor_Node<mnemonic, traits> {
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = !subst("FORM", "ShortForm::" # form, [{
    ParseResult $cppClass::parse(OpAsmParser &parser, OperationState &state) {
      return parseNode(parser, state, FORM);
    }
    void $cppClass::print(OpAsmPrinter &printer) { printNode(printer, *this, FORM); }
  }]);
}

def Executor_GraphOp : Executor_Op<"graph", [
    SingleBlockImplicitTerminator<"FetchOp">, NoRegionArguments,
    Flows<[Forward<"getFetch().getFetches().take_front(getNumResults())", "getResults()">]>]> {
  let summary = "A graph whose nodes run as soon as their inputs are ready";
  let results = (outs Variadic<Executor_Data>:$results);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = "FetchOp getFetch();";
}

def Executor_FetchOp : Executor_Node<"fetch", [Terminator, Executor_ControlsLast]> {
  let summary = "Names the graph's results, then the nodes that must run as well";
  let arguments = (ins Variadic<AnyType>:$fetches);
  let builders = [OpBuilder<(ins), [{ /* returns nothing */ }]>];
  let assemblyFormat = "($fetches^ `:` type($fetches))? attr-dict";
}

def Executor_IslandOp : Executor_Node<"island", [
    SingleBlockImplicitTerminator<"YieldOp">, NoRegionArguments,
    Flows<[Yield<"getBody()", "getOutputs()">]>]> {
  let summary = "A node that runs its ops in order";
  let description = "`tf_executor.island wraps OP` is short for an island of one op.";
  let arguments = (ins Variadic<Executor_Control>:$controlInputs);
  let results = (outs Variadic<Executor_Data>:$outputs, Executor_Control:$control);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    YieldOp getYield();
    /// The only op of the island, if the island returns exactly that op's results.
    ::mlir::Operation *getWrappedOp();
  }];
}

def Executor_YieldOp : Executor_Op<"yield", [Terminator, HasParent<"IslandOp">]> {
  let summary = "Names the island's results";
  let arguments = (ins Variadic<AnyType>:$fetches);
  let builders = [OpBuilder<(ins), [{ /* returns nothing */ }]>];
  let assemblyFormat = "($fetches^ `:` type($fetches))? attr-dict";
}

def Executor_SwitchOp : Executor_ShortNode<"Switch", "Switch", [
    Executor_Carries<"falseOutput">, Executor_Carries<"trueOutput">]> {
  let summary = "Sends `data` to one output; the other is dead";
  let arguments = (ins AnyType:$data, Executor_Predicate:$predicate,
                       Variadic<Executor_Control>:$controlInputs);
  let results = (outs AnyType:$falseOutput, AnyType:$trueOutput, Executor_Control:$control);
}

def Executor_SwitchNOp : Executor_Node<"_SwitchN", [GenericUnlessFitsSyntax]> {
  let summary = "Sends `data` to the output at `index`; the others are dead";
  let arguments = (ins AnyTensor:$data, TensorOf<[I32]>:$index,
                       Variadic<Executor_Control>:$controlInputs, I64Attr:$num_outs);
  let results = (outs Variadic<AnyTensor>:$outputs, Executor_Control:$control);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Executor_MergeOp : Executor_ShortNode<"Merge", "Merge", [Executor_ControlsLast]> {
  let summary = "Returns the first live input, and its index";
  let arguments = (ins Variadic<AnyType>:$inputs_and_control);
  let results = (outs AnyTensor:$output, TensorOf<[I32]>:$value_index, Executor_Control:$control);
  let hasVerifier = 1;
}

def Executor_EnterOp : Executor_Node<"Enter", [Executor_Carries<"output">]> {
  let summary = "Passes `data` into a loop's frame";
  let arguments = (ins AnyType:$data, Variadic<Executor_Control>:$controlInputs,
                       StrAttr:$frame_name, DefaultValuedAttr<BoolAttr, "false">:$is_constant,
                       DefaultValuedAttr<I64Attr, "10">:$parallel_iterations);
  let results = (outs AnyType:$output, Executor_Control:$control);
  let hasCustomAssemblyFormat = 1;
}

def Executor_ExitOp
    : Executor_ShortNode<"Exit", "Unary", [Executor_Carries<"output">, GenericUnlessFitsSyntax]> {
  let summary = "Passes `data` out of a loop's frame";
  let arguments = (ins AnyType:$data, Variadic<Executor_Control>:$controlInputs);
  let results = (outs AnyType:$output, Executor_Control:$control);
}

def Executor_NextIterationSourceOp : Executor_Node<"NextIteration.Source"> {
  let summary = "Returns what its sink received in the previous iteration";
  let results = (outs AnyType:$output, Executor_Token:$token, Executor_Control:$control);
  let assemblyFormat = "`:` type($output) attr-dict";
  let hasVerifier = 1;
}

def Executor_NextIterationSinkOp : Executor_Node<"NextIteration.Sink"> {
  let summary = "Passes `input` to its source in the next iteration";
  let arguments = (ins Executor_Token:$token, AnyType:$input,
                       Variadic<Executor_Control>:$controlInputs);
  let assemblyFormat =
      "`` `[` $token `]` $input (`,` $controlInputs^)? `:` type($input) attr-dict";
  let hasVerifier = 1;
}

def Executor_ControlTriggerOp : Executor_Node<"ControlTrigger", [GenericUnlessFitsSyntax]> {
  let summary = "Joins control edges, and is live even when they are dead";
  let arguments = (ins Variadic<Executor_Control>:$controlInputs);
  let results = (outs Executor_Control:$control);
  let assemblyFormat = "$controlInputs attr-dict";
}

def Executor_LoopCondOp : Executor_ShortNode<"LoopCond", "Unary"> {
  let summary = "Marks `input` as a loop's condition";
  let arguments = (ins Executor_Predicate:$input, Variadic<Executor_Control>:$controlInputs);
  let results = (outs TensorOf<[I1]>:$output, Executor_Control:$control);
}

#endif // TFX_DIALECT_TFEXECUTOR_TD
