#include "Describe.h"

#include "Target/Proto/Signatures.h"
#include "tfx/Dialect/TF.h"
#include "tfx/Dialect/TFSignatures.h"
#include "tfx/Rewrite/PatternInfo.h"
#include "tfx/Support/Nodes.h"
#include "tfx/Transforms/Decompose.h"

#include <set>

namespace mlir::tfx {
namespace {

using OpArg = proto::OpDef::Arg;

std::string spellDtype(int number) {
  return proto::DataType_Name(static_cast<proto::DataType>(number));
}

/// On one line, so that it stays within its comment.
std::string spellValue(const proto::AttrValue &value) {
  SmallVector<StringRef> words;
  std::string text = graph::toText(value);
  llvm::SplitString(text, words);
  return llvm::join(words, " ");
}

class OpDescriber {
public:
  OpDescriber(StringRef name, const proto::OpDef &def, raw_ostream &os)
      : name(name), def(def), row(TF::findOpSignature(name)), os(os) {}

  void printSignature() {
    os << "// tf." << name << (def.is_stateful() ? ", which is stateful" : "") << "\n";
    for (auto [position, input] : llvm::enumerate(def.input_arg()))
      printEntry("operand", "$" + getOperandName(input),
                 describeType(input, row ? row->inputs.begin()[position].dtypes : 0));
    for (const proto::OpDef::Attr &attr : def.attr())
      if (isStated(attr))
        printEntry("attribute", "$" + attr.name(), describeAttribute(attr));
    for (auto [position, output] : llvm::enumerate(def.output_arg()))
      printEntry("result", output.name(),
                 describeType(output, row ? row->outputs.begin()[position].dtypes : 0));
  }

  void printSkeleton() {
    SmallVector<std::string> names;
    for (const OpArg &input : def.input_arg())
      names.push_back("$" + getOperandName(input));
    for (const proto::OpDef::Attr &attr : def.attr())
      if (isStated(attr))
        names.push_back("$" + attr.name());
    // As the generator of ODS names a record.
    StringRef stem = name;
    stem.consume_back("Op");
    os << "//\n// In the tree of a Pat, it is (TF_" << stem << "Op" << (names.empty() ? "" : " ")
       << llvm::join(names, ", ") << ").\n\n"
       << "include \"Decompositions/Vocabulary.td\"\n\n"
       << "def My" << name << " : Decompose<TF_" << stem << "Op,\n  [\n";
    for (auto [position, output] : llvm::enumerate(def.output_arg()))
      os << "    (" << (graph::lengthAttr(output).empty() ? "Result " : "List ") << getAnyTensor()
         << (std::cmp_equal(position + 1, def.output_arg().size()) ? ")" : "),") << " // Compute "
         << output.name() << " here.\n";
    os << "  ],\n  [\n    // Conditions, such as (DtypeIs<[DT_FLOAT32]> $name).\n  ]>;\n";
  }

private:
  void printEntry(StringRef kind, StringRef entry, StringRef text) {
    os << llvm::formatv("//   {0,-9} {1,-20} {2}\n", kind, entry, text);
  }

  /// As `value_name` of tools/tfx_patterns/declarations.py gives it.
  std::string getOperandName(const OpArg &input) const {
    std::string lower = StringRef(input.name()).lower();
    bool isTaken = llvm::is_contained({"attributes", "context", "loc", "operand", "operands",
                                       "region", "regions", "results", "type"},
                                      StringRef(lower)) ||
                   llvm::any_of(def.attr(), [&](const auto &attr) {
                     return StringRef(attr.name()).equals_insensitive(lower);
                   });
    return isTaken ? lower + "_value" : lower;
  }

  const TF::OpSignature::Attr *findRow(const proto::OpDef::Attr &attr) const {
    return row ? llvm::find_if(row->attrs, [&](auto &one) { return attr.name() == one.name; })
               : nullptr;
  }

  /// Whether patterns see the attribute. The others follow from the types.
  bool isStated(const proto::OpDef::Attr &attr) const {
    auto follows = [&](const OpArg &arg) {
      return arg.type_attr() == attr.name() || graph::lengthAttr(arg) == attr.name();
    };
    return (row && (findRow(attr)->flags & TF::OpSignature::Required)) ||
           (llvm::none_of(def.input_arg(), follows) && llvm::none_of(def.output_arg(), follows));
  }

  static std::string describeType(const OpArg &arg, uint64_t dtypes) {
    if (!arg.type_list_attr().empty())
      return "list of tensors of the types " + arg.type_list_attr();
    std::string text =
        arg.number_attr().empty() ? "tensor" : "list of " + arg.number_attr() + " tensors";
    text += arg.is_ref() ? " by reference, of " : " of ";
    if (arg.type_attr().empty())
      return text + spellDtype(arg.type());
    SmallVector<std::string> allowed;
    for (int number : llvm::seq(1, std::numeric_limits<uint64_t>::digits))
      if (dtypes & (uint64_t{1} << number))
        allowed.push_back(spellDtype(number));
    return text + arg.type_attr() + (allowed.empty() ? "" : ": ") + llvm::join(allowed, ", ");
  }

  std::string describeAttribute(const proto::OpDef::Attr &attr) const {
    std::string text = attr.type();
    if (row && *findRow(attr)->choices)
      text += std::string(", one of ") + findRow(attr)->choices;
    else if (attr.has_allowed_values())
      text += ", one of " + spellValue(attr.allowed_values());
    return attr.has_default_value() ? text + "; default " + spellValue(attr.default_value()) : text;
  }

  /// What the skeleton gives until its steps are written.
  std::string getAnyTensor() const {
    for (const OpArg &input : def.input_arg())
      if (input.type() != proto::DT_RESOURCE && graph::lengthAttr(input).empty())
        return "$" + getOperandName(input);
    return "(Index<0>)";
  }

  StringRef name;
  const proto::OpDef &def;
  /// Null for a custom op.
  const TF::OpSignature *row;
  raw_ostream &os;
};

std::string describeUse(const PatternInfo &info, bool isRoot) {
  std::string text = !info.backEnd.empty() ? "lowers it"
                     : info.isPlain        ? "rewrites it"
                                           : "decomposes it";
  if (!isRoot)
    text = "takes it into a match";
  for (const Target &target : getTargets())
    if (target.family == info.family && info.isBuiltIn)
      return text + ", for target=" + target.name.str();
  return info.isOptIn ? text + ", with=" + info.family.str() : text;
}

void printPatternsOf(StringRef op, RewritePatternSet &patterns, raw_ostream &os) {
  std::set<std::string> lines;
  for (const auto &pattern : patterns.getNativePatterns()) {
    PatternInfo info = PatternInfo::of(*pattern);
    bool isRoot = pattern->getRootKind() && pattern->getRootKind()->getStringRef() == op;
    if (!isRoot && !llvm::is_contained(info.innerOps, op))
      continue;
    std::string line = (info.name + " " + describeUse(info, isRoot)).str();
    if (auto place = dyn_cast<FileLineColLoc>(info.getLoc(patterns.getContext())))
      line += llvm::formatv(" ({0}:{1})", place.getFilename().getValue(), place.getLine());
    llvm::replace(line, '\n', ' ');
    lines.insert(line);
  }
  os << (lines.empty() ? "//\n// It has no pattern.\n" : "//\n// Its patterns:\n");
  for (const std::string &line : lines)
    os << "//   " << line << "\n";
}

} // namespace

llvm::Error describeOp(StringRef name, const DialectRegistry &registry, raw_ostream &os) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.loadDialect<TF::TFDialect>();
  RewritePatternSet patterns(&context);
  populateAllPatterns(patterns);
  for (const BackEnd *backEnd : getBackEnds())
    for (auto populate : backEnd->patternSources)
      populate(patterns);

  name.consume_front("tf.");
  // A record's name, as in TF_CoshOp or TF_NoOp.
  if (name.consume_front("TF_") && !graph::lookupSignature(name))
    name.consume_back("Op");
  const graph::Signature *signature = graph::lookupSignature(name);
  if (!signature) {
    SmallVector<StringRef> known;
    for (RegisteredOperationName op : context.getRegisteredOperationsByDialect("tf"))
      if (TF::findOpSignature(op.stripDialect()))
        known.push_back(op.stripDialect());
    return graph::error("there is no op '{0}'; some near names are {1}. Give the signature of a "
                        "custom op with --extra-ops",
                        name, listNearestNames(name, known, 4));
  }
  OpDescriber describer(name, signature->def, os);
  describer.printSignature();
  printPatternsOf(("tf." + name).str(), patterns, os);
  describer.printSkeleton();
  return llvm::Error::success();
}

} // namespace mlir::tfx
