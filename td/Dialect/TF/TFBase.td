#ifndef TFX_DIALECT_TF_TFBASE_TD
#define TFX_DIALECT_TF_TFBASE_TD

include "Dialect/Interfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

class TF_DialectBase : Dialect {
  let name = "tf";
  let cppNamespace = "::mlir::TF";
}

def TF_Dialect : TF_DialectBase {
  let summary = "TensorFlow's ops";
  let dependentDialects = ["::mlir::tf_type::TFTypeDialect"];
  let extraClassDeclaration = "void addGeneratedOps(); void addFunctionUserOps();";
}

class TF_Op<string mnemonic, list<Trait> traits = []> : Op<TF_Dialect, mnemonic, traits>;

def TF_Handle : Type<CPred<"::mlir::tf_type::isHandle($_self)">, "tensor of resource handles",
                     "::mlir::TensorType">;
def TF_ReadHandle : Arg<TF_Handle, "", [MemRead]>;
def TF_WrittenHandle : Arg<TF_Handle, "", [MemRead, MemWrite]>;

// Even a stateless op reads memory when it is given a TF1 reference.
def TF_Stateless : Implements<"::mlir", "MemoryEffectOpInterface", [{
  void getEffects(::llvm::SmallVectorImpl<::mlir::MemoryEffects::EffectInstance> &effects) {
    addRefReads(*this, effects);
  }
}]>;

// The result type that a pattern gets when it names none. `shape` is a ResultShape; `element` is
// the index of the operand that gives the element type, or BoolResult. Inference never fails and
// verification does not repeat it, because TensorFlow accepts looser types than it infers.
class TF_Infers<string shape, string element> : Implements<"::mlir", "InferTypeOpInterface", [{
  static ::llvm::LogicalResult inferReturnTypes(
      ::mlir::MLIRContext *, std::optional<::mlir::Location>, ::mlir::ValueRange operands,
      ::mlir::DictionaryAttr, ::mlir::OpaqueProperties, ::mlir::RegionRange,
      ::llvm::SmallVectorImpl<::mlir::Type> &types) {
    types.push_back(inferResultType(operands, ResultShape::}] # shape # ", " # element # [{));
    return ::mlir::success();
  }
  static ::llvm::LogicalResult refineReturnTypes(auto &&...) { return ::mlir::success(); }
}]>;

#endif // TFX_DIALECT_TF_TFBASE_TD
