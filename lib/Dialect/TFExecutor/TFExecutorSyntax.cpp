// The custom syntax of the tf_executor ops. It must stay what TensorFlow reads and writes.

#include "tfx/Dialect/TFExecutor.h"

namespace mlir::tf_executor {
namespace {

using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;

/// The data operand and result types that a node's short form, `: TYPE`, stands for.
struct NodeTypes {
  SmallVector<Type> operands;
  SmallVector<Type> results;
};

Type scalarInteger(Type like, unsigned width) {
  return RankedTensorType::get({}, IntegerType::get(like.getContext(), width));
}

NodeTypes unaryTypes(Type type) { return {{type}, {type}}; }
NodeTypes switchTypes(Type type) { return {{type, scalarInteger(type, 1)}, {type, type}}; }
NodeTypes mergeTypes(Type type) { return {{type, type}, {type, scalarInteger(type, 32)}}; }
NodeTypes switchNTypes(Type type, size_t outputs) {
  return {{type, scalarInteger(type, 32)}, SmallVector<Type>(outputs, type)};
}

auto getTypesOf(ShortForm form) {
  return std::array{unaryTypes, switchTypes, mergeTypes}[static_cast<size_t>(form)];
}

bool hasTypes(Operation *node, const NodeTypes &types) {
  return llvm::equal(getDataOperands(node).getTypes(), types.operands) &&
         llvm::equal(ValueRange(node->getResults()).drop_back().getTypes(), types.results);
}

/// Parses `: TYPE attr-dict` or `: FUNCTION-TYPE attr-dict`. Further operands are controls.
ParseResult parseNodeEnd(OpAsmParser &parser, OperationState &state, const Operands &operands,
                         function_ref<NodeTypes(Type)> shortForm) {
  Type type;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseColonType(type))
    return failure();
  if (succeeded(parser.parseOptionalComma()))
    return parser.emitError(loc, "takes one type: that of its data, or a function type");
  Type control = ControlType::get(parser.getContext());
  NodeTypes types;
  if (auto function = dyn_cast<FunctionType>(type)) {
    types = {llvm::to_vector(function.getInputs()), llvm::to_vector(function.getResults())};
  } else {
    types = shortForm(type);
    types.results.push_back(control);
  }
  if (types.operands.size() < operands.size())
    types.operands.resize(operands.size(), control);
  state.addTypes(types.results);
  return failure(parser.resolveOperands(operands, types.operands, loc, state.operands) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void printNodeEnd(OpAsmPrinter &printer, Operation *node, bool isShort,
                  ArrayRef<StringRef> elided = {}) {
  printer << " : ";
  if (isShort && !isa<FunctionType>(node->getOperand(0).getType()))
    printer << node->getOperand(0).getType();
  else
    printer.printFunctionalType(node);
  printer.printOptionalAttrDict(node->getAttrs(), elided);
}

/// Parses the one block of a graph or an island, and returns its terminator.
template <typename ParentOp>
Operation *parseBody(OpAsmParser &parser, OperationState &state) {
  Region &body = *state.addRegion();
  if (parser.parseRegion(body) || parser.parseOptionalAttrDict(state.attributes))
    return nullptr;
  ParentOp::ensureTerminator(body, parser.getBuilder(), state.location);
  return &body.back().back();
}

void printBody(OpAsmPrinter &printer, Operation *op) {
  printer << ' ';
  printer.printRegion(op->getRegion(0));
  printer.printOptionalAttrDict(op->getAttrs());
}

} // namespace

ParseResult GraphOp::parse(OpAsmParser &parser, OperationState &state) {
  Operation *fetch = parseBody<GraphOp>(parser, state);
  if (fetch)
    state.addTypes(getDataOperands(fetch).getTypes());
  return success(fetch);
}

void GraphOp::print(OpAsmPrinter &printer) { printBody(printer, *this); }

ParseResult IslandOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands controls;
  Type control = ControlType::get(parser.getContext());
  if (parser.parseOperandList(controls, OpAsmParser::Delimiter::OptionalParen) ||
      parser.resolveOperands(controls, control, state.operands))
    return failure();

  Operation *yield = nullptr;
  if (succeeded(parser.parseOptionalKeyword("wraps"))) {
    Block &block = state.addRegion()->emplaceBlock();
    Operation *wrapped = parser.parseGenericOperation(&block, block.begin());
    if (!wrapped || parser.parseOptionalAttrDict(state.attributes))
      return failure();
    state.location = wrapped->getLoc();
    OpBuilder builder(parser.getContext());
    builder.setInsertionPointToEnd(&block);
    yield = YieldOp::create(builder, state.location, wrapped->getResults());
  } else if (yield = parseBody<IslandOp>(parser, state); !yield) {
    return failure();
  }
  state.addTypes(yield->getOperandTypes());
  state.addTypes(control);
  return success();
}

void IslandOp::print(OpAsmPrinter &printer) {
  if (!getControlInputs().empty())
    printer << '(' << getControlInputs() << ')';
  // The short form has room for one location and no attributes.
  Operation *wrapped = getWrappedOp();
  if (!wrapped || wrapped->getLoc() != getLoc() || getYield().getLoc() != getLoc() ||
      !(*this)->getRawDictionaryAttrs().empty() || !getYield()->getRawDictionaryAttrs().empty())
    return printBody(printer, *this);
  printer << " wraps ";
  printer.printGenericOp(wrapped);
}

ParseResult parseNode(OpAsmParser &parser, OperationState &state, ShortForm form) {
  Operands operands;
  return failure(parser.parseOperandList(operands) ||
                 parseNodeEnd(parser, state, operands, getTypesOf(form)));
}

void printNode(OpAsmPrinter &printer, Operation *node, ShortForm form) {
  printer << ' ' << node->getOperands();
  printNodeEnd(printer, node, hasTypes(node, getTypesOf(form)(node->getOperand(0).getType())));
}

bool ExitOp::fitsCustomSyntax() { return getData().getType() == getOutput().getType(); }

// Without operands, the parser would take the results of the next op for them.
bool ControlTriggerOp::fitsCustomSyntax() {
  return !getControlInputs().empty() || !(*this)->getRawDictionaryAttrs().empty();
}

// The short form spells no type per output, so a few bytes could ask for gigabytes of them.
constexpr uint64_t kMaxShortFormOutputs = 1 << 16;

ParseResult SwitchNOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  Operands controls;
  uint64_t outputs = 0;
  if (parser.parseOperandList(operands, 2) || parser.parseKeyword("of") ||
      parser.parseInteger(outputs) ||
      parser.parseOperandList(controls, OpAsmParser::Delimiter::OptionalParen))
    return failure();
  if (outputs > kMaxShortFormOutputs)
    return parser.emitError(parser.getNameLoc(), "needs the generic form for more than ")
           << kMaxShortFormOutputs << " outputs";
  state.getOrAddProperties<Properties>().num_outs =
      parser.getBuilder().getI64IntegerAttr(static_cast<int64_t>(outputs));
  operands.append(controls);
  return parseNodeEnd(parser, state, operands,
                      [&](Type type) { return switchNTypes(type, outputs); });
}

bool SwitchNOp::fitsCustomSyntax() {
  // TensorFlow does not read `of 0`.
  return getNumOuts() != 0 && getNumOuts() <= kMaxShortFormOutputs &&
         hasTypes(*this, switchNTypes(getData().getType(), getNumOuts()));
}

void SwitchNOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getData() << ", " << getIndex() << " of " << getNumOuts();
  if (!getControlInputs().empty())
    printer << " (" << getControlInputs() << ')';
  printNodeEnd(printer, *this, /*isShort=*/true, {getNumOutsAttrName()});
}

constexpr int64_t kDefaultParallelIterations = 10;

ParseResult EnterOp::parse(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  std::string frame;
  int64_t iterations = kDefaultParallelIterations;
  if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
      parser.parseString(&frame) ||
      (succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
       parser.parseInteger(iterations)))
    return failure();
  Builder &builder = parser.getBuilder();
  auto &properties = state.getOrAddProperties<Properties>();
  properties.frame_name = builder.getStringAttr(frame);
  properties.parallel_iterations = builder.getI64IntegerAttr(iterations);
  properties.is_constant = builder.getBoolAttr(succeeded(parser.parseOptionalKeyword("constant")));
  return parseNodeEnd(parser, state, operands, unaryTypes);
}

void EnterOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getOperands() << " frame ";
  printer.printString(getFrameName());
  if (int64_t iterations = getParallelIterationsAttr().getInt();
      iterations != kDefaultParallelIterations)
    printer << " parallel_iterations " << iterations;
  if (getIsConstant())
    printer << " constant";
  printNodeEnd(printer, *this, getData().getType() == getOutput().getType(), getAttributeNames());
}

} // namespace mlir::tf_executor
