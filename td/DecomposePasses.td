class DecomposePass<string flag, string anchor> : Pass<flag, anchor> {
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    Option<"assumeUniqueIndices", "assume-unique-indices", "bool", "false",
           "Decompose sparse optimizers even if their indices may repeat (default: false)">,
    Option<"strict", "strict", "bool", "false",
           "Make it an error if an op cannot be decomposed (default: false)">,
    Option<"trace", "trace", "bool", "false",
           "Add a remark that names each pattern that is applied (default: false)">,
    Option<"explain", "explain", "bool", "false",
           "Add a remark for each pattern that is tried and does not apply (default: false)">,
    ListOption<"only", "only", "std::string",
               "Use only these ops' patterns, these patterns or these families (default: all)">,
    ListOption<"skip", "skip", "std::string", "Do not use these (default: none)">,
    ListOption<"with", "with", "std::string",
               "Turn on these opt-in families, or `all` (default: none)">,
  ];
  let statistics = [
    Statistic<"numDecomposed", "decomposed", "Ops that were decomposed">,
    Statistic<"numLeft", "left", "Ops that have a decomposition but stay as they are">,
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

    Only the op that gives the result gets `_XlaSharding`.

    `only` and `skip` take ops (`tf.ResourceApplyAdam`, with or without `tf.`), patterns
    (`ApplyAdamNesterov`), families (`Adam`) and `family/pattern`. To name an opt-in pattern, or an op
    that has no other, in `only` turns it on.

    An op that cannot be rewritten stays, with a warning that gives the reason. A sparse optimizer
    is rewritten only if its indices are a distinct constant or come from `tf.Unique`, or if it has
    the unit attribute `tfx.unique_indices`.

    `use_locking` is not preserved, and neither is the lock that `tf.AssignAddVariableOp` always
    takes, so of two updates that run at the same time one can be lost. Where no edge orders two
    writes of a variable in an executor graph, the pass adds a control edge if the graph is a
    function without TF1 control flow that fetches both. Otherwise the updates stay, with a warning,
    as does one that the parallel iterations of a TF1 loop can run at once. The pass cannot see
    updates that meet through parallel steps, parallel calls or two arguments that are one variable.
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
