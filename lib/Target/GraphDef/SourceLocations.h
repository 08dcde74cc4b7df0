#ifndef TFX_LIB_TARGET_GRAPHDEF_SOURCELOCATIONS_H
#define TFX_LIB_TARGET_GRAPHDEF_SOURCELOCATIONS_H

#include "mlir/IR/Location.h"
#include "tfx/Graph/graph.pb.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tfx::graph {

/// The stack that made each node, by `node` or `node@function`.
llvm::StringMap<LocationAttr> importSourceLocations(const proto::GraphDebugInfo &info,
                                                    MLIRContext *context);

} // namespace mlir::tfx::graph

#endif // TFX_LIB_TARGET_GRAPHDEF_SOURCELOCATIONS_H
