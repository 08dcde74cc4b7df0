#include "tfx/Tools/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::tfx {
namespace {

/// An alias is printed in full wherever it is used, so a few lines can stand for terabytes.
constexpr uint64_t kMaxAliasedBytes = 256 << 20;
constexpr uint64_t kMaxGrowth = 100;

/// Follows brackets and aliases through MLIR text, without recursion.
class NestingScanner {
public:
  explicit NestingScanner(StringRef text) : text(text) {}

  llvm::Error run() {
    while (position < text.size()) {
      step();
      if (current->depth > kMaxNesting)
        return fail("nests deeper than the limit of " + Twine(kMaxNesting) + " levels");
      if (current->bytes > kMaxAliasedBytes + (kMaxGrowth * text.size()))
        return fail("has aliases that expand to over " + Twine(kMaxAliasedBytes >> 20) + " MiB");
    }
    return llvm::Error::success();
  }

private:
  struct Extent {
    size_t depth = 0;
    uint64_t bytes = 0;
    bool isLocation = false;
  };

  llvm::Error fail(const Twine &what) const {
    return llvm::createStringError("line " + Twine(text.take_front(position).count('\n') + 1) +
                                   " " + what);
  }

  void step() {
    size_t start = position;
    while (position + 1 < text.size() && llvm::isAlnum(text[position]))
      ++position;
    switch (char c = text[position++]) {
    case '"':
      skipString();
      break;
    case '/':
      if (text.substr(position).starts_with("/"))
        position = std::min(text.find_first_of("\r\n", position), text.size());
      return;
    case '<':
      // The `<=` of an affine set opens nothing.
      if (text.substr(position).ltrim().starts_with("="))
        break;
      [[fallthrough]];
    case '(':
    case '[':
    case '{':
      open.push_back(c);
      current->depth = std::max(current->depth, open.size());
      break;
    case '>':
      // `->` and `>=` close nothing.
      if (open.ends_with('<') && text[position - 2] != '-')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      if (!open.empty())
        open.pop_back();
      break;
    case '#':
    case '!':
      visitAlias(position - 1);
      break;
    case '\n':
      // An op ends the aliases before it.
      if (open.empty() && text.substr(position).starts_with("module"))
        current = &whole;
      break;
    case '%':
      current = &whole;
      break;
    default:
      break;
    }
    if (current != &whole)
      current->bytes += position - start;
  }

  void skipString() {
    for (size_t end = position; (end = text.find('"', end)) != StringRef::npos; ++end) {
      if (((end - text.take_front(end).rtrim('\\').size()) % 2) == 0) {
        position = end + 1;
        return;
      }
    }
    position = text.size();
  }

  void visitAlias(size_t start) {
    position +=
        text.substr(position)
            .take_while([](char c) { return llvm::isAlnum(c) || StringRef("_$.-").contains(c); })
            .size();
    StringRef name = text.slice(start, position);
    if (open.empty() && text.substr(position).ltrim().starts_with("=")) {
      current = &(aliases[name] = {});
      current->isLocation = text.substr(position).ltrim(" =\t\r\n").starts_with("loc");
    } else if (auto alias = aliases.find(name); alias != aliases.end()) {
      current->depth = std::max(current->depth, open.size() + alias->second.depth);
      // Ops share their long stack traces, which are printed as aliases again.
      if (current != &whole || !alias->second.isLocation)
        current->bytes += alias->second.bytes;
    }
  }

  StringRef text;
  size_t position = 0;
  std::string open;
  llvm::StringMap<Extent> aliases;
  Extent whole;
  /// The alias being defined, or `whole`.
  Extent *current = &whole;
};

} // namespace

llvm::Error checkNesting(StringRef text) { return NestingScanner(text).run(); }

} // namespace mlir::tfx
