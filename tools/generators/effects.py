"""What running an op does beside giving results. The registry says only "stateful" or not."""

import enum
import re

from op_registry import OpDef, is_public, is_variadic, tf


class Effect(enum.Enum):
    """The values are those of `OpSignature::Effect`."""

    NONE = "None"
    FRESH = "Fresh"
    READS = "Reads"
    ANY = "Any"


ONLY_READS = re.compile(
    r"ReadVariableOp|_ReadVariablesOp|DisableCopyOnRead|ResourceGather(Nd)?|VarIsInitializedOp"
    r"|VariableShape|LookupTable(Find|Size|Export)V2"
)
# Two equal ones stand for different values, and nobody misses one that is unused.
FRESH = re.compile(
    r"Placeholder\w*|(Mutable|MutableDense)?HashTable(OfTensors)?V2|Multinomial|Random[A-Z]\w+"
    r"|TruncatedNormal"
)
# A loop fills its list in place, and tf2onnx cannot convert two loops that start from one.
NEW_LISTS = ("TensorListReserve", "EmptyTensorList")
# Stateless by the registry, yet they touch memory, files or the graph's structure.
NOT_PURE = re.compile(
    r"Debug\w+|Inplace\w+|_Parallel\w+|_Scoped\w+|TensorArray\w+|ReadFile|MatchingFiles|Batch"
    r"|Unbatch\w*|_?TPU\w+|Enter|Exit|Merge|Switch|_SwitchN|_XlaMerge|NextIteration|LoopCond"
)
# They may wait for an op that no edge orders, such as the other end of a queue.
BLOCKS = re.compile(
    r"Queue(En|De)queue\w*|BarrierTakeMany|(Ordered)?Map(Stage|Peek|Unstage\w*)|Stage(Peek)?|Unstage"
    r"|\w*AccumulatorTakeGradient|ReaderRead\w*|MutexLock|Batch|Unbatch(Grad)?|_?(Host|Xla)?Recv\w*"
    r"|Collective\w+|_?Nccl\w+|(In|Out)feed\w+"
)
IN_PLACE = re.compile(r"Inplace\w+|_ParallelConcatUpdate")


def is_handle(arg: OpDef.ArgDef) -> bool:
    return bool(arg.type == tf.resource.as_datatype_enum and not is_variadic(arg))


def names_functions(op: OpDef) -> bool:
    return any("func" in attr.type for attr in op.attr)


def effect_of(op: OpDef) -> Effect:
    args = [*op.input_arg, *op.output_arg]
    if ONLY_READS.fullmatch(op.name):
        return Effect.READS
    if any(arg.is_ref for arg in args) or not op.output_arg or names_functions(op):
        return Effect.ANY
    if op.name in NEW_LISTS:
        return Effect.FRESH
    if FRESH.fullmatch(op.name) and not re.search("Dataset|Queue|IndexShuffle", op.name):
        return Effect.FRESH if op.is_stateful or "Placeholder" in op.name else Effect.NONE
    is_real = is_public(op) or op.name.startswith("_")
    has_state = op.is_stateful or op.is_distributed_communication or any(map(is_handle, args))
    return Effect.ANY if has_state or not is_real or NOT_PURE.fullmatch(op.name) else Effect.NONE
