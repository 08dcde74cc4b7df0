// The `tf` dialect and its traits, which include/tfx/Dialect/TFTraits.h implements.

#ifndef TFX_DIALECT_TF_TFBASE_TD
#define TFX_DIALECT_TF_TFBASE_TD

include "Dialect/Interfaces.td"
include "Dialect/TF/TFTypeConstraints.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

class TF_DialectBase : Dialect {
  let name = "tf";
  let cppNamespace = "::mlir::TF";
}

def TF_Dialect : TF_DialectBase {
  let summary = "TensorFlow's ops";
  let dependentDialects = ["::mlir::tf_type::TFTypeDialect"];
  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  // An op of TensorFlow's registry needs no ODS for its effects and its verifier.
  let hasOperationInterfaceFallback = 1;
  let extraClassDeclaration = "void addGeneratedOps(); void addFunctionUserOps();";
}

class TF_Trait<string name> : NativeOpTrait<name> {
  let cppNamespace = "::mlir::TF";
}

class TF_ParamTrait<string name, list<string> parameters>
    : ParamNativeOpTrait<name, !interleave(parameters, ", ")> {
  let cppNamespace = "::mlir::TF";
}

class TF_Op<string mnemonic, list<Trait> traits = []> : Op<TF_Dialect, mnemonic, traits>;

// An op that also obeys its row of the table of signatures.
class TF_RegistryOp<string mnemonic, list<Trait> traits = []>
    : TF_Op<mnemonic, [TF_Trait<"FollowsSignature">] # traits>;

// Even a stateless op reads memory when it is given a TF1 reference.
def TF_Stateless : TraitList<[MemoryEffectsOpInterface, TF_Trait<"Stateless">]>;

def TF_ReadsItsHandlesType : TF_Trait<"ReadsItsHandlesType">;

class TF_Bits<list<int> positions> {
  string mask = !cast<string>(!foldl(0, positions, sum, at, !or(sum, !shl(1, at))));
}

// The operands and results at these positions have the element type of the op's variables.
class TF_VariableTyped<list<int> operands, list<int> results> : TraitList<[
    VariableUserOpInterface,
    TF_ParamTrait<"VariableTyped", [TF_Bits<operands>.mask, TF_Bits<results>.mask]>]>;

// `folder` is a function of include/tfx/Dialect/TFFolders.h.
class TF_Folds<string folder> : TF_ParamTrait<"Folds", ["::mlir::TF::folders::" # folder]>;

// The result type that a pattern gets when it names none. `shape` is a ResultShape; `element` is
// the index of the operand that gives the element type, or BoolResult. Inference never fails and
// verification does not repeat it, because TensorFlow accepts looser types than it infers.
class TF_InfersTrait<string shape, string element>
    : TF_ParamTrait<"Infers", ["::mlir::TF::ResultShape::" # shape, element]> {
  let extraConcreteClassDeclaration = "using InfersTrait::refineReturnTypes;";
}
class TF_Infers<string shape, string element>
    : TraitList<[InferTypeOpInterface, TF_InfersTrait<shape, element>]>;

#endif // TFX_DIALECT_TF_TFBASE_TD
