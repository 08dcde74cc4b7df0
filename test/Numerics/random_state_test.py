# REQUIRES: tensorflow
# RUN: %python %s
"""A pure function's random ops go on from their counters, as the kernels go on from their own."""

import re
import tempfile

import numpy as np
import steps
import tfx
from tfx import tf

raw = tf.raw_ops
SEEDS = {"seed": 87654321, "seed2": -5}


def made_pure(function):
    saved = tf.Module()
    saved.draw = tf.function(function, input_signature=[], autograph=False)
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(saved, folder)
        imported = tf.mlir.experimental.convert_saved_model(folder, "draw")
    pure = tfx.opt(imported, "-tfx-pure-function-pipeline")
    assert not re.search(r"seed2", pure), pure
    header = re.search(r"func.func @draw_initial_state.*", pure)[0]
    names = re.findall(r'tf.resource_name = "(.*?)"', header)
    first = dict(zip(names, steps.Pure(pure, {}, "draw_initial_state")(), strict=True))
    return saved.draw, steps.Pure(pure, first, "draw"), first


def seeded():
    return [
        raw.RandomUniform(shape=[3, 5], dtype=tf.float32, **SEEDS),
        raw.RandomUniform(shape=tf.constant([7], tf.int64), dtype=tf.float64, seed=0, seed2=1),
        raw.RandomStandardNormal(shape=[9], dtype=tf.float32, **SEEDS),
        raw.TruncatedNormal(shape=[2, 3], dtype=tf.float32, **SEEDS),
        raw.RandomUniformInt(shape=[6], minval=-4, maxval=1000, **SEEDS),
        tf.nn.dropout(tf.ones(40), 0.5, seed=3),
    ]


original, pure, _ = made_pure(seeded)
for _ in range(3):
    for actual, expected in zip(pure(), original(), strict=True):
        np.testing.assert_array_equal(actual, expected)

N = 4000
BOX = {"image_size": [900, 900, 3], "bounding_boxes": [[[0.1, 0.1, 0.9, 0.9]]]}
# Each op, and the mean of its result along the first axis or else the last.
OTHERS = [
    (lambda: tf.random.uniform([N]), 0.5),
    (lambda: tf.random.uniform([N]), 0.5),
    (lambda: raw.RandomGamma(shape=[N], alpha=[1.0, 3.0]), [1, 3]),
    (lambda: raw.RandomPoissonV2(shape=[N], rate=[1.0, 3.0]), [1, 3]),
    (lambda: raw.Multinomial(logits=[[0.0, np.log(3)]], num_samples=N), [0.75]),
    (lambda: raw.RandomShuffle(value=tf.range(N) / N), 0.5),
    (
        lambda: raw.ParameterizedTruncatedNormal(
            shape=[2, N], means=[1.0, 3.0], stdevs=1.0, minvals=[0.0, 2.0], maxvals=[2.0, 4.0]
        ),
        [1, 3],
    ),
    (lambda: raw.SampleDistortedBoundingBox(**BOX)[1], None),
    (lambda: raw.SampleDistortedBoundingBoxV2(**BOX, min_object_covered=0.1)[1], None),
]
original, pure, first = made_pure(lambda: [draw() for draw, _ in OTHERS])
once, twice = pure(), pure()
assert not np.array_equal(once[0], once[1])
for one, next_one, expected, (_, mean) in zip(once, twice, original(), OTHERS, strict=True):
    assert one.shape == expected.shape and not np.array_equal(one, next_one), one
    if mean is not None:
        np.testing.assert_allclose(one.mean(one.shape.index(N)), mean, atol=0.12)
pure.state = first
for again, one in zip(pure(), once, strict=True):
    np.testing.assert_array_equal(again, one)
