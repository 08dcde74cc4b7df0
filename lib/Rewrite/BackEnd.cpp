#include "tfx/Rewrite/BackEnd.h"

#include <map>

namespace mlir::tfx {

/// A back end's patterns may be registered before its record, or without it.
static std::map<StringRef, BackEnd> &namedBackEnds() {
  static std::map<StringRef, BackEnd> named;
  return named;
}

bool BackEnd::owns(OperationName op) const {
  StringRef dialect = op.getDialectNamespace();
  return dialect == "builtin" || dialect == "func" || llvm::is_contained(dialects, dialect);
}

bool BackEnd::allows(OperationName op) const { return owns(op) || op.getStringRef() == "tf.Const"; }

void registerLowerings(StringRef backEnd, void (*populate)(RewritePatternSet &)) {
  namedBackEnds()[backEnd].patternSources.insert(populate);
}

void registerBackEnd(StringRef name, ArrayRef<StringRef> dialects,
                     void (*insertDialects)(DialectRegistry &), StringRef pass) {
  assert(!name.empty() && "an empty name marks a back end without a record");
  BackEnd &backEnd = namedBackEnds()[name];
  backEnd.name = name;
  backEnd.dialects.assign(dialects);
  backEnd.insertDialects = insertDialects;
  backEnd.pass = pass;
}

void registerLoweredOps(StringRef backEnd, ArrayRef<StringRef> ops) {
  namedBackEnds()[backEnd].loweredOps.insert_range(ops);
}

SmallVector<const BackEnd *> getBackEnds() {
  SmallVector<const BackEnd *> recorded;
  for (const BackEnd &backEnd : llvm::make_second_range(namedBackEnds()))
    if (!backEnd.name.empty())
      recorded.push_back(&backEnd);
  return recorded;
}

const BackEnd *findBackEnd(StringRef name) {
  for (const BackEnd *backEnd : getBackEnds())
    if (backEnd->name == name)
      return backEnd;
  return nullptr;
}

} // namespace mlir::tfx
