"""A GraphDef or a SavedModel that TensorFlow converts to builtin ops, in the Lite interpreter."""

import warnings
from typing import Any

import numpy as np
import tensorflow as tf

from ..plan import Description, Values
from .program import Program


def load_model(model: bytes) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return tf.lite.Interpreter(model_content=model, num_threads=1)


def to_array(value: Any) -> Any:
    array = np.asarray(value)
    return array.astype(bytes) if array.dtype == object else array


class Lite(Program):
    title = "TensorFlow Lite"

    def __init__(self, description: Description, signature: str) -> None:
        super().__init__(description, signature)
        self.interpreter: Any = None
        self.shapes: dict[str, Any] = {}
        if self.is_saved_model:
            converter = tf.lite.TFLiteConverter.from_saved_model(
                str(self.path.parent), [signature], description["tags"]
            )
            self.interpreter = load_model(converter.convert())

    def convert_graph(self, shapes: dict[str, Any]) -> None:
        """The converter of a GraphDef takes the shapes of the inputs."""
        names = {key: name.removesuffix(":0") for key, name in self.inputs.items()}
        converter = tf.compat.v1.lite.TFLiteConverter.from_frozen_graph(
            str(self.path),
            list(names.values()),
            [name.removesuffix(":0") for name in self.outputs.values()],
            {names[key]: shape for key, shape in shapes.items()},
        )
        self.interpreter, self.shapes = load_model(converter.convert()), shapes
        self.interpreter.allocate_tensors()

    def call(self, inputs: Values) -> Values:
        if self.is_saved_model:
            arrays = {key: to_array(value) for key, value in inputs.items()}
            return dict(self.interpreter.get_signature_runner(self.signature)(**arrays))
        shapes = {key: np.shape(value) for key, value in inputs.items()}
        if not self.interpreter or shapes != self.shapes:
            self.convert_graph(shapes)
        for key, port in zip(self.inputs, self.interpreter.get_input_details(), strict=True):
            self.interpreter.set_tensor(port["index"], to_array(inputs[key]))
        self.interpreter.invoke()
        ports = zip(self.outputs, self.interpreter.get_output_details(), strict=True)
        return {key: self.interpreter.get_tensor(port["index"]) for key, port in ports}
