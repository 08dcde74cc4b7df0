"""Each of the shared ordinary files gives the result that its first line states."""

import sys
from pathlib import Path

import tfx


def imported(text):
    return tfx.run("tfx-translate", text, "-graphdef-to-mlir")[0].decode()


def function_named_by_property(text):
    assert "func.func private @body" in tfx.opt(text, "-symbol-dce")


def gpu_device_metadata(text):
    assert tfx.opt(text).strip() == text.split("\n", 1)[1].strip()


def legacy_unknown_shape(text):
    assert "-> tensor<*xf32>" in imported(text)


def many_comparisons(text):
    assert tfx.opt(text).count(">= 0") == text.count("<=")


def scalar_without_versions(text):
    assert tfx.session(tfx.to_graph(text)).graph.get_tensor_by_name("x:0").shape == []


def surplus_values(text):
    with tfx.session(tfx.to_graph(imported(text))) as session:
        assert [value.tolist() for value in session.run(["empty:0", "pair:0"])] == [[], [1, 2]]


def trigger_without_operands(text):
    printed = tfx.opt(text)
    assert tfx.opt(printed) == printed
    assert "ControlTrigger" in tfx.read_by_tensorflow(printed)


paths = sorted(Path(sys.argv[1], "cases/files").iterdir())
assert paths
for path in paths:
    assert path.stem in globals(), f"{path.name} has no check"
    globals()[path.stem](path.read_text())
print(f"{len(paths)} ordinary files give their results")
