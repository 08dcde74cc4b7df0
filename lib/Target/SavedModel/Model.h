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

inline constexpr llvm::StringLiteral kDefaultSignature = "serving_default";
inline constexpr llvm::StringLiteral kInitSignature = "__saved_model_init_op";

/// Maps one of a model's files. Each error names the file.
Expected<std::unique_ptr<llvm::MemoryBuffer>> openFile(const std::string &path);

/// Reads the binary or the text form, and skips the fields that our messages leave out.
Error parseFile(const std::string &file, google::protobuf::Message &message);

/// What a `.pb` or `.pbtxt` file holds.
Expected<ModelFiles::Kind> findKind(const std::string &file);

/// A `.meta` file or a GraphDef gives a model of one MetaGraph.
Error parseModel(const ModelFiles &files, proto::SavedModel &model);

/// Gives the MetaGraph of a plain GraphDef the restore op and the initializers that its nodes show.
void describePlainGraph(proto::MetaGraphDef &meta, bool hasCheckpoint);

/// The tensors of a frozen GraphDef that nothing uses. None if it has variables to restore.
std::vector<std::string> findFinalTensors(const proto::MetaGraphDef &meta,
                                          graph::Converter &converter);

/// A tensor of the graph, under the name that callers know it by.
struct Port {
  std::string key;
  std::string tensor;
  /// What the signature says, if anything.
  const proto::TensorShape *shape = nullptr;
  bool isAsset = false;
  /// The user made it an input, so what fed it is not needed.
  bool isCut = false;
  std::vector<std::string> otherKeys = {};
  /// What it is if callers leave it out.
  const proto::Tensor *defaultValue = nullptr;
  /// What the user fixed it to, as text.
  const std::string *fixedValue = nullptr;

  /// Takes a key or a tensor.
  bool hasName(StringRef name) const;
};

/// A way to run the graph.
struct EntryPoint {
  std::string name;
  std::vector<Port> inputs = {};
  std::vector<Port> outputs = {};
  /// Nodes that run for their effects.
  std::vector<std::string> targets = {};
  /// Their keys, in a signature.
  std::vector<std::string> targetKeys = {};
  /// The inputs whose defaults the graph computes. Their nodes stay.
  std::vector<Port> computedInputs = {};
  std::string method = {};
  /// No signature says what callers can feed, so that is each placeholder that the outputs need.
  bool findsInputs = false;
};

Expected<proto::MetaGraphDef &> chooseMetaGraph(proto::SavedModel &model,
                                                ArrayRef<std::string> tags);
SmallVector<std::string> getSignatureNames(const proto::MetaGraphDef &meta);
/// Gives an entry without outputs if `options` names some and no signature is the default.
Expected<std::vector<EntryPoint>> chooseEntryPoints(const proto::MetaGraphDef &meta,
                                                    const SavedModelOptions &options);

std::vector<proto::VariableDef> getVariables(const proto::MetaGraphDef &meta, StringRef collection);
std::vector<std::string> getNodes(const proto::MetaGraphDef &meta, StringRef collection);

/// The nodes that run when the model is loaded, after its variables are restored.
std::vector<std::string> findInitNodes(const proto::MetaGraphDef &meta);

/// The tensors that are fed an asset's path. The key is that path, from the model's folder.
Expected<std::vector<Port>> findAssets(const proto::MetaGraphDef &meta);

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_MODEL_H
