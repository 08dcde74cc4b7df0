#ifndef TFX_TOOLS_TFX_FREEZE_FREEZE_H
#define TFX_TOOLS_TFX_FREEZE_FREEZE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "tfx/SavedModel/SavedModel.h"

namespace mlir::tfx {

/// An input or an output of the model.
struct ModelPort {
  std::string key;
  /// Its tensor in the saved graph, and in the frozen one if that is a GraphDef.
  std::string original;
  std::string frozen;
  TensorType type;
};

/// What a user of the frozen model needs to know.
class Summary {
public:
  /// Takes the module as the reader gives it.
  explicit Summary(ModuleOp module);

  /// Takes the module after the pipeline.
  void update(ModuleOp module);

  void print(raw_ostream &os) const;

  std::string signature;
  std::vector<ModelPort> inputs;
  std::vector<ModelPort> outputs;
  /// The variables that are not frozen.
  std::vector<std::string> kept;
  /// What must run once, or nothing.
  std::string init;
  /// The files that the model reads.
  std::vector<std::string> assets;

private:
  /// The bytes of each variable, by its symbol.
  DenseMap<StringAttr, uint64_t> frozen;
};

/// Runs the original model and the GraphDef that `writeGraph` writes, and compares their outputs.
LogicalResult checkOnTensorFlow(const ModelFiles &files, ArrayRef<std::string> tags,
                                const Summary &summary,
                                function_ref<LogicalResult(raw_ostream &)> writeGraph);

} // namespace mlir::tfx

#endif // TFX_TOOLS_TFX_FREEZE_FREEZE_H
