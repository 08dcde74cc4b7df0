#ifndef TFX_LIB_TARGET_SAVEDMODEL_PLAN_H
#define TFX_LIB_TARGET_SAVEDMODEL_PLAN_H

#include "Restore.h"

namespace mlir::tfx::saved_model {

/// A function of the module to be.
struct PlannedFunction {
  PlannedFunction(EntryPoint entry, const NodesByName &graph)
      : entry(std::move(entry)), subgraph(graph) {}

  EntryPoint entry;
  Subgraph subgraph;
  /// The inputs that the subgraph showed.
  std::deque<Port> foundInputs;
  /// `restore_op` or `init_op`, or empty for a signature.
  StringRef initializerType;
};

/// At most one of the two values is set.
struct PlannedVariable {
  const proto::NodeDef *node = nullptr;
  std::optional<SavedTensor> saved;
  const proto::Tensor *constant = nullptr;
};

/// What to import of a MetaGraph, worked out on its nodes. It reads no checkpoint.
class Plan {
public:
  /// Also drops the devices of `meta`, which an arena must own, and the functions not needed.
  Error make(proto::MetaGraphDef &meta, const ModelFiles &files, const SavedModelOptions &options);

  NodesByName graph;
  std::vector<Port> assets;
  std::deque<PlannedFunction> functions;
  /// By `getStateKey`.
  llvm::MapVector<std::string, PlannedVariable, llvm::StringMap<unsigned>> variables;

private:
  Error addFunction(EntryPoint entry, StringRef initializerType);
  Error findInputs(PlannedFunction &function);
  void reachFunctions(const proto::NodeDef &node);
  Error checkRestored(const proto::NodeDef &node, bool isInFunction);
  Error restoreTables();
  Error planVariables(const llvm::StringMap<const proto::Tensor *> &constants);

  FunctionsByName library;
  std::vector<std::string> gradientFunctions;
  SetVector<const proto::FunctionDef *> reached;
  RestorePlan restored;
  SetVector<const RestoredState *> tables;
};

} // namespace mlir::tfx::saved_model

#endif // TFX_LIB_TARGET_SAVEDMODEL_PLAN_H
