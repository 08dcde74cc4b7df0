// Copies a function's ops in order, and keeps track of each variable's value on the way.

#include "PureCopies.h"
#include "Transforms/Utils/Editing.h"
#include "mlir/IR/IRMapping.h"
#include "tfx/Dialect/TFArrayOps.h"
#include "tfx/Dialect/ValueAttributes.h"
#include "llvm/ADT/SetOperations.h"

namespace mlir::tfx::promote {
namespace {

using TF::getGeneralAttrs;
using Values = SmallVector<Value>;

SmallVector<Type> withoutHandles(TypeRange types) {
  return llvm::filter_to_vector(types, std::not_fn(tf_type::isHandle));
}

class BodyBuilder {
public:
  BodyBuilder(PureCopies::Copy &target, PureCopies &copies, const Variables &analysis)
      : target(target), copies(copies), analysis(analysis), builder(target.original.getContext()) {}

  LogicalResult build() {
    func::FuncOp original = target.original;
    const Convention &convention = target.convention;
    builder.setInsertionPointToStart(target.function->addEntryBlock());
    Values plain;
    ValueRange rest = target.function->getArguments();
    auto addVariable = [&](Value value) { variables.push_back({value.getType(), value}); };
    for (BlockArgument argument : original.getArguments()) {
      if (isHandle(argument) && !convention.isEntry)
        continue;
      cast<BlockArgument>(rest.front()).setLoc(argument.getLoc());
      isHandle(argument) ? addVariable(rest.front()) : plain.push_back(rest.front());
      rest = rest.drop_front();
    }
    llvm::for_each(rest, addVariable);
    numbers.insert(convention.variables.begin(), convention.variables.end());
    addLocals(original);
    if (!hasFailed)
      finish(original.getBody(), run(original.getBody(), plain), convention.returned);
    return failure(hasFailed);
  }

private:
  struct Variable {
    Type type;
    /// Null before a local variable is assigned, and after any is destroyed.
    Value value;
  };

  /// The variables that an op uses in its regions and callees.
  struct Used {
    SetVector<unsigned> all;
    SmallVector<unsigned> written;
  };

  /// Emits a loop's condition or body, as a function of the loop's values.
  using LoopPart = function_ref<Values(ValueRange)>;

  /// After a failure the current op is finished with made-up values, and no other is started.
  InFlightDiagnostic fail(Operation *op) {
    InFlightDiagnostic error = emitError(op->getLoc(), "cannot promote resources: ");
    if (std::exchange(hasFailed, true))
      error.abandon();
    return error;
  }

  void addLocals(func::FuncOp original) {
    for (auto [origin, use] : analysis.getUses(original)) {
      if (!analysis.isLocal(origin))
        continue;
      Operation *creator = analysis.getCreator(origin);
      use.addSubtypeOf(creator->getResult(0));
      numbers[origin] = variables.size();
      variables.push_back({use.findType([&] { return fail(creator) << "this variable "; }), {}});
    }
  }

  //===--------------------------------------------------------------------===//
  // Values
  //===--------------------------------------------------------------------===//

  std::optional<unsigned> findVariable(Operation *user, Value handle) {
    auto candidates =
        llvm::map_to_vector<2>(analysis.getFlow().getOrigins(handle), [&](unsigned origin) {
          auto found = numbers.find(origin);
          return found == numbers.end() ? std::nullopt : std::optional(found->second);
        });
    if (!candidates.empty() && llvm::all_equal(candidates) && candidates.front())
      return candidates.front();
    fail(user) << "'" << user->getName() << "' takes a handle that is chosen at run time";
    return std::nullopt;
  }

  Values castTo(ValueRange values, TypeRange types, Location loc) {
    Values casts;
    for (auto [value, type] : llvm::zip(values, types))
      casts.push_back(castAnyShape(builder, loc, value, type));
    return casts;
  }

  Value makeTrue(Location loc) {
    auto type = RankedTensorType::get({}, builder.getI1Type());
    return TF::ConstOp::create(builder, loc, DenseElementsAttr::get(type, true));
  }

  Value read(unsigned variable, Type type, Operation *user) {
    if (Value value = variables[variable].value)
      return castAnyShape(builder, user->getLoc(), value, type);
    fail(user) << "'" << user->getName() << "' needs the value of a variable that may be "
               << "unassigned or destroyed";
    return TF::CastOp::create(builder, user->getLoc(), type, makeTrue(user->getLoc()), BoolAttr());
  }

  /// `values`, and then the values of the variables.
  Values append(Values values, ArrayRef<unsigned> passed, Operation *user) {
    for (unsigned variable : passed)
      values.push_back(read(variable, variables[variable].type, user));
    return values;
  }

  SmallVector<Type> append(SmallVector<Type> types, ArrayRef<unsigned> passed) {
    for (unsigned variable : passed)
      types.push_back(variables[variable].type);
    return types;
  }

  /// Undoes `append`: assigns the last values to the variables, and returns the others.
  Values take(ValueRange values, ArrayRef<unsigned> passed) {
    for (auto [variable, value] : llvm::zip(passed, values.take_back(passed.size())))
      variables[variable].value = value;
    return values.drop_back(passed.size());
  }

  Values save(ArrayRef<unsigned> saved) {
    return llvm::map_to_vector(saved, [&](unsigned variable) { return variables[variable].value; });
  }

  Values lookUp(ValueRange originals) {
    Values found;
    for (Value original : originals)
      if (!isHandle(original))
        found.push_back(mapping.lookupOrDefault(original));
    return found;
  }

  void replace(Value original, Value value) {
    mapping.map(original, value);
    if (target.convention.isEntry)
      target.replacements.emplace_back(original, value);
  }

  void map(ValueRange originals, ValueRange values) {
    auto next = values.begin();
    for (Value original : originals)
      if (!isHandle(original))
        replace(original, castAnyShape(builder, original.getLoc(), *next++, original.getType()));
  }

  //===--------------------------------------------------------------------===//
  // Ops
  //===--------------------------------------------------------------------===//

  /// Emits the ops of `region` at the insertion point, and returns what it yields.
  Values run(Region &region, ValueRange arguments) {
    map(region.getArguments(), arguments);
    for (Operation &op : region.front().without_terminator())
      if (!hasFailed)
        copy(&op);
    return lookUp(region.front().back().getOperands());
  }

  void finish(Region &original, Values results, ArrayRef<unsigned> passed) {
    Operation *end = &original.front().back();
    builder.create(end->getLoc(), end->getName().getIdentifier(),
                   append(std::move(results), passed, end), {}, end->getAttrs());
  }

  Values start(Region &region, TypeRange types, ArrayRef<unsigned> passed) {
    SmallVector<Location> locs(types.size(), region.getLoc());
    return take(builder.createBlock(&region, {}, types, locs)->getArguments(), passed);
  }

  Operation *create(Operation *original, ArrayRef<unsigned> taken, ArrayRef<unsigned> returned,
                    ArrayRef<NamedAttribute> attrs) {
    OperationState state(original->getLoc(), original->getName(),
                         append(lookUp(original->getOperands()), taken, original),
                         append(withoutHandles(original->getResultTypes()), returned), attrs);
    for (unsigned count = 0; count < original->getNumRegions(); ++count)
      state.addRegion();
    return builder.create(state);
  }

  void copy(Operation *op) {
    if (!analysis.usesResources(op)) {
      Block *block = builder.getInsertionBlock();
      if (target.convention.isEntry)
        target.moves.push_back({op, block, block->empty() ? nullptr : &block->back()});
      else
        builder.clone(*op, mapping);
      return;
    }
    target.erased.add(op->getLoc());
    if (auto user = dyn_cast<VariableAccessOpInterface>(op)) {
      for (const VariableAccess &access : user.getVariableAccesses())
        if (std::optional<unsigned> variable = findVariable(op, access.handle))
          apply(access, *variable, op);
    } else if (op->getNumRegions() != 0) {
      copyRegions(op);
    } else if (OpFlow flow(op); !flow.calls.empty()) {
      copyCalls(op, flow.calls);
    } else if (!llvm::all_of(op->getResults(), isHandle)) {
      map(op->getResults(), create(op, {}, {}, getGeneralAttrs(op))->getResults());
    }
  }

  void apply(const VariableAccess &access, unsigned variable, Operation *op) {
    Value value = access.value;
    if (access.writes()) {
      variables[variable].value = mapping.lookupOrDefault(value);
    } else if (access.kind == VariableAccess::Read) {
      replace(value, read(variable, value.getType(), op));
    } else {
      Value current = read(variable, variables[variable].type, op);
      map(value, access.kind == VariableAccess::HasValue
                     ? makeTrue(op->getLoc())
                     : TF::ShapeOp::create(builder, op->getLoc(), value.getType(), current));
    }
  }

  Used findUsed(Operation *op, const VariableUses &uses) {
    Used used;
    SetVector<unsigned> written;
    for (const auto &[origin, use] : uses) {
      // Such a variable does not outlive the op's regions.
      if (analysis.isLocal(origin) && op->isAncestor(analysis.getCreator(origin)))
        continue;
      used.all.insert(numbers.at(origin));
      if (use.isWritten)
        written.insert(numbers.at(origin));
    }
    used.written.assign(written.begin(), written.end());
    return used;
  }

  void copyRegions(Operation *op) {
    VariableUses uses;
    for (Region &region : op->getRegions())
      analysis.addUses(region, uses);
    SmallVector<unsigned> written = findUsed(op, uses).written;
    if (auto loop = dyn_cast<TF::WhileRegionOp>(op))
      copyLoop(loop, written);
    else
      copyBranches(op, written);
    for (unsigned origin : llvm::make_first_range(uses))
      if (analysis.isLocal(origin) && op->isAncestor(analysis.getCreator(origin)))
        variables[numbers.at(origin)].value = nullptr;
  }

  void copyBranches(Operation *op, ArrayRef<unsigned> written) {
    Operation *created = create(op, {}, written, getGeneralAttrs(op));
    Values before = save(written);
    for (auto [from, to] : llvm::zip(op->getRegions(), created->getRegions())) {
      builder.createBlock(&to);
      take(before, written);
      finish(from, run(from, {}), written);
    }
    builder.setInsertionPointAfter(created);
    map(op->getResults(), take(created->getResults(), written));
  }

  void copyLoop(TF::WhileRegionOp loop, ArrayRef<unsigned> written) {
    Region &cond = loop.getCond();
    Region &body = loop.getBody();
    VariableUses inCondition;
    analysis.addUses(cond, inCondition);
    if (!findUsed(loop, inCondition).written.empty())
      return foldConditionIntoBody(
          loop, cond.getArgumentTypes(), written, [&](ValueRange in) { return run(cond, in); },
          [&](ValueRange in) { return run(body, in); });

    Operation *created = create(loop, written, written, getGeneralAttrs(loop));
    for (auto [from, to] : llvm::zip(loop->getRegions(), created->getRegions())) {
      Values in = start(to, append(withoutHandles(from.getArgumentTypes()), written), written);
      bool yieldsValues = &from == &body || from.front().back().getNumOperands() > 1;
      finish(from, run(from, in), yieldsValues ? written : ArrayRef<unsigned>());
    }
    builder.setInsertionPointAfter(created);
    map(loop.getResults(), take(created->getResults(), written));
  }

  /// A condition has no way to pass on what it wrote, so the loop becomes
  /// `go = true; while (go) { go = cond(); if (go) body(); }`.
  void foldConditionIntoBody(Operation *loop, TypeRange slots, ArrayRef<unsigned> written,
                             LoopPart cond, LoopPart body) {
    Location loc = loop->getLoc();
    Value yes = makeTrue(loc);
    SmallVector<Type> types = append(withoutHandles(slots), written);
    auto after = [&](Value go, const Values &values) {
      Values all = castTo(append(values, written, loop), types, loc);
      if (go)
        all.insert(all.begin(), go);
      return all;
    };
    NamedAttrList attrs = getGeneralAttrs(loop);
    attrs.erase("cond");
    attrs.erase("body");
    Values first = after(yes, lookUp(loop->getOperands()));
    TypeRange allTypes = ValueRange(first).getTypes();
    auto created = TF::WhileRegionOp::create(builder, loc, allTypes, first, attrs);
    TF::YieldOp::create(builder, loc, start(created.getCond(), allTypes, written).front());

    Values values = start(created.getBody(), allTypes, written);
    values.erase(values.begin());
    Values decided = cond(values);
    if (hasFailed)
      return;
    if (decided.size() > 1)
      values.assign(decided.begin() + 1, decided.end());
    Value go = decided.front();
    if (go.getType() != yes.getType())
      go = builder.create(loc, builder.getStringAttr("tf.ToBool"), go, yes.getType())->getResult(0);
    auto branch = TF::IfRegionOp::create(
        builder, loc, types, go, builder.getNamedAttr("is_stateless", builder.getBoolAttr(false)));
    TF::YieldOp::create(
        builder, loc,
        llvm::to_vector(llvm::concat<Value>(ValueRange(go), ValueRange(branch.getResults()))));
    builder.createBlock(&branch.getElseBranch());
    TF::YieldOp::create(builder, loc, after(nullptr, values));
    builder.createBlock(&branch.getThenBranch());
    TF::YieldOp::create(builder, loc, after(nullptr, body(values)));

    builder.setInsertionPointAfter(created);
    map(loop->getResults(), take(created.getResults().drop_front(), written));
  }

  func::FuncOp requestCallee(Operation *op, const OpFlow::Call &call, ArrayRef<unsigned> taken,
                             ArrayRef<unsigned> returned) {
    DenseMap<unsigned, unsigned> positions;
    for (auto [position, variable] : llvm::enumerate(taken))
      positions[variable] = position;
    Convention convention;
    convention.types = append(SmallVector<Type>(), taken);
    for (unsigned variable : returned)
      convention.returned.push_back(positions.at(variable));
    func::FuncOp callee = analysis.getFlow().getCallee(call);
    for (unsigned origin : llvm::make_first_range(analysis.getUses(callee))) {
      if (analysis.isLocal(origin))
        continue;
      std::optional<unsigned> variable = analysis.getCreator(origin)
                                             ? numbers.at(origin)
                                             : findVariable(op, call.arguments[origin]);
      convention.variables[origin] = variable ? positions.at(*variable) : 0;
    }
    return copies.request(callee, std::move(convention));
  }

  void copyCalls(Operation *op, ArrayRef<OpFlow::Call> calls) {
    VariableUses uses;
    // A loop's condition comes before its body.
    analysis.addUses(calls.front(), uses);
    bool isLoop = !calls.front().results;
    bool conditionWrites = isLoop && !findUsed(op, uses).written.empty();
    for (const OpFlow::Call &call : calls.drop_front())
      analysis.addUses(call, uses);
    Used used = findUsed(op, uses);
    ArrayRef<unsigned> taken = used.all.getArrayRef();

    if (conditionWrites) {
      auto emitCall = [&](const OpFlow::Call &call, ValueRange in) {
        func::FuncOp callee = requestCallee(op, call, taken, used.written);
        Values operands = castTo(append(in, taken, op), callee.getArgumentTypes(), op->getLoc());
        return take(func::CallOp::create(builder, op->getLoc(), callee, operands).getResults(),
                    used.written);
      };
      return foldConditionIntoBody(
          op, analysis.getFlow().getCallee(calls[0]).getArgumentTypes(), used.written,
          [&](ValueRange in) { return emitCall(calls[0], in); },
          [&](ValueRange in) { return emitCall(calls[1], in); });
    }

    // A loop returns all that it takes.
    ArrayRef<unsigned> returned = isLoop ? taken : ArrayRef(used.written);
    llvm::MapVector<StringRef, SmallVector<Attribute, 1>> callees;
    for (const OpFlow::Call &call : calls)
      callees[call.attribute].push_back(SymbolRefAttr::get(
          requestCallee(op, call, taken, call.results ? returned : ArrayRef<unsigned>())));
    NamedAttrList attrs = getGeneralAttrs(op);
    for (auto &[name, list] : callees)
      attrs.set(name, isa<ArrayAttr>(attrs.get(name)) ? builder.getArrayAttr(list) : list.front());

    SmallVector<unsigned> onlyRead = llvm::to_vector(
        llvm::set_difference(used.all, DenseSet<unsigned>(llvm::from_range, used.written)));
    Values unchanged = save(onlyRead);
    map(op->getResults(), take(create(op, taken, returned, attrs)->getResults(), returned));
    take(unchanged, onlyRead);
  }

  PureCopies::Copy &target;
  PureCopies &copies;
  const Variables &analysis;
  OpBuilder builder;
  IRMapping mapping;
  SmallVector<Variable> variables;
  /// The variable that each origin stands for.
  DenseMap<unsigned, unsigned> numbers;
  bool hasFailed = false;
};

} // namespace

LogicalResult buildBody(PureCopies::Copy &copy, PureCopies &copies, const Variables &variables) {
  return BodyBuilder(copy, copies, variables).build();
}

} // namespace mlir::tfx::promote
