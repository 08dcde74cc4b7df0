#ifndef TFX_DIALECT_TFSAVEDMODEL_TD
#define TFX_DIALECT_TFSAVEDMODEL_TD

include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"

def TFSavedModel_Dialect : Dialect {
  let name = "tf_saved_model";
  let cppNamespace = "::mlir::tf_saved_model";
  let summary = "The state and the entry points of a SavedModel";
  let description = [{
    In a module with `tf_saved_model.semantics`, a function is public exactly when it has
    `tf_saved_model.exported_names`, and nothing in the module calls such a function. Each of its
    results has a `tf_saved_model.index_path`. So have its first arguments; each of the others has
    a `tf_saved_model.bound_input` that names a global tensor or an asset.
  }];
  let dependentDialects = ["::mlir::tf_type::TFTypeDialect"];
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
}

class SavedModel_Op<string mnemonic, list<Trait> traits>
    : Op<TFSavedModel_Dialect, mnemonic, traits>;

def SavedModel_GlobalTensorOp : SavedModel_Op<"global_tensor", [Symbol]> {
  let summary = "A variable or a constant of the model";
  let description = [{
    An argument that is bound to it is a handle whose subtype is `type`. Without `is_mutable`,
    nothing may write it and `type` has a static shape.
  }];
  let arguments = (ins SymbolNameAttr:$sym_name, OptionalAttr<ElementsAttr>:$value,
                       TypeAttrOf<AnyTensor>:$type, UnitAttr:$is_mutable);
  let hasVerifier = 1;
  let extraClassDeclaration = [{
    /// The type of an argument that is bound to this tensor.
    ::mlir::TensorType getHandleType();
  }];
}

def SavedModel_SessionInitializerOp : SavedModel_Op<"session_initializer", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Lists the functions that run once, before any other";
  let arguments = (ins SymbolRefArrayAttr:$initializers);
}

def SavedModel_AssetOp : SavedModel_Op<"asset", [Symbol]> {
  let summary = "A file of the model, relative to its folder";
  let arguments = (ins SymbolNameAttr:$sym_name, StrAttr:$filename);
}

#endif // TFX_DIALECT_TFSAVEDMODEL_TD
