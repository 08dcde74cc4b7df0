// What `-canonicalize` does to `tf` ops, beside folding them and dropping dead ones, such as a NoOp.

include "Dialect/TF/TFOps.td"
include "Dialect/TFExecutor/TFExecutor.td"
include "mlir/IR/PatternBase.td"

// A copy is plain unless it reads a reference, moves the value to another device, is a node of a
// graph, or has a type that its users need.
def IsPlainCopy : Constraint<CPred<"isPlainCopy($0, $1)">>;
def ArePlainCopies : Constraint<CPred<"arePlainCopies($0, $1)">>;

def PlainIdentity : Pat<(TF_IdentityOp:$copy $x), (replaceWithValue $x), [(IsPlainCopy $copy, $x)]>;

def PlainIdentityN
    : Pat<(TF_IdentityNOp:$copies $xs), (replaceWithValue $xs), [(ArePlainCopies $copies, $xs)]>;

def CastToSameType : Pat<(TF_CastOp:$copy $x, $_), (replaceWithValue $x), [(IsPlainCopy $copy, $x)]>;

// In a graph, a NoOp that passes one control edge on. A named one that leads nowhere is a target.
def OnlyRelays : Constraint<CPred<"onlyRelays(island)">>;
def NoOutputs : NativeCodeCall<"SmallVector<Value, 4>()">;

def RelayingNoOp : Pattern<(Executor_IslandOp:$island $edge), [(NoOutputs), (replaceWithValue $edge)],
                           [(OnlyRelays)]>;

def IsConstant : Constraint<CPred<"findSelector($0).has_value()">>;
def HasRegions : Constraint<CPred<"branch->getNumRegions() != 0">>;

// These take the op that is bound as `$branch`, which may have no result to be found by.
def CallChosenBranch : NativeCodeCall<"callChosenBranch($_builder, branch)">;
def InlineChosenRegion : NativeCodeCall<"inlineChosenRegion($_builder, branch)">;

def IfOnConstant : Pat<(TF_IfOp:$branch $cond, $_, $_, $_, $_), (CallChosenBranch),
                       [(IsConstant $cond)]>;

def CaseOnConstant : Pat<(TF_CaseOp:$branch $index, $_, $_, $_), (CallChosenBranch),
                         [(IsConstant $index)]>;

def IfRegionOnConstant : Pat<(TF_IfRegionOp:$branch $cond, $_, $_, $_), (InlineChosenRegion),
                             [(IsConstant $cond)]>;

def CaseRegionOnConstant : Pat<(TF_CaseRegionOp:$branch $index, $_), (InlineChosenRegion),
                               [(IsConstant $index), (HasRegions)]>;
