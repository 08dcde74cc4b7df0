"""A GraphDef in OpenCV's `dnn` module."""

from typing import Any

import cv2
import numpy as np
import tensorflow as tf

from ..plan import Description, NotDone, Values
from .program import Program


def node_of(tensor: str) -> str:
    return tensor.partition(":")[0]


class OpenCV(Program):
    """It has only floats, keeps an image's channels first, and gives a vector a second axis."""

    title = "OpenCV"

    def __init__(self, description: Description, signature: str) -> None:
        super().__init__(description, signature)
        if self.is_saved_model:
            raise NotDone("OpenCV reads no SavedModel; name a .pb file with -o")
        cv2.utils.logging.setLogLevel(0)
        self.nodes = tf.compat.v1.GraphDef.FromString(self.path.read_bytes()).node
        has_volumes = any(node.op.endswith("3D") for node in self.nodes)
        self.image_ranks = (4, 5) if has_volumes else (4,)
        self.net = cv2.dnn.readNetFromTensorflow(str(self.path))

    def find_layers(self) -> list[str]:
        """It drops an Identity, so an output has the name of the layer before."""
        sources = {node.name: node.input[0] for node in self.nodes if node.op == "Identity"}
        layers = []
        for tensor in self.outputs.values():
            while node_of(tensor) in sources:
                tensor = sources[node_of(tensor)]
            layers.append(tensor.removesuffix(":0").replace(":", "."))
        return layers

    def read_output(self, key: str, blob: Any) -> Any:
        port = self.types["outputs"][key]
        rank = blob.ndim if port["shape"] is None else len(port["shape"])
        if rank == blob.ndim and rank in self.image_ranks:
            blob = np.moveaxis(blob, 1, -1)
        elif rank < 2 and blob.size == max(blob.shape):
            blob = blob.reshape([-1] * min(max(rank, blob.size - 1), 1))
        return blob.astype(port["dtype"])

    def call(self, inputs: Values) -> Values:
        for key, value in inputs.items():
            blob = np.moveaxis(value, -1, 1) if np.ndim(value) in self.image_ranks else value
            self.net.setInput(np.ascontiguousarray(blob, np.float32), node_of(self.inputs[key]))
        is_single = len(self.outputs) == 1
        blobs = [self.net.forward()] if is_single else self.net.forward(self.find_layers())
        return {k: self.read_output(k, b) for k, b in zip(self.outputs, blobs, strict=True)}
