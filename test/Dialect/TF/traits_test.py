# RUN: %python %s %build/include/tfx/Dialect/TF/Traits.h.inc
"""Traits.td names real ops, and keeps up with the families that TensorFlow's registry extends."""

import re
import sys
from pathlib import Path

from tfx_patterns.signatures import read_table

# Only TensorFlow's dialect or its older releases have these.
OUTSIDE_REGISTRY = r"MlirLocalVarOp|_InternalTestMustExecuteTrait_|\w+GradAccumDebug"
FAMILIES = {
    "FillsTable": r"InitializeTable\w*|LookupTableImport\w*",
    "MakesTable": r"\w*HashTable\w*",
    "MustRun": r"\w*TPUEmbedding\w*",
    "OfXla": r"Xla\w+",
    "OnLists": r"\w*TensorList\w*",
    "Random": r"Multinomial|(Parameterized)?TruncatedNormal|Random(Standard|Uniform|Poisson)\w*",
    "RandomFromSeed": r"Stateless(Random|Multinomial|(Parameterized)?TruncatedNormal|Shuffle)\w*",
    "RandomOnlyInDropout": r"CudnnRNN\w*",
    "UsesTable": r"LookupTable\w+",
}

rows = set(re.findall(r'\{ (\w+), "tf\.(\w+)" \}', Path(sys.argv[1]).read_text()))
for trait, op in sorted(rows):
    assert op in read_table() or re.fullmatch(OUTSIDE_REGISTRY, op), f"{trait} names no op: {op}"
for trait, family in FAMILIES.items():
    ops = [op for op in read_table() if re.fullmatch(family, op)]
    lacking = [op for op in ops if (trait, op) not in rows]
    assert ops, family
    assert not lacking, f"{trait} lacks {lacking}"
