# REQUIRES: tensorflow
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s
"""A damaged model gives the undamaged result, or an error that names the file. It never crashes."""

import contextlib
import random
import shutil
from pathlib import Path

import numpy as np
import saved_models
from saved_models import call, refused, seal
from tensorflow.core.protobuf import tensor_bundle_pb2
from tfx import tf

RNG = random.Random(0)
TRIALS = 60
GRAPH, INDEX = Path("model/saved_model.pb"), Path("model/variables/variables.index")
SHARD = Path("model/variables/variables.data-00000-of-00001")


def save(path, rows):
    table = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    table.insert(["red", "blue"], np.int64([1, 2]))
    w = tf.Variable(saved_models.random(rows, 50))
    words = tf.TensorSpec([None], tf.string, name="words")
    saved_models.save(path, lambda words: tf.gather(w, table.lookup(words)), [words], w=w, t=table)


@contextlib.contextmanager
def replaced(file, content):
    original = file.read_bytes()
    file.unlink() if content is None else file.write_bytes(content)
    yield
    file.write_bytes(original)


def damage(data):
    at = RNG.randrange(len(data))
    return RNG.choice(
        [
            data[:at],
            data[:at] + bytes([data[at] ^ 1 << RNG.randrange(8)]) + data[at + 1 :],
            data[:at] + RNG.randbytes(8) + data[at + 8 :],
            data[:at] + b"\xff" * 9 + data[at + 9 :],
            data[:at] + data[at + RNG.randrange(1, 20) :],
        ]
    )


def with_entry(**changes):
    """The index, with other numbers of the same length in the entry of `w`."""
    index = INDEX.read_bytes()
    start = index.index(b"\x08\x01\x12\x08\x12\x02\x08\x64")
    size = next(n for n in range(60) if index[start + n] == 0x35 and n > 12) + 5
    entry = tensor_bundle_pb2.BundleEntryProto.FromString(index[start : start + size])
    for field, value in changes.items():
        setattr(entry, field, value)
    assert entry.ByteSize() == size
    return seal(index[:start] + entry.SerializeToString() + index[start + size :])


save("model", 100)
status, clean, _ = call("model", "-o", "-")
assert status == 0
BLOCK = saved_models.size_of_entries(INDEX.read_bytes())
assert seal(INDEX.read_bytes()) == INDEX.read_bytes()

for file in (GRAPH, INDEX, SHARD):
    with replaced(file, b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"):
        refused(f"{file}: this is a Git LFS pointer", "model")
    with replaced(file, b""):
        refused(f"{file}: the (file|index) is (empty|truncated)", "model")
    with replaced(file, file.read_bytes()[:-30]):
        refused(f"{file}: .*truncated", "model")
    with replaced(file, None):
        refused(
            "has no saved_model.pb" if file == GRAPH else f"{file}: the file is missing", "model"
        )

with replaced(SHARD, SHARD.read_bytes()[:100] + b"????" + SHARD.read_bytes()[104:]):
    refused(f"{SHARD}: the file is damaged: 'w/.*wrong checksum", "model")
with replaced(INDEX, with_entry(size=2_000_000)):
    refused(f"{SHARD}: .*'w/.*beyond the end of the file", "model")
with replaced(INDEX, with_entry(dtype=3)):
    refused(f"{INDEX}: 'w/.*saved as DT_INT32, but is restored as DT_FLOAT", "model")
with replaced(INDEX, INDEX.read_bytes()[:-48] + b"\xff" * 8 + b"\x3f" + INDEX.read_bytes()[-39:]):
    refused(f"{INDEX}: the index is truncated or damaged", "model")

save("other", 7)
shutil.copy(GRAPH, "other")
refused("is the checkpoint another model's", "other")

# Checksums cover the checkpoint, so no damage to it may change the result.
for file in (INDEX, SHARD):
    for trial in range(TRIALS):
        with replaced(file, damage(file.read_bytes())):
            status, result, messages = call("model", "-o", "-")
            assert str(file) in messages if status else result == clean, (file, trial, messages)

# Nothing covers these, so they may give another model.
statuses = set()
for trial in range(2 * TRIALS):
    index = INDEX.read_bytes()
    block = damage(index[:BLOCK]).ljust(BLOCK, b"\0")[:BLOCK]
    for file, content in [
        (INDEX, seal(block + index[BLOCK:])),
        (GRAPH, damage(GRAPH.read_bytes())),
    ]:
        with replaced(file, content):
            status, result, messages = call("model", "-o", "-")
            assert ("error: " in messages and not result) == bool(status), (file, trial, messages)
            statuses.add(status)
assert statuses == {0, 1}
