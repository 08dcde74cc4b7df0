#ifndef TFX_TRANSFORMS_STATISTIC_H
#define TFX_TRANSFORMS_STATISTIC_H

#include "mlir/Pass/Pass.h"

namespace mlir::tfx {

/// A pass hides each statistic of td/Passes.td behind one of these, because MLIR's count nothing in
/// builds without assertions, such as Debian's. The totals are per process.
class Statistic {
public:
  Statistic(Pass *owner, StringRef name, StringRef description)
      : pass(owner->getName()), name(name), description(description) {}

  void operator+=(uint64_t count);

private:
  StringRef pass;
  StringRef name;
  StringRef description;
};

/// Prints the totals so far, as `-mlir-pass-statistics` does.
void printStatistics(raw_ostream &os);

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_STATISTIC_H
