"""For the error that TensorFlow expects of a bad input, the one that we must give."""

import re

# The first row counts whose left side is found in TensorFlow's words. Both sides are patterns. An
# error without a row has to be in MLIR's own words, which are the same in both tools.
OURS = [
    ("'n' to be at least", "'n' of at least 2"),
    ("operands for replicated input", "one operand for each replica"),
    ("single block region", "to have 0 or 1 blocks"),
    ("yield.*graph terminator", "yield' op expects parent op 'tf_executor.island'"),
    ("terminator$|island terminator", "'func.return' op expects parent op"),
    ("number of devices", "needs 3 device names"),
    ("evenly divisible", "operands for each replicated input"),
    ("number of block arguments", "a block argument for each"),
    ("and block argument", "replicate' op cannot pass"),
    ("number of results", "results for each returned value"),
    ("incompatible types for result", "cannot return"),
    ("at least one region", "needs at least one region"),
    ("output types", "types that its regions return|_SwitchN' op cannot pass"),
    ("unknown tf_executor type", "unknown +type `foobar`"),
    ("unallowed", "must be inside an island"),
    ("non-control operand|control inputs must appear", "control operands come last"),
    ("type mismatch graph", r"fetch' op (operand #\d has type|has 2 values for the 1 results)"),
    ("type mismatch island", r"yield' op operand #\d has type"),
    ("unexpected control type", "a value other than a control edge"),
    ("fetch' op|but island returns", r"has \d values for the \d results"),
    ("without any arguments", "should have no arguments"),
    ("data type and a predicate", "got 1 operands and 2 types"),
    ("only a single data type", "takes one type"),
    ("Switch' op operand #1", "operand #1 must be tensor of 1-bit"),
    ("data operand must be broadcastable", "`data` is compatible with"),
    ("num_outs", "but num_outs is"),
    ("data operand to have tensor", "operand #0 must be tensor"),
    ("outputs to have tensor", "result #0 must be variadic of tensor"),
    ("at least one operand|non-control input", "at least one data operand"),
    ("operands to have tensor|element type|broadcastable|input type", "op cannot pass"),
    ("single user|consumed by a sink", "used by exactly one sink"),
    ("expects a token", "comes straight from a source"),
    ("dialect arg attribute", "unknown argument attribute"),
    ("dialect attribute", "unknown attribute"),
    ("FlatSymbolRefAttr", "bound_input must be a symbol"),
    ("valid symbol|unknown symbol", "which is no global tensor or asset"),
    ("exported_names' must be on", "exported_names must be on a function or global tensor"),
    ("array of strings", "exported_names must be a list of strings"),
    ("duplicate exported name", "repeats the exported name"),
    ("on a module op", "semantics must be on a module"),
    ("ArrayAttr|elements should be", "index_path must be an array"),
    ("all arguments should|under construction", "argument #0 needs"),
    # This input has a second mistake, which we find first.
    ("should precede", "must come before the bound inputs|binds @some_constant as"),
    ("all results should", "result #0 needs"),
    ("internally referenced", "refers to the exported function"),
    ("analyzable", "may be an unknown symbol table"),
    ("compatible tensor types", "but a value of type"),
    ("duplicate .*binding", "binds @v twice"),
    ("to exported functions", "only an exported function has"),
    ("bound input with type", "binds @v as"),
    ("for immutable", "needs a static shape"),
    ("does not exist", "no session initializer function"),
    ("have no output", "must not return anything"),
    ("no more than one", "repeats the op"),
    ("should be public", "must be public"),
    ("should be private", "must be private"),
    ("should be exported|only one exported", "needs exactly one exported name"),
    ("duplicate values", "repeats the initializer type"),
    ("initializer_type", 'initializer_type must be "restore_op" or "init_op"'),
]
# For these we point at the parent or the child of the op that TensorFlow names.
NEARBY = "terminator$|unexpected control type|unknown symbol"


def find_fault(piece, messages):
    """Says what is wrong with the first error in `messages`, or returns None."""
    expectation = re.search(r"expected-error *(?:@ *([+-]\d+|below|above))? *\{\{(.*)\}\}", piece)
    offset, theirs = expectation[1] or "0", expectation[2]
    line = piece.count("\n", 0, expectation.start()) + 1
    line += {"below": 1, "above": -1}.get(offset) or int(offset)
    error = re.search(r"<stdin>:(\d+):\d+: error: (.*)", messages)
    if not error:
        return f"no located error for: {theirs}"
    if abs(int(error[1]) - line) > (2 if re.search(NEARBY, theirs) else 0):
        return f"line {error[1]}, not {line}, for: {theirs}"
    ours = next((ours for key, ours in OURS if re.search(key, theirs)), None)
    if theirs in error[2] or (ours and re.search(ours, error[2])):
        return None
    return f"{error[2]}\n  instead of: {theirs}"
