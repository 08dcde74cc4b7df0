#include "tfx/Transforms/Statistic.h"

#include <map>
#include <mutex>

namespace mlir::tfx {
namespace {

struct Totals {
  std::mutex mutex;
  /// By pass, then by name and description.
  std::map<StringRef, std::map<std::pair<StringRef, StringRef>, uint64_t>> counts;
};

Totals &totals() {
  static Totals instance;
  return instance;
}

} // namespace

void Statistic::operator+=(uint64_t count) {
  std::scoped_lock lock(totals().mutex);
  totals().counts[pass][{name, description}] += count;
}

void printStatistics(raw_ostream &os) {
  std::scoped_lock lock(totals().mutex);
  os << "Pass statistics report\n";
  for (const auto &[pass, counts] : totals().counts) {
    os << pass << '\n';
    for (const auto &[label, count] : counts)
      os << "  (S) " << count << ' ' << label.first << " - " << label.second << '\n';
  }
}

} // namespace mlir::tfx
