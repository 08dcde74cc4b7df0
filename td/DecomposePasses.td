class DecomposePass<string flag, string anchor> : Pass<flag, anchor> {
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    Option<"assumeUniqueIndices", "assume-unique-indices", "bool", "false",
           "Decompose sparse optimizers even if their indices may repeat (default: false)">,
    Option<"strict", "strict", "bool", "false",
           "Make it an error to leave an op (default: false)">,
    Option<"trace", "trace", "bool", "false",
           "Add a remark that names each pattern that is applied (default: false)">,
  ];
  let statistics = [
    Statistic<"numDecomposed", "decomposed", "Ops that were decomposed">,
    Statistic<"numLeft", "left", "Ops that have a decomposition but were left">,
  ];
}

def DecomposeResourceOpsPass
    : DecomposePass<"tf-device-decompose-resource-ops", "::mlir::func::FuncOp"> {
  let summary = "Rewrite composite resource ops as reads, arithmetic and assignments";
  let description = [{
    Applies the [decompositions](decompositions.md). Afterwards only `tf.ReadVariableOp` and
    `tf.AssignVariableOp` touch the variables of the rewritten ops. New ops get the location, the
    `device` and the `_*` attributes of the op that they replace. Inside an executor island they
    stay in that island.

    An op that cannot be rewritten is left with a warning that gives the reason. A sparse optimizer
    is rewritten only if its indices are a distinct constant or come from `tf.Unique`, or if it has
    the unit attribute `tfx.unique_indices`.

    `use_locking` is not preserved, and neither is the lock that `tf.AssignAddVariableOp` always
    takes. That matters when two updates of one variable can run at the same time, from parallel
    steps or from nodes with no edge between them: one of them can then be lost.
  }];
}

def DecomposeResourceOpsInClusterPass
    : DecomposePass<"tf-device-decompose-resource-ops-in-cluster", "::mlir::ModuleOp"> {
  let summary = "Decompose resource ops in clusters and in the functions that they reach";
  let description = [{
    Like `-tf-device-decompose-resource-ops`, but only in each `tf_device.cluster`, each target of a
    `tf_device.cluster_func`, and the functions that those refer to. There it also drops the
    ordering token of a `tf.CollectiveReduceV2` that has exactly one.
  }];
}
