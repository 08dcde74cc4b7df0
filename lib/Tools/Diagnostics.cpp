#include "mlir/IR/BuiltinAttributes.h"
#include "tfx/Tools/Files.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::tfx {

LogicalResult report(StringRef path, llvm::Error error) {
  if (!error)
    return success();
  llvm::errs() << (path == "-" ? "<stdin>" : path) << ": error: " << toString(std::move(error))
               << '\n';
  return failure();
}

static StringRef getSeverity(const Diagnostic &diagnostic) {
  static constexpr std::array kSeverities = {"note", "warning", "error", "remark"};
  return kSeverities[static_cast<size_t>(diagnostic.getSeverity())];
}

static void printAtNodes(StringRef path, Diagnostic &diagnostic) {
  raw_ostream &os = llvm::errs();
  auto print = [&](const Diagnostic &part) {
    os << (path == "-" ? "<stdin>" : path) << ": " << getSeverity(part) << ": ";
    if (auto node = part.getLocation()->findInstanceOf<NameLoc>())
      os << "node '" << node.getName().getValue() << "': ";
    os << part << '\n';
  };
  print(diagnostic);
  if (auto node = diagnostic.getLocation()->findInstanceOf<NameLoc>())
    node.getChildLoc()->walk([&](Location part) {
      if (auto frame = dyn_cast<FileLineColLoc>(part))
        os << frame.getFilename().getValue() << ':' << frame.getLine()
           << ": note: the node was made here\n";
      return WalkResult::advance();
    });
  llvm::for_each(diagnostic.getNotes(), print);
}

void printDiagnosticsAtNodes(MLIRContext &context, StringRef path) {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([=](Diagnostic &part) { printAtNodes(path, part); });
}

std::function<LogicalResult(Diagnostic &)> makeShortDiagnosticsHandler(StringRef path,
                                                                       StringRef text) {
  auto longLines = std::make_shared<std::optional<DenseSet<unsigned>>>();
  auto isOnLongLine = [=](const Diagnostic &diagnostic) -> bool {
    constexpr size_t kMaxQuotedLine = 2000;
    if (!*longLines) {
      longLines->emplace();
      unsigned number = 0;
      for (StringRef line : llvm::split(text, '\n'))
        if (++number; line.size() > kMaxQuotedLine)
          (*longLines)->insert(number);
    }
    auto loc = dyn_cast<FileLineColLoc>(diagnostic.getLocation());
    return loc && loc.getFilename() == path && (*longLines)->contains(loc.getLine());
  };
  return [=](Diagnostic &diagnostic) {
    if (!isOnLongLine(diagnostic) && llvm::none_of(diagnostic.getNotes(), isOnLongLine))
      return failure();
    auto print = [](const Diagnostic &part) {
      if (auto loc = part.getLocation()->findInstanceOf<FileLineColLoc>())
        llvm::errs() << loc.getFilename().getValue() << ':' << loc.getLine() << ':'
                     << loc.getColumn() << ": ";
      llvm::errs() << getSeverity(part) << ": " << part << '\n';
    };
    print(diagnostic);
    llvm::for_each(diagnostic.getNotes(), print);
    return success();
  };
}

} // namespace mlir::tfx
