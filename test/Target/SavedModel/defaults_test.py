# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""With no option given, a frozen graph stands alone, and has the right inputs and weights."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tfx
from saved_models import (
    Frozen,
    call,
    check,
    old_graph,
    random,
    refused,
    run_cases,
    save,
    save_v1,
    v1,
)
from tfx import tf

lookup = tf.lookup.experimental
X = tf.TensorSpec([None, 2], name="x")
WORDS = tf.TensorSpec([None], tf.string, name="words")
FEED = {"x": random(3, 2)}
PETS = {"words": ["dog", "eel", "cat"]}
ANONYMOUS = {"experimental_is_anonymous": True}


def placeholder():
    return v1.placeholder(tf.float32, [None, 2], name="x")


def fails(run, *arguments):
    try:
        run(*arguments)
    except tf.errors.FailedPreconditionError:
        return True
    return False


# Assets and tables


def test_vocabularies(path):
    """Each way to read the columns, from a file with CRLF and no last line end."""
    Path("pets.txt").write_bytes(b"cat,+7,0.5\r\ndog, -2,1e3\r\neel,5,2\r\nfox,1,1")
    text = tf.lookup.TextFileInitializer
    tables = [
        tf.lookup.StaticHashTable(
            text("pets.txt", tf.string, 0, dtype, column, **more), dtype.as_numpy_dtype(-1)
        )
        for dtype, column, more in [
            (tf.int64, -1, {"delimiter": ",", "value_index_offset": 10}),
            (tf.int64, 1, {"delimiter": ",", "vocab_size": 2, "value_index_offset": 10}),
            (tf.int32, 1, {"delimiter": ",", "value_index_offset": 10}),
            (tf.float32, 2, {"delimiter": ","}),
        ]
    ]
    lines = tf.lookup.StaticHashTable(text("pets.txt", tf.int64, -1, tf.string, -2), "?")
    asset = tf.saved_model.Asset("pets.txt")

    def run(words):
        found = [table.lookup(words) for table in tables]
        whole = tf.cond(tf.size(words) > 0, lambda: tf.io.read_file(asset), lambda: "")
        return [*found, lines.lookup(found[0] - 9), whole]

    frozen = check(save(path, run, [WORDS], state=[tables, lines, asset]), PETS)
    assert not frozen.ops & {"ReadFile", "InitializeTableFromTextFileV2"}
    assert b"pets.txt" not in frozen.graph.SerializeToString()
    assert b"pets.txt" not in call(path, "-o", "pets.mlir")[1] + Path("pets.mlir").read_bytes()
    Path(path, "assets/pets.txt").write_text("cat,1,1\n\ndog,1,1\n")
    refused("cannot embed .*pets.txt: line 2 is empty", path)


def test_carriage_returns(path):
    """Only the one that ends a line goes."""
    Path("returns.txt").write_bytes(b"a\rb\n\rc\r\r\nd\r\n\r")
    lines = tf.lookup.TextFileInitializer("returns.txt", tf.string, -2, tf.int64, -1)
    table = tf.lookup.StaticHashTable(lines, -1)
    words = np.array([b"a\rb", b"ab", b"\rc\r", b"c", b"d", b"d\r"])
    check(save(path, table.lookup, [WORDS], table=table), {"words": words})


def test_assets_stay_inside(path):
    Path("secret.txt").write_text("cat\n")
    asset = tf.saved_model.Asset("secret.txt")
    model = Path(save(f"{path}/model", lambda: tf.io.read_file(asset), [], asset=asset))
    text = tfx.run("tfx-translate", "", "-savedmodel-signaturedefs-to-mlir", str(model))[0]
    # A cache of downloads links each file into one folder.
    blobs = Path(path, "blobs").resolve()
    blobs.mkdir()
    for number, file in enumerate(sorted(f for f in model.rglob("*") if f.is_file())):
        file.symlink_to(file.rename(blobs / str(number)))
    assert Frozen(model)({})["output_0"] == b"cat\n"
    assert "Const" in tfx.opt(text, f"-tfx-embed-assets=saved-model-dir={model}")

    message, link = "leads outside the model, to .*secret.txt", model / "assets/secret.txt"
    link.unlink()
    link.symlink_to(Path("secret.txt").resolve())
    refused(message, model)
    with unittest.TestCase().assertRaisesRegex(tfx.ToolError, message):
        tfx.opt(text, f"-tfx-embed-assets=saved-model-dir={model}")
    # The link may also be in an asset that is a folder, or be the folder of the assets.
    moved = link.rename(model / "link")
    link.mkdir()
    moved.rename(link / "inner")
    refused(message, model)
    shutil.rmtree(model / "assets")
    (model / "assets").symlink_to(Path.cwd())
    refused(message, model)


def test_vocabulary_of_a_checkpoint(path):
    """A relative name counts from the checkpoint's folder, or from one above if it leads there."""
    os.mkdir(path)
    beside = Path(path, "names.txt")
    for name in f"{path}/names.txt", str(beside.resolve()), "names.txt":
        with old_graph() as session:
            lines = tf.lookup.TextFileInitializer(name, tf.string, -2, tf.int64, -1)
            found = v1.lookup.StaticHashTable(lines, -1).lookup(
                v1.placeholder(tf.string, [None], "words")
            )
            tf.add(found, v1.Variable(np.int64(0)), "y")
            session.run(v1.global_variables_initializer())
            v1.train.Saver().save(session, f"{path}/model")
        Path("names.txt").write_text("eel\n")
        beside.symlink_to("../names.txt")
        refused("leads outside the model", path, "--outputs=y")
        beside.unlink()
        beside.write_text("cat\ndog\n")
        graph = Frozen(path, "--outputs=y").graph
        beside.unlink()
        assert list(tfx.session(graph).run("y:0", {"words:0": PETS["words"]})) == [1, -1, 0]
        assert "holds only the path" in call(path, "--outputs=y", "-o", "/dev/null")[2]


def test_two_models_in_one_session(path):
    """They differ only in their values, and name their state alike."""
    with tf.Graph().as_default() as both:
        for name, start in ("a", 1), ("b", 50):

            def build(start=start):
                words = v1.placeholder(tf.string, [None])
                pairs = tf.lookup.KeyValueTensorInitializer(["cat"], np.int64([start]))
                count = v1.Variable(np.int64(start), name="count")
                found = v1.lookup.StaticHashTable(pairs, 0).lookup(words)
                return {"words": words}, {"y": found + v1.assign_add(count, 1)}

            frozen = Frozen(save_v1(f"{path}/{name}", build), "--allow-mutable-tensors")
            with both.as_default():
                tf.import_graph_def(frozen.graph, name=name)
    with v1.Session(graph=both) as session:
        session.run(["a/init", "b/init"])
        for name, expected in ("a", 3), ("b", 101), ("a", 4):
            assert session.run(f"{name}/y:0", {f"{name}/words:0": ["cat"]}) == [expected]


def test_init_is_not_run(path):
    mutable = lookup.MutableHashTable(tf.string, tf.int64, -1)
    mutable.insert(["cat"], np.int64([4]))
    static = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["cat"], [4]), -1)
    uses = {
        "found": mutable.lookup,
        "nested": lambda words: tf.map_fn(mutable.lookup, words, fn_output_signature=tf.int64),
        "size": lambda words: static.size(),
    }
    for name, use in uses.items():
        model = save(
            f"{path}/{name}", lambda words, use=use: use(words), [WORDS], s=[mutable, static]
        )
        frozen = check(model, PETS)
        with tf.Graph().as_default(), v1.Session() as session:
            tf.import_graph_def(frozen.graph, name="")
            assert fails(session.run, "output_0:0", {"words:0": PETS["words"]}), name


def test_tables_saved_again(path):
    pairs = tf.lookup.KeyValueTensorInitializer(["cat"], np.int64([5]))
    tables = [
        make(**options)
        for options in ({}, ANONYMOUS)
        for make in (
            lambda **more: tf.lookup.StaticHashTable(pairs, -1, **more),
            lambda **more: lookup.MutableHashTable(tf.string, tf.int64, -1, **more),
            lambda **more: lookup.DenseHashTable(tf.string, tf.int64, -1, "", "gone", **more),
        )
    ]
    for number, table in enumerate(tables):
        if hasattr(table, "insert"):
            table.insert(["cat"], np.int64([number]))
    save(f"{path}/0", lambda words: [t.lookup(words) for t in tables], [WORDS], tables=tables)
    for times in (1, 2):
        loaded = tf.saved_model.load(f"{path}/{times - 1}")
        run = loaded.signatures["serving_default"]
        save(f"{path}/{times}", lambda words, run=run: run(words=words), [WORDS], inner=loaded)
        found = Frozen(f"{path}/{times}")(PETS)
        assert [found[f"output_{n}"][2] for n in range(6)] == [5, 1, 2, 5, 4, 5], found


def test_one_shot_iterator(path):
    def build():
        numbers = v1.data.make_one_shot_iterator(tf.data.Dataset.range(5, 9))
        return {"x": placeholder()}, {"y": numbers.get_next("next")}

    frozen = check(save_v1(path, build), FEED)
    assert "reads its data by itself" in frozen.summary and "`--inputs next`" in frozen.summary


# Inputs


def test_defaults_of_the_signature(path):
    root = tf.Module()
    root.w = tf.Variable(2.0)
    specs = [X, tf.TensorSpec([None], name="shift")]
    run = tf.function(lambda x, shift=tf.constant([1.0, 2]): x * root.w + shift, specs)  # noqa: B008
    tf.saved_model.save(root, path, signatures=run)
    frozen = Frozen(path, "--check")
    assert "shift: tensor shift:0, float32 ?, optional" in frozen.summary
    tfx.assert_close(frozen(FEED)["output_0"], FEED["x"] * 2 + [1, 2])
    tfx.assert_close(frozen({**FEED, "shift": [5]})["output_0"], FEED["x"] * 2 + 5)
    assert "optional" not in Frozen(path, "--input-shape=shift=1").summary


def test_optional_tf1_inputs(path):
    def build():
        x = placeholder()
        scale = v1.placeholder_with_default(3.0, [])
        mask = v1.placeholder_with_default(tf.ones_like(x) * v1.Variable(2.0), [None, 2])
        hidden = v1.placeholder_with_default(0.5, [], "hidden")
        return {"x": x, "scale": scale, "mask": mask}, {"y": x * scale * mask + hidden}

    calls = [FEED, {**FEED, "scale": 5}, {**FEED, "mask": random(3, 2)}]
    frozen = check(save_v1(path, build), *calls)
    assert frozen.inputs == {"x": "x:0", "scale": "scale:0", "mask": "mask:0"}
    assert "fixed   hidden: 0.5, its default" in frozen.summary


def test_training_flags(path):
    def build():
        x, mean = placeholder(), v1.Variable([1.0, 2])
        on, off = (
            v1.placeholder_with_default(v, [], n) for v, n in [(True, "training"), (False, "noisy")]
        )
        y = tf.cond(on, lambda: x - tf.reduce_mean(x, 0), lambda: x - mean)
        return {"x": x}, {"y": tf.identity(tf.cond(off, lambda: y * 9, lambda: y), "result")}

    save_v1(path, build)
    for flags, key in ([], "y"), (["--outputs=result"], "result"):
        frozen = Frozen(path, *flags)
        assert "fixed   noisy: false, its default" in frozen.summary
        tfx.assert_close(frozen({**FEED, "training": False})[key], FEED["x"] - [1, 2])
        tfx.assert_close(frozen(FEED)[key], FEED["x"] - FEED["x"].mean(0))


def test_two_keys(path):
    def build():
        x = placeholder()
        return {"a": x, "b": x}, {"y": x * v1.Variable(2.0)}

    frozen = check(save_v1(path, build), {"a": FEED["x"]}, {"b": FEED["x"]})
    assert frozen.inputs == {"a": "a:0", "b": "a:0"}
    assert "b: tensor a:0, float32 3x2" in Frozen(path, "--input-shape=b=3x2", "--check").summary


# Which weights


def save_steps(path, steps, with_graph):
    """The weight is the step, or 0 for the checkpoint without one."""
    os.makedirs(path)
    with old_graph() as session:
        w = v1.Variable(0.0, name="w")
        tf.identity(w, "y")
        saver = v1.train.Saver()
        for step in steps:
            session.run(w.assign(step or 0))
            saver.save(session, f"{path}/net", step, write_meta_graph=step in with_graph)


def get_weight(*arguments):
    frozen = Frozen(*arguments, "--outputs=y")
    return frozen({})["y"], frozen.summary


def test_damaged_latest_checkpoint(path):
    for name, graphs in ("once", [9]), ("each", [9, 10]):
        folder = f"{path}/{name}"
        save_steps(folder, [9, 10], graphs)
        weight, summary = get_weight(folder)
        assert weight == 10 and f"checkpoint {folder}/net-10" in summary
        os.remove(f"{folder}/net-10.index")
        refused("net-10.index: the file is missing", folder, "--outputs=y")
        os.remove(f"{folder}/checkpoint")
        refused("net-10.index: the file is missing", folder, "--outputs=y")
        assert get_weight(f"{folder}/net-9")[0] == 9


def test_graph_saved_once(path):
    save_steps(path, [None, 7], [None])
    weight, summary = get_weight(f"{path}/net.meta")
    assert weight == 0 and f"not the latest; `--checkpoint {path}/net-7`" in summary
    assert get_weight(f"{path}/net.meta", f"--checkpoint={path}/net-7")[0] == 7
    os.remove(f"{path}/net.index")
    assert get_weight(f"{path}/net.meta")[0] == 7


def test_damaged_newest_version(path):
    for version in (9, 10):
        save(f"{path}/{version}", lambda x: x, [X])
    assert Frozen(path).summary.startswith("version 10\n")
    os.remove(f"{path}/10/saved_model.pb")
    refused("10: the newest version has no saved_model.pb", path)


# TF1 variables


def test_assigned_another_shape(path):
    """What was taken before an Assign of another size stays; one of the same size shows."""

    def build():
        x = placeholder()
        rows = v1.Variable(random(1, 2))
        before = tf.identity(rows)
        with tf.control_dependencies([before]):
            new = v1.assign(rows, x, validate_shape=False)
        with tf.control_dependencies([new]):
            return {"x": x}, {"before": tf.reduce_sum(before), "after": tf.reduce_sum(new)}

    check(save_v1(path, build), *({"x": random(size, 2)} for size in (3, 3, 1, 0, 2)), kept=1)


def test_reshaping_saver(path):
    """The variable was saved with another shape."""
    values = random(6)
    for name, shape in ("flat", [6]), ("square", [3, 2]), ("small", [2, 2]):
        os.makedirs(f"{path}/{name}")
        with old_graph() as session:
            for resource in (False, True):
                w = v1.Variable(
                    np.resize(values, shape), name=f"w{resource}", use_resource=resource
                )
                tf.identity(w, f"y{resource}")
            session.run(v1.global_variables_initializer())
            v1.train.Saver(reshape=True).save(session, f"{path}/{name}/net")
    flags = [f"--checkpoint={path}/flat/net", "--outputs=yFalse,yTrue"]
    for found in Frozen(f"{path}/square", *flags)({}).values():
        np.testing.assert_array_equal(found, values.reshape(3, 2))
    refused(
        r"shape \[6\], which the restore op cannot reshape to \[2, 2\]", f"{path}/small", *flags
    )


def test_branch_that_the_saved_values_rule_out(path):
    for resource in (False, True):
        for steps, kept in (5, 0), (0, 2):

            def build(resource=resource, steps=steps):
                x = placeholder()
                mean, step, frozen = (
                    v1.Variable(v, use_resource=resource) for v in ([1.0, 2], steps, False)
                )

                def warm_up():
                    with tf.control_dependencies([v1.assign_add(step, 1)]):
                        return v1.assign_add(mean, x[0]) + 0

                is_early = tf.logical_and(step < 2, tf.logical_not(frozen))
                return {"x": x}, {"y": x - tf.cond(is_early, warm_up, lambda: mean + 0)}

            check(save_v1(f"{path}/{resource}{steps}", build), FEED, kept=kept)


def test_flag_that_only_the_first_call_sets(path):
    def make(is_ready):
        scale, ready = tf.Variable(3.0), tf.Variable(is_ready)

        def set_up():
            ready.assign(True)
            return scale.assign_add(1.0) + 0

        def run(x):
            inner = lambda: x * tf.cond(ready, scale.read_value, set_up)  # noqa: E731
            return tf.cond(x[0, 0] > -99, inner, lambda: x)

        return save(f"{path}/{is_ready}", run, [X], state=[scale, ready])

    check(make(True), FEED)
    check(make(False), FEED, kept=2)


# Output files


def test_the_model_is_not_overwritten(path):
    w = tf.Variable(2.0)
    save(path, lambda x: x * w, [X], w=w)
    files = sorted(file for file in Path(path).rglob("*") if file.is_file())
    before = [file.read_bytes() for file in files]
    os.symlink(f"{path}/variables/variables.index", "link.mlir")
    for output in [*files, "link.mlir", f"{path}/saved_model.pbtxt", f"{path}/"]:
        for tool in ["tfx-freeze"], ["tfx-translate", "-savedmodel-signaturedefs-to-mlir"]:
            done = subprocess.run([*tool, path, "-o", output], capture_output=True, check=False)
            assert done.returncode == 1 and b"would replace the model" in done.stderr, done
    assert [file.read_bytes() for file in files] == before
    assert call(path, "-o", f"{path}/frozen.pb")[0] == 0


def test_names_of_outputs(path):
    save(path, lambda x: x, [X])
    os.mkdir("100%")
    for output in ("100%/a%d.pb", "100%/saved/", "n" * 250 + ".pb"):
        assert call(path, "-o", output)[0] == 0 and os.path.exists(output)
    assert sorted(os.listdir("100%")) == ["a%d.pb", "saved"]
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        assert call(path, "-o", f"{folder}/x.mlir")[0] == 0
        assert "func.func" in Path(folder, "x.mlir").read_text()
        assert call(path, "-o", f"{folder}/x.onnx")[0] == 1


def test_folder_that_cannot_be_read(_):
    # No other user can enter lit's own temporary folder.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        tool = shutil.copy(shutil.which("tfx-freeze"), folder)
        os.mkdir(model := f"{folder}/model")
        for mode in (0o000, 0o111, 0o444):
            os.chmod(model, mode)
            # No mode binds the administrator.
            user = {"user": 65534} if os.geteuid() == 0 else {}
            done = subprocess.run([tool, model, "--list"], capture_output=True, check=False, **user)
            assert b"cannot read the folder: Permission denied" in done.stderr, done


def test_hint_for_a_shape(path):
    save(path, lambda x: x, [X])
    for given in ("x=3,2", "x:3x2", "x=(3, 2)", "3x2"):
        refused("is not like x=3x2\n", path, f"--input-shape={given}")
    assert "float32 3x2" in Frozen(path, "--input-shape=x=3x2").summary


def test_second_signature(path):
    root = tf.Module()
    signatures = {name: tf.function(lambda x: x + 1).get_concrete_function(X) for name in "ab"}
    tf.saved_model.save(root, path, signatures)
    refused("holds one signature.*FOLDER/", path, "--signature=a", "--signature=b")
    assert call(path, "--signature=a", "--signature=b", "-o", "both.mlir")[0] == 0
    assert Path("both.mlir").read_text().count("exported_names") == 2


run_cases(globals())
