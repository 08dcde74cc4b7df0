def GraphPruningPass : Pass<"tf-executor-graph-pruning", "::mlir::func::FuncOp"> {
  let summary = "Drop the nodes that no fetch needs";
  let description = [{
    A node stays if a fetch depends on it through data or control edges; a stateful node needs
    such an edge like any other. TPU embedding ops and `TPUCompileSucceededAssert` always stay,
    since they work with peers that the graph does not show. Colocation (`_class`) with a node that
    went is dropped.

    A GraphDef that was imported whole is left as it is, because any of its nodes may be asked for.
    That is a `@main` that fetches nothing and has neither `tf.entry_function` nor exported names.
  }];
  let options = [
    ListOption<"opsToPreserve", "ops-to-preserve", "std::string",
               "More ops that always stay, such as `tf.PrintV2` (default: none)">,
  ];
}

def ExecutorToFunctionalPass
    : Pass<"tf-executor-to-functional-conversion", "::mlir::func::FuncOp"> {
  let summary = "Replace each graph by the ops of its islands, in a straight line";
  let description = [{
    The ops keep their order, which respects every data and control edge. Every node of the graph
    then runs, so prune first. A graph with any node other than an island, as TF1 loops and
    conditions have, is an error.
  }];
  let options = [
    Option<"keepUnsupported", "keep-unsupported", "bool", "false",
           "Leave such a graph, and one that was imported whole, as it is (default: false)">,
  ];
}

def SetInputShapesPass : Pass<"tfx-set-input-shapes", "::mlir::ModuleOp"> {
  let summary = "Give inputs more exact shapes";
  let description = [{
    Each entry is `NAME:SHAPE`, as in `shapes=image:1x224x224x3,mask:1x?,rate:`. A `?` keeps what
    the model says, and an empty shape is a scalar. The name is a signature's key or, if no key
    matches, the name of an input node or Placeholder. It applies to every public function that has
    such an input. An unknown name is an error, and so is a shape that contradicts the model.

    The shape follows the input through Identity, Cast and islands, and into each function that has
    one caller. No other shape is inferred. `_output_shapes` with unknown sizes are dropped, as
    they would hide what the next program can now infer.
  }];
  let dependentDialects = ["::mlir::TF::TFDialect"];
  let options = [
    ListOption<"shapes", "shapes", "std::string", "Entries of the form NAME:SHAPE (default: none)">,
  ];
}
