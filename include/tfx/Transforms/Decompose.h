#ifndef TFX_TRANSFORMS_DECOMPOSE_H
#define TFX_TRANSFORMS_DECOMPOSE_H

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace mlir::tfx {

/// A unit attribute by which a sparse optimizer promises that its indices do not repeat.
inline constexpr llvm::StringLiteral kUniqueIndices = "tfx.unique_indices";

/// Adds the patterns of td/Decompositions, and those of `registerDecompositions`, but no opt-in
/// one.
void populateDecomposeResourceOpsPatterns(RewritePatternSet &patterns);

/// The options `only`, `skip` and `with` of the decomposition passes.
struct DecompositionChoice {
  ArrayRef<std::string> only = {};
  ArrayRef<std::string> skip = {};
  ArrayRef<std::string> with = {};
  /// With it, this family is tried first, and the built-in patterns last.
  std::optional<StringRef> preferred = {};
  /// With it, the `Lower` patterns take part too: the built-in ones that it adds, and the others.
  void (*lowerings)(RewritePatternSet &) = nullptr;
};

/// Adds the chosen patterns, in the order in which to try them. An unknown name is an error.
LogicalResult populateDecompositions(RewritePatternSet &patterns,
                                     const DecompositionChoice &choice);

/// Makes the decomposition passes apply more patterns. Call it before any pass runs.
void registerDecompositions(void (*populate)(RewritePatternSet &));

/// A `Target` record of a `.td` file, for `-tfx-legalize`. The texts must outlive the passes.
struct Target {
  StringRef name;
  /// The patterns of its file.
  StringRef family;
  /// Without `tf.`, with spaces between.
  StringRef ops;
  /// Whether those are the ops that may remain, or the only ones that may not.
  bool allowsOps = true;
  /// td/Vocabulary/Patterns.td says what these mean.
  bool dropsAsserts = false;
  bool sharesIntegers = true;
  bool knowsDefaults = true;
  bool foldsConstants = false;
  void (*finish)(Operation *module) = nullptr;
};

/// A `Limit` record: what a target does with some ops, if they meet its conditions.
struct Limit {
  /// The first kind that applies to an op counts.
  enum class Kind : uint8_t { Takes, Refuses, GetsWrong };

  /// That of the target.
  StringRef family;
  Kind kind;
  /// Without their dialect, with spaces between. Empty for all `tf` ops.
  StringRef ops;
  StringRef reason;
  bool (*appliesTo)(Operation *op);
};

/// Call it after `registerTarget`.
void registerLimit(const Limit &limit);
ArrayRef<Limit> getLimits();

/// Of two targets of one name, the later counts. Call it before any pass runs.
void registerTarget(const Target &target);
ArrayRef<Target> getTargets();
/// Null if there is none.
const Target *findTarget(StringRef name);

/// Notes that a `Lower` pattern takes the op, as in `tf.Mul`. The text must outlive the passes.
void registerLoweredOp(StringRef name);
ArrayRef<StringRef> getLoweredOps();

struct DecompositionOptions {
  /// Takes the indices of every sparse optimizer as distinct.
  bool assumeUniqueIndices = false;
  /// Emits a remark for each pattern that is tried and does not apply.
  bool explain = false;
  /// Also erases the old ops that a rewrite leaves unused, if they have no effect.
  bool eraseDeadOps = false;
  /// With it, a pattern applies only to a match that holds an illegal op, and only if all the ops
  /// that it makes are legal or can be made so.
  function_ref<bool(OperationName)> isLegal = nullptr;
  /// The patterns leave the `tf` dialect. Users then go first, so that a pattern still sees the
  /// `tf` ops that compute its operands, and new ops are not verified until all are lowered.
  bool lowers = false;
  /// With it, this decides in the place of `isLegal` for an op that exists. What a pattern computes
  /// from constants is then folded, so that the ops that it makes are judged as they will be.
  function_ref<bool(Operation *)> isLegalOp = nullptr;
};

struct DecompositionReport {
  struct LeftOp {
    Operation *op;
    std::string reason;
  };
  struct Applied {
    Location loc;
    StringRef pattern;
  };

  /// In source order.
  SmallVector<LeftOp> left;
  SmallVector<Applied> applied;
};

/// Rewrites `ops`, and the ops made on the way; larger matches go first. New ops inherit the
/// `device` and `_*` attributes. Fails with an error if the patterns never finish or make an
/// invalid op. As in DRR, a pattern may change no old op but the one that it replaces. Unlike the
/// passes, this does not order updates that could run at once.
FailureOr<DecompositionReport> applyDecompositions(ArrayRef<Operation *> ops,
                                                   const FrozenRewritePatternSet &patterns,
                                                   const DecompositionOptions &options = {});

} // namespace mlir::tfx

#endif // TFX_TRANSFORMS_DECOMPOSE_H
