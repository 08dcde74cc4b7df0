// Reads that freezing turns into ReadVariableOp, and that the decomposition passes leave alone.

include "Dialect/TF/TFVariableOps.td"
include "mlir/IR/PatternBase.td"

// A constant is never copied on read.
def DisableCopyOnRead : Pattern<(TF_DisableCopyOnReadOp $_), []>;

def ReadEach : NativeCodeCall<"readEach($_builder, $_loc, $0, $1)">;
def OneEach : Constraint<CPred<"$0.size() == $1.size()">, "it needs one result for each handle">;

def ReadVariables : Pat<(TF__ReadVariablesOp:$values $handles), (ReadEach $handles, $values),
                        [(OneEach $handles, $values)]>;
