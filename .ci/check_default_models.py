"""The cases of the shared defaults.py on reading and freezing give what their docstrings state.

A second argument names a folder that holds the models already, and further ones name cases.
"""

import os
import runpy
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import tfx
from saved_models import Frozen, check, random, refused, v1
from tfx import tf

MAKER = runpy.run_path(str(Path(sys.argv[1], "models/defaults.py").resolve()))
WORDS = {"words": ["red", "blue", "pink"]}
X = random(2, 4)


def check_vocabulary_saved_again(name: str) -> None:
    shutil.copytree(name, folder := tempfile.mkdtemp(dir=SCRATCH.name), dirs_exist_ok=True)
    graph = Frozen(folder).graph
    assert b"words.txt" not in graph.SerializeToString()
    MAKER["vocabulary_saved_again"](folder, "blue\ngreen\nred\n")
    assert list(tfx.session(graph).run("output_0:0", {"words:0": WORDS["words"]})) == [0, 2, -1]


def check_table_in_two_models(name: str) -> None:
    graphs = {prefix: Frozen(f"{name}/{prefix}").graph for prefix in "ab"}
    with tf.Graph().as_default(), v1.Session() as session:
        for prefix, graph in graphs.items():
            tf.import_graph_def(graph, name=prefix)
            session.run(f"{prefix}/init")
        for prefix, ids in ("a", [1, 2, -1]), ("b", [30, 40, -1]):
            assert (
                list(session.run(f"{prefix}/ids:0", {f"{prefix}/words:0": WORDS["words"]})) == ids
            )


def check_table_without_init(name: str) -> None:
    frozen = check(name, WORDS)
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(frozen.graph, name="")
        with np.testing.assert_raises(tf.errors.FailedPreconditionError):
            session.run("output_0:0", {"words:0": ["red"]})


def check_loaded_anonymous_table(name: str) -> None:
    assert list(Frozen(name)(WORDS)["output_0"]) == [1, 2, -1]
    table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
    MAKER["save_loaded_table"](named := f"{SCRATCH.name}/loaded_named_table", table)
    assert list(Frozen(named)(WORDS)["output_0"]) == [1, 2, -1]


def check_v1_one_shot_iterator(name: str) -> None:
    frozen = Frozen(name)
    assert [frozen({})["y"] for _ in range(3)] == [0, 1, 2]


def check_signature_default(name: str) -> None:
    frozen = Frozen(name)
    tfx.assert_close(frozen({"x": X})["output_0"], X * 6)
    tfx.assert_close(frozen({"x": X, "scale": 5})["output_0"], X * 10)


def check_training_by_default(name: str) -> None:
    frozen = Frozen(name, "--outputs=y")
    tfx.assert_close(frozen({"x": X, "is_training": False})["y"], X - 1)
    tfx.assert_close(frozen({"x": X})["y"], X - X.mean(0))


def check_input_with_two_keys(name: str) -> None:
    frozen = check(name, {"x": X}, {"x_again": X})
    assert [node.op for node in frozen.graph.node].count("Placeholder") == 1


def check_stale_checkpoint(name: str) -> None:
    refused("model-2.index: the file is missing", name, "--outputs=y")


def check_graph_saved_once(name: str) -> None:
    tfx.assert_close(Frozen(name, "--outputs=y")({"x": X})["y"], X * 5)
    summary = Frozen(f"{name}/model.meta", "--outputs=y").summary
    assert f"checkpoint {name}/model\n" in summary and "model-100" in summary, summary


def check_v1_ref_grows(name: str) -> None:
    frozen = Frozen(name, "--allow-mutable-tensors")
    sums = [frozen({"x": np.full([size, 3], size)})["y"] for size in (1, 2, 3)]
    assert sums == [0, 3, 15], sums


def check_training_flag_in_variable(name: str) -> None:
    check(name, {"x": X})


def check_reshaping_saver(name: str) -> None:
    check(name, {"x": X})


SCRATCH = tempfile.TemporaryDirectory()
os.chdir(sys.argv[2] if len(sys.argv) > 2 else SCRATCH.name)
cases = sys.argv[3:] or [name for name in MAKER["CASES"] if f"check_{name}" in globals()]
for case in cases:
    print(case, flush=True)
    if not os.path.exists(case):
        MAKER["CASES"][case](case)
    globals()[f"check_{case}"](case)
print(f"the {len(cases)} shared models pass")
