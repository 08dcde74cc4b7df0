// The words for ops on variables.

#ifndef TFX_VOCABULARY_VARIABLES_TD
#define TFX_VOCABULARY_VARIABLES_TD

include "Vocabulary/Patterns.td"

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

/// `(Read $var)`, `(Read $var, rows)`: a variable's value, or some of its rows.
def Read : NativeCodeCall<OnMatch # "read($_loc, $0...)">,
    Word<"Read", ["variable", "variable tensor|rows"]>;

/// `(Store $var, value)`, `(Store $var, rows, value)`: assigns a variable, or some of its rows.
def Store : NativeCodeCallVoid<OnMatch # "store($_loc, $0...)">,
    Word<"Store", ["variable tensor", "variable tensor|rows tensor"], "nothing">;

/// `(AllRows)`: as `rows`, the whole variable.
def AllRows : NativeCodeCall<"::mlir::Value()">, Word<"AllRows", [""], "rows">;

/// `(ScattersIntoElements $var)`: the domain of a pattern that stores rows.
defvar ScattersIntoElements =
    EmptyOnlyIfStatic<"the tensor scatter kernels raise on a tensor without elements">;

// The registry lets TensorFlow's optimizers take integers, but no kernel does, nor does `Sqrt`.
class OptimizerType<Op op> {
  list<dag> conditions = !if(!lt(!find(op.opName, "Apply"), 0), [],
      [!dag(TypeGuard<"HasOptimizerType", FloatTypes # ComplexTypes,
                      "no kernel takes its element type">,
            ?, [!if(!lt(!find(op.opName, "GradientDescent"), 0), "lr", "alpha")])]);
}

/// `Update<Op, rows, [steps], [conditions]>`: an optimizer's step. It requires shapes that fit,
/// and distinct indices if `rows` is `(Just $indices)` rather than `(AllRows)`.
class Update<Op op, dag rows, list<dag> steps, list<dag> conditions = []>
    : Decompose<op, steps, conditions # OptimizerType<op>.conditions # !if(!empty(rows),
        [(ShapesBroadcast)],
        [(Distinct $indices), (RowsBroadcast $indices),
         !dag(ScattersIntoElements, ?, [!getdagname(op.arguments, 0)])])>;

/// `Twin<"Name", sparse>`: one of an optimizer's two ops, the dense ResourceApplyName or the sparse
/// ResourceSparseApplyName. `.op` is the op, and `.rows`, `.name` and `.isSparse` go with it.
class Twin<string optimizer, bit sparse> {
  string name = !if(sparse, "SparseApply", "Apply") # optimizer;
  Op op = !cast<Op>("TF_Resource" # name # "Op");
  bit isSparse = sparse;
  dag rows = !if(sparse, (Just $indices), (AllRows));
}

/// `RoughRsqrt<twin>.limits`: the tolerance of an optimizer that uses `Rsqrt`.
class RoughRsqrt<Twin twin> {
  list<dag> limits = !if(twin.isSparse,
      [(Inexact<TF_RsqrtOp, 4, "it approximates in long vectors, and the kernel goes row by row">)],
      []<dag>);
}

#endif // TFX_VOCABULARY_VARIABLES_TD
