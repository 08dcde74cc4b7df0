"""A GraphDef in OpenCV's `dnn` module."""

from typing import Any

import cv2
import numpy as np
import tensorflow as tf

from ..plan import Description, NotDone, Values
from .program import Program

# Where one of these is NCHW, the model has its channels where OpenCV has them.
SLIDING = {
    "AvgPool",
    "Conv2D",
    "Conv2DBackpropInput",
    "DepthToSpace",
    "DepthwiseConv2dNative",
    "MaxPool",
    "SpaceToDepth",
}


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
        self.has_planes = any(
            node.op in SLIDING and node.attr["data_format"].s == b"NCHW" for node in self.nodes
        )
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

    def is_image(self, name: str, rank: int) -> bool:
        """`name` is that of an input or of the layer of an output."""
        node = next((node for node in self.nodes if node.name == name), None)
        is_turned = node and (node.op == "Transpose" or node.attr["data_format"].s == b"NHWC")
        return rank in self.image_ranks and (not self.has_planes or bool(is_turned))

    def read_output(self, key: str, layer: str, blob: Any) -> Any:
        port = self.types["outputs"][key]
        rank = blob.ndim if port["shape"] is None else len(port["shape"])
        if rank == blob.ndim and self.is_image(layer, rank):
            blob = np.moveaxis(blob, 1, -1)
        elif rank < 2 and blob.size == max(blob.shape):
            blob = blob.reshape([-1] * min(max(rank, blob.size - 1), 1))
        return blob.astype(port["dtype"])

    def call(self, inputs: Values) -> Values:
        for key, value in inputs.items():
            name = node_of(self.inputs[key])
            blob = np.moveaxis(value, -1, 1) if self.is_image(name, np.ndim(value)) else value
            self.net.setInput(np.ascontiguousarray(blob, np.float32), name)
        layers = self.find_layers()
        blobs = [self.net.forward()] if len(layers) == 1 else self.net.forward(layers)
        rows = zip(self.outputs, layers, blobs, strict=True)
        return {key: self.read_output(key, layer, blob) for key, layer, blob in rows}
