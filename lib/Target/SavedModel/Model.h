// Reading a model's file, and choosing from what it offers.

#ifndef TFX_LIB_TARGET_SAVEDMODEL_MODEL_H
#define TFX_LIB_TARGET_SAVEDMODEL_MODEL_H

#include "Target/Proto/Converter.h"
#include "tfx/SavedModel/SavedModel.h"
#include "tfx/SavedModel/saved_model.pb.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::tfx::saved_model {

using graph::error;
using graph::findAttr;
using graph::setAttr;
using llvm::Error;
using llvm::Expected;

/// Maps one of a model's files. Each error names the file.
Expected<std::unique_ptr<llvm::MemoryBuffer>> openFile(const std::string &path);

/// A `.meta` file gives a model of one MetaGraph.
Error parseModel(const ModelFiles &files, proto::SavedModel &model);

/// A tensor of the graph, under the name that callers know it by.
struct Port {
  std::string key;
  std::string tensor;
  /// What the signature says, if anything.
  const proto::TensorShape *shape = nullptr;
  bool isAsset = false;
};

/// A way to run the graph.
struct EntryPoint {
  std::string name;
  std::vector<Port> inputs = {};
  std::vector<Port> outputs = {};
  /// Nodes that run for their effects.
  std::vector<std::string> targets = {};
  /// The user chose the outputs, so the inputs are the placeholders that those need.
  bool findsInputs = false;
};

Expected<proto::MetaGraphDef &> chooseMetaGraph(proto::SavedModel &model,
                                                ArrayRef<std::string> tags);
Expected<std::vector<EntryPoint>> chooseEntryPoints(const proto::MetaGraphDef &meta,
                                                    const SavedModelOptions &options);

std::vector<proto::VariableDef> getVariables(const proto::MetaGraphDef &meta, StringRef collection);

/// The nodes that run when the model is loaded, after its variables are restored.
std::vector<std::string> findInitNodes(const proto::MetaGraphDef &meta);

/// The tensors that are fed an asset's path. The key is that path, from the model's folder.
Expected<std::vector<Port>> findAssets(const proto::MetaGraphDef &meta);

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_MODEL_H
