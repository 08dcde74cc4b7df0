// SavedModel -> MLIR, without TensorFlow. docs/freezing-a-model.md lists what is read.

#ifndef TFX_SAVEDMODEL_SAVEDMODEL_H
#define TFX_SAVEDMODEL_SAVEDMODEL_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

namespace mlir::tfx {

struct SavedModelOptions {
  /// The tags of the MetaGraph. By default `serve`, or the only MetaGraph. One empty string
  /// asks for the MetaGraph without tags, if there is one.
  std::vector<std::string> tags;
  /// The signatures that become functions. By default `serving_default`, or the only one.
  std::vector<std::string> signatures;
  /// Tensors, `node` or `node:1`, or keys of the signature, to return in place of its outputs.
  std::vector<std::string> outputs;
  /// Makes large weights `dense_resource` attributes that refer to the mapped checkpoint.
  bool mapsWeights = false;
  /// Refuses weights of over 2 GB before any is read.
  bool mustFitGraphDef = false;
};

/// The files that a path stands for.
struct ModelFiles {
  /// A `saved_model.pb`, a `saved_model.pbtxt` or a `.meta` file.
  std::string graph;
  /// What the names of the checkpoint's files start with.
  std::string checkpoint;
  /// The folder of `graph`, which the names of assets are relative to.
  std::string folder;

  bool isMetaGraph() const { return StringRef(graph).ends_with(".meta"); }
};

/// Takes a SavedModel's folder or file, a folder of numbered versions (the highest is meant), or a
/// `.meta` file, its prefix or its folder.
llvm::Expected<ModelFiles> findModelFiles(StringRef path);

/// Prints each MetaGraph's tags and signatures.
llvm::Error listSavedModel(const ModelFiles &files, raw_ostream &os);

struct ImportedModel {
  /// Verified, with `tf_saved_model.semantics`. Null after an error.
  OwningOpRef<ModuleOp> module;
  /// Those of the MetaGraph that was taken.
  std::vector<std::string> tags;
};

/// Errors are reported at `loc`, or at the node at fault. The signatures of the model's custom ops
/// are registered, as by `registerExtraOps`.
ImportedModel importSavedModel(const ModelFiles &files, Location loc,
                               const SavedModelOptions &options = {});

} // namespace mlir::tfx

#endif // TFX_SAVEDMODEL_SAVEDMODEL_H
