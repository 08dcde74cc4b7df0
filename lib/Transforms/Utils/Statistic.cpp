#include "tfx/Transforms/Statistic.h"

#include <map>
#include <mutex>

namespace mlir::tfx {

static std::mutex mutex;
/// By pass, then by name and description.
static std::map<StringRef, std::map<std::pair<StringRef, StringRef>, uint64_t>> totals;

void Statistic::operator+=(uint64_t count) {
  std::scoped_lock lock(mutex);
  totals[pass][{name, description}] += count;
}

void printStatistics(raw_ostream &os) {
  std::scoped_lock lock(mutex);
  os << "Pass statistics report\n";
  for (const auto &[pass, counts] : totals) {
    os << pass << '\n';
    for (const auto &[label, count] : counts)
      os << "  (S) " << count << ' ' << label.first << " - " << label.second << '\n';
  }
}

} // namespace mlir::tfx
