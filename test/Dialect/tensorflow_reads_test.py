# REQUIRES: tensorflow
# RUN: %python %s %t
"""TensorFlow reads our output as it reads what it emitted itself."""

import sys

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
