"""Saves the model `dense` beside this file: relu(x @ w + b), for the README and the tests."""

from pathlib import Path

import tensorflow as tf

model = tf.Module()
model.w = tf.Variable([[1.0, -1.0], [2.0, 0.5], [0.0, 3.0], [-2.0, 1.0]], name="w")
model.b = tf.Variable([0.5, -0.5], name="b")


@tf.function(input_signature=[tf.TensorSpec([None, 4], name="x")])
def serve(x):
    return {"y": tf.nn.relu(x @ model.w + model.b)}


tf.saved_model.save(model, str(Path(__file__).with_name("dense")), signatures=serve)
