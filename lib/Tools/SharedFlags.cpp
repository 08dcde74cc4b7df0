#include "tfx/Tools/SharedFlags.h"

#include "Target/Proto/Signatures.h"
#include "Target/Proto/Support.h"
#include "tfx/Graph/GraphDef.h"
#include "tfx/Tools/Files.h"
#include "llvm/Config/llvm-config.h"

namespace mlir::tfx {

SharedFlags::SharedFlags(llvm::cl::OptionCategory &category)
    : extraOps("extra-ops", llvm::cl::value_desc("file"), llvm::cl::cat(category),
               llvm::cl::desc("An OpList, binary or text, with the signatures of custom ops")) {
  llvm::cl::SetVersionPrinter([](raw_ostream &os) {
    os << "tfx-opt " TFX_VERSION "\nMLIR " LLVM_VERSION_STRING
          "\nTensorFlow op signatures " TFX_TENSORFLOW_VERSION "\n";
  });
}

LogicalResult SharedFlags::apply() {
  for (const std::string &path : extraOps) {
    proto::OpList ops;
    if (failed(report(path, readProtoFile(path, ops))))
      return failure();
    registerExtraOps(ops);
  }
  return success();
}

std::string SharedFlags::printExtraOps() const {
  return extraOps.empty() ? "" : graph::toText(graph::getExtraOps());
}

std::vector<std::string> getNames(const llvm::cl::list<std::string> &list) {
  std::vector<std::string> names(list.begin(), list.end());
  std::erase(names, "");
  return names;
}

} // namespace mlir::tfx
