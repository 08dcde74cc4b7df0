# REQUIRES: tensorflow
# RUN: %python %s %t
"""TensorFlow reads our output as it reads what it emitted itself."""

import re
import sys
from pathlib import Path

import custom_syntax
import models
import tfx
from tfx import tf

texts = [tf.mlir.experimental.convert_graph_def(graph(), "") for graph in models.GRAPHS]
texts.append(tf.mlir.experimental.convert_function(models.Training().step, show_debug_info=True))
for build in (models.lstm, models.switch_case):
    folder = f"{sys.argv[1]}/{build.__name__}"
    build().save(folder)
    texts.append(tf.mlir.experimental.convert_saved_model(folder, "serve"))

for text in texts:
    expected = tfx.read_by_tensorflow(text)
    assert tfx.read_by_tensorflow(tfx.opt(text)) == expected
    generic = tfx.opt(text, "-mlir-print-op-generic", "-mlir-print-debuginfo")
    assert tfx.read_by_tensorflow(generic) == expected
    assert tfx.opt(tfx.run("tfx-opt", text, "-emit-bytecode")[0]) == tfx.opt(text)


def opens_in_tensorflow(text):
    try:
        return tfx.read_by_tensorflow(text)
    except tf.errors.OpError:
        return None


# Where TensorFlow takes an op's generic form, it takes what we print for it.
cases = [text for text in custom_syntax.modules(only_tensors=True) if opens_in_tensorflow(text)]
assert len(cases) > 500, len(cases)
printed = tfx.opt("\n// -----\n".join(cases), "-split-input-file").split("// -----")
for text, ours in zip(cases, printed, strict=True):
    assert opens_in_tensorflow(ours) == opens_in_tensorflow(text), ours

# Each type and attribute that TensorFlow's headers declare is spelled as it is there.
headers = Path(tf.sysconfig.get_include()) / "tensorflow/core/ir/types"
MNEMONIC = r'getMnemonic\(\) \{\s+return \{"(\w+)"'
types = re.findall(MNEMONIC, (headers / "types.h.inc").read_text())
types += re.findall(r'(?m)^HANDLE_\w+\(\w+,\s+\w+,\s+"(\w+)"', (headers / "types.def").read_text())
ATTRIBUTES = {
    "full_type": ["<product<tensor<float>, array<any>>>", '<var "T">'],
    "func": ["<@f, {a = 1}>", '<"", {}>', "<@a::@b, {}>"],
    "gpu_device_metadata": ["<cc_major = 8, cc_minor = 6>", "<cc_minor = 0, cc_major = 9>"],
    "placeholder": ['<"T">'],
    "shape": ["<>", "<*>", "<0x?x3>", "<-1x2>"],
    "version": ["<producer = 1, min_consumer = 2, bad_consumers = [3]>"],
}
declared = re.findall(MNEMONIC, (headers / "attributes.h.inc").read_text())
assert len(types) > 30 and set(declared) == {*ATTRIBUTES, "tensor_proto"}, (types, declared)
values = [f"tensor<!tf_type.{name}>" for name in types]
values += [f"#tf_type.{name}{body}" for name, bodies in ATTRIBUTES.items() for body in bodies]
values.append('#tf_type<tensor_proto : "0x00"> : tensor<!tf_type.variant<tensor<f32>, tensor<i1>>>')
text = f"module attributes {{tf.values = [{', '.join(values)}]}} {{}}"
assert tfx.opt(text).strip() == tfx.read_by_tensorflow(text).strip()
