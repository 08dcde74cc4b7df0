"""Ops on one image, whose channels come first or last by their `data_format`."""

import re
from typing import Any

from .form import Shape

# The first operand and the result are images. The CPU kernels take only channels that come last.
IMAGE_OPS = re.compile(
    r"Conv[23]D|DepthwiseConv2dNative|(Avg|Max)Pool(3D)?|SpaceToDepth|DepthToSpace"
)
CHANNELS_FIRST = {"NHWC": "NCHW", "NDHWC": "NCDHW"}
# How many numbers each of these attributes has for an axis.
PER_AXIS = {"ksize": 1, "strides": 1, "dilations": 1, "explicit_paddings": 2}


def has_channels_first(op: str, attributes: dict[str, Any]) -> bool:
    return attributes.get("data_format") in CHANNELS_FIRST.values() and bool(
        IMAGE_OPS.fullmatch(op)
    )


def orders_of(rank: int) -> tuple[list[int], list[int]]:
    """The order of axes that puts the channels last, and the one that puts them first."""
    return [0, *range(2, rank), 1], [0, rank - 1, *range(1, rank - 1)]


def permuted(shape: Shape, order: list[int]) -> Shape:
    return tuple(shape[axis] for axis in order) if len(shape) == len(order) else shape


def with_order(attributes: dict[str, Any], order: list[int]) -> dict[str, Any]:
    return attributes | {
        name: [attributes[name][axis * width + at] for axis in order for at in range(width)]
        for name, width in PER_AXIS.items()
        if len(attributes.get(name, [])) == width * len(order)
    }


def with_channels_last(attributes: dict[str, Any]) -> dict[str, Any]:
    layout = attributes["data_format"]
    return with_order(attributes, orders_of(len(layout))[0]) | {"data_format": f"N{layout[2:]}C"}


def with_channels_first(attributes: dict[str, Any], layout: str) -> dict[str, Any]:
    return with_order(attributes, orders_of(len(layout))[1]) | {"data_format": layout}
