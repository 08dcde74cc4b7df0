// The ops that name functions in `<{...}>`, where MLIR sees only those of registered ops.

#ifndef TFX_DIALECT_TF_TFFUNCTIONUSEROPS_TD
#define TFX_DIALECT_TF_TFFUNCTIONUSEROPS_TD

include "Dialect/TF/Signatures.td"

def TF_BatchFunctionOp : BatchFunctionSignature<
    "Calls `f` once on the joined inputs of several requests",
    [Flows<[Call<"f", "getOperands()">]>, VerifyCallees<"Exists">]>;
def TF_FlatMapDatasetOp : FlatMapDatasetSignature<
    "Chains the datasets that `f` makes of each element", [TF_Scalar]>;
def TF_GeneratorDatasetOp : GeneratorDatasetSignature<
    "A dataset whose elements come from calls of `next_func`", [TF_Scalar]>;
def TF_MapAndBatchDatasetOp : MapAndBatchDatasetSignature<
    "Applies `f` to each element, and groups the results in batches", [TF_Scalar]>;
def TF_MapDatasetOp : MapDatasetSignature<"Applies `f` to each element", [TF_Scalar]>;
def TF_OneShotIteratorOp : OneShotIteratorSignature<
    "An iterator over the dataset that `dataset_factory` makes", [TF_Scalar]>;
def TF_ParallelMapDatasetOp : ParallelMapDatasetSignature<
    "Applies `f` to several elements at a time", [TF_Scalar]>;
def TF_ParallelMapDatasetV2Op : ParallelMapDatasetV2Signature<
    "ParallelMapDataset, with a setting for the order of results", [TF_Scalar]>;
def TF_ReduceDatasetOp : ReduceDatasetSignature<"Folds a dataset into a state with `f`">;
def TF_RemoteCallOp : RemoteCallSignature<"Calls `f` on the device that `target` names">;
def TF_SymbolicGradientOp : SymbolicGradientSignature<
    "The gradient of the function `f`", [TF_Shapes<"sameAsEach">]>;
def TF_TPUPartitionedCallOp : TPUPartitionedCallSignature<
    "Calls `f` on the TPU core at `device_ordinal`",
    [Flows<[Call<"f", "getOperands().drop_back()">]>]>;
def TF_TakeWhileDatasetOp : TakeWhileDatasetSignature<
    "The elements before the first that fails `predicate`", [TF_Scalar]>;
def TF_XlaCallModuleOp : XlaCallModuleSignature<"Runs a serialized StableHLO module">;
def TF_XlaHostComputeOp : XlaHostComputeSignature<
    "Has the host compute something for compiled code">;
def TF_XlaLaunchOp : XlaLaunchSignature<"Compiles `function` with XLA and runs it">;
def TF_XlaLaunchV2Op : XlaLaunchV2Signature<"XlaLaunch, with one list of operands">;
def TF_XlaReduceOp : XlaReduceSignature<
    "Folds some axes with the function `reducer`", [TF_Shapes<"reduceDimensions">]>;
def TF_XlaReduceWindowOp : XlaReduceWindowSignature<
    "Folds each window with the function `computation`">;
def TF_XlaScatterOp : XlaScatterSignature<
    "Merges `updates` into a tensor with the function `update_computation`", [TF_SameAs<0>]>;
def TF_XlaSelectAndScatterOp : XlaSelectAndScatterSignature<
    "Adds `source` to the element that `select` picks in each window", [TF_SameAs<0>]>;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradAndCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradAndCsrInputSignature<
    "An Adagrad step for a SparseCore lookup with its own combiner">;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradMomentumAndCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradMomentumAndCsrInputSignature<
    "An Adagrad step with momentum for a SparseCore lookup with its own combiner">;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdamAndCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdamAndCsrInputSignature<
    "An Adam step for a SparseCore lookup with its own combiner">;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcGradWithCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcGradWithCsrInputSignature<
    "A step of any optimizer for a SparseCore lookup with its own combiner">;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcGradWithFtrlAndCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcGradWithFtrlAndCsrInputSignature<
    "An Ftrl step for a SparseCore lookup with its own combiner">;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcGradWithSgdAndCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcGradWithSgdAndCsrInputSignature<
    "A descent step for a SparseCore lookup with its own combiner">;
def TF_XlaSparseDenseMatmulCustomCombinerOnTcWithCsrInputOp
    : XlaSparseDenseMatmulCustomCombinerOnTcWithCsrInputSignature<
    "A SparseCore embedding lookup whose rows a function combines">;
def TF_XlaSparseDenseMatmulGradWithCsrInputOp : XlaSparseDenseMatmulGradWithCsrInputSignature<
    "A step of any optimizer for a SparseCore embedding lookup">;
def TF_XlaVariadicReduceOp : XlaVariadicReduceSignature<
    "XlaReduce of several tensors of one element type", [TF_Shapes<"reduceDimensions">]>;
def TF_XlaVariadicReduceV2Op : XlaVariadicReduceV2Signature<
    "XlaReduce of several tensors of any element types", [TF_Shapes<"reduceDimensions">]>;
def TF_XlaVariadicSortOp : XlaVariadicSortSignature<
    "Sorts several tensors along an axis with the function `comparator`",
    [TF_Shapes<"sameAsEach">]>;
def TF__XlaCompileOp : _XlaCompileSignature<
    "Compiles `function` with XLA, for a later run", [TF_Scalar]>;

#endif // TFX_DIALECT_TF_TFFUNCTIONUSEROPS_TD
