#include "tfx/Dialect/TFDevice.h"

#include "tfx/Dialect/OpModel.h"

#include "tfx/Dialect/TFDevice.dialect.cpp.inc"
#define GET_OP_CLASSES
#include "tfx/Dialect/TFDevice.op.cpp.inc"

namespace mlir::tf_device {

void TFDeviceDialect::initialize() {
  tfx::addOps<
#define GET_OP_LIST
#include "tfx/Dialect/TFDevice.op.cpp.inc"
      >(this);
}

LogicalResult ParallelExecuteOp::verifyRegions() {
  if (getRegions().empty())
    return emitOpError("needs at least one region");
  SmallVector<Type> returned;
  for (Region &region : getRegions())
    llvm::append_range(returned, region.front().back().getOperandTypes());
  if (!llvm::equal(returned, getResultTypes()))
    return emitOpError("must have the result types that its regions return, in their order");
  return success();
}

OperandRange ReplicateOp::getOperandsOfArgument(unsigned index) {
  size_t replicas = getN();
  size_t replicated = getReplicatedInputs().size() / replicas;
  return index < replicated ? getReplicatedInputs().slice(index * replicas, replicas)
                            : getPackedInputs().slice(index - replicated, 1);
}

LogicalResult ReplicateOp::verifyRegions() {
  size_t replicas = getN();
  for (NamedAttribute alias :
       getDevicesAttr() ? getDevicesAttr().getValue() : ArrayRef<NamedAttribute>()) {
    auto devices = dyn_cast<ArrayAttr>(alias.getValue());
    if (!devices || devices.size() != replicas || !llvm::all_of(devices, llvm::IsaPred<StringAttr>))
      return emitOpError("needs ") << replicas << " device names for " << alias.getName();
  }

  if (getReplicatedInputs().size() % replicas != 0)
    return emitOpError("needs ") << replicas << " operands for each replicated input";
  Block &block = getBody().front();
  size_t inputs = (getReplicatedInputs().size() / replicas) + getPackedInputs().size();
  if (block.getNumArguments() != inputs)
    return emitOpError("needs a block argument for each of its ") << inputs << " inputs";
  for (BlockArgument argument : block.getArguments())
    for (Type type : getOperandsOfArgument(argument.getArgNumber()).getTypes())
      if (!tf_type::areCompatible(type, argument.getType()))
        return emitOpError("cannot pass ") << type << " on as " << argument.getType();

  OperandRange returned = block.back().getOperands();
  if (getNumResults() != returned.size() * replicas)
    return emitOpError("needs ") << replicas << " results for each returned value";
  for (OpResult result : getResults())
    if (Type type = returned[result.getResultNumber() / replicas].getType();
        !tf_type::areCompatible(type, result.getType()))
      return emitOpError("cannot return ") << type << " as " << result.getType();
  return success();
}

namespace {

/// `[%a, %b] as %x: type` or `%a as %x: type`.
struct ReplicateInput {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  OpAsmParser::Argument argument;
  bool isPacked = false;

  ParseResult parse(OpAsmParser &parser) {
    if (parser.parseOperandList(operands, OpAsmParser::Delimiter::OptionalSquare))
      return failure();
    isPacked = operands.empty();
    return failure((isPacked && parser.parseOperand(operands.emplace_back())) ||
                   parser.parseKeyword("as") || parser.parseArgument(argument, /*allowType=*/true));
  }
};

} // namespace

ParseResult ReplicateOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<ReplicateInput> inputs;
  SmallVector<ReplicateInput> packed;
  auto parseInput = [&] {
    ReplicateInput input;
    ParseResult result = input.parse(parser);
    (input.isPacked ? packed : inputs).push_back(input);
    return result;
  };
  if (parser.parseCommaSeparatedList(OpAsmParser::Delimiter::OptionalParen, parseInput) ||
      parser.parseOptionalAttrDict(state.attributes))
    return failure();
  auto n = dyn_cast_or_null<IntegerAttr>(state.attributes.get("n"));
  if (!n || !n.getType().isSignlessInteger(32) || n.getInt() < 2)
    return parser.emitError(parser.getNameLoc(), "needs an i32 attribute 'n' of at least 2");

  inputs.append(packed);
  SmallVector<OpAsmParser::Argument> arguments;
  auto &segments = state.getOrAddProperties<Properties>().operandSegmentSizes;
  for (ReplicateInput &input : inputs) {
    if (!input.isPacked && std::ssize(input.operands) != n.getInt())
      return parser.emitError(input.operands[0].location, "needs one operand for each replica");
    if (parser.resolveOperands(input.operands, input.argument.type, state.operands))
      return failure();
    segments[input.isPacked] += static_cast<int32_t>(input.operands.size());
    arguments.push_back(input.argument);
  }
  state.attributes.erase("operandSegmentSizes");

  Region &body = *state.addRegion();
  if (parser.parseRegion(body, arguments))
    return failure();
  ensureTerminator(body, parser.getBuilder(), state.location);
  constexpr int64_t kMaxResults = 1 << 20;
  if (n.getInt() * body.back().back().getNumOperands() > kMaxResults)
    return parser.emitError(parser.getNameLoc(), "has more than ") << kMaxResults << " results";
  for (Type type : body.back().back().getOperandTypes())
    state.types.append(n.getInt(), type);
  return success();
}

bool ReplicateOp::fitsCustomSyntax() {
  Block &block = getBody().front();
  return llvm::all_of(block.getArguments(),
                      [&](BlockArgument argument) {
                        return llvm::all_of(
                            getOperandsOfArgument(argument.getArgNumber()).getTypes(),
                            [&](Type type) { return type == argument.getType(); });
                      }) &&
         llvm::all_of(getResults(), [&](OpResult result) {
           return result.getType() ==
                  block.back().getOperand(result.getResultNumber() / getN()).getType();
         });
}

void ReplicateOp::print(OpAsmPrinter &printer) {
  if (getNumOperands() != 0) {
    printer << '(';
    llvm::interleaveComma(getBody().getArguments(), printer, [&](BlockArgument argument) {
      OperandRange operands = getOperandsOfArgument(argument.getArgNumber());
      if (operands.size() == 1)
        printer << operands;
      else
        printer << '[' << operands << ']';
      printer << " as " << argument << ": " << argument.getType();
    });
    printer << ')';
  }
  printer.printOptionalAttrDict((*this)->getAttrs(), {"operandSegmentSizes"});
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

} // namespace mlir::tf_device
