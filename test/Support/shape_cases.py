"""Inputs for the ops whose operands must agree in ways that the check of patterns does not find.

Each function yields an op, its operands and its attributes. Integer operands become constants.
The kernel may refuse a case.
"""

import itertools

import numpy as np
from tfx import tf

RNG = np.random.default_rng(0)


def data(*shape):
    return RNG.normal(size=shape).astype(np.float32)


def ints(values):
    return np.array(values, np.int32)


def some(low, high, count=None):
    return RNG.integers(low, high + 1, count).tolist()


def kernel_shape(op, operands, attributes):
    names = [arg.name for arg in tf.Graph().op_def_for_type(op).input_arg]
    try:
        return getattr(tf.raw_ops, op)(
            **dict(zip(names, operands, strict=True)), **attributes
        ).shape
    except tf.errors.OpError:
        return None


def windows():
    for padding, _ in itertools.product(["SAME", "VALID", "EXPLICIT"], range(8)):
        groups, step = some(1, 2), some(1, 3)
        x = data(2, *some(3, 9, 2), 2 * groups)
        window = some(1, 3, 2)
        plain = {"strides": [1, step, step, 1], "padding": padding}
        if padding == "EXPLICIT":
            plain["explicit_paddings"] = [0, 0, *some(0, 1, 4), 0, 0]
        dilated = plain | {"strides": [1, 1, 1, 1], "dilations": [1, *some(1, 2, 2), 1]}
        for op, weights, attributes in [
            ("Conv2D", data(*window, 2, 3 * groups), plain),
            ("Conv2D", data(*window, 2 * groups, 3), dilated),
            ("DepthwiseConv2dNative", data(*window, 2 * groups, 2), plain),
        ]:
            yield op, [x, weights], attributes
            shape = kernel_shape(op, [x, weights], attributes)
            if shape is not None and weights.shape[2] == x.shape[3]:
                dy = data(*shape)
                yield f"{op}BackpropInput", [ints(x.shape), weights, dy], attributes
                yield f"{op}BackpropFilter", [x, ints(weights.shape), dy], attributes
                if op == "Conv2D":
                    yield "Conv2DBackpropInput", [ints(x.shape[1:3]), weights, dy], attributes
        pool = plain | {"ksize": [1, *some(2, 3, 2), 1]}
        yield "MaxPool", [x], pool
        if padding == "EXPLICIT":
            continue
        dy = data(*kernel_shape("AvgPool", [x], pool))
        yield "AvgPool", [x], pool
        yield "AvgPoolGrad", [ints(x.shape), dy], pool
        yield "MaxPoolGrad", [x, dy, dy], pool
        volume = {"strides": [1, *some(1, 2, 3), 1], "padding": padding}
        yield "Conv3D", [data(1, 4, 5, 6, 2), data(*some(1, 3, 3), 2, 3)], volume
    depth = {"ksize": [1, 1, 1, 2], "strides": [1, 1, 1, 2], "padding": "VALID"}
    yield "MaxPool", [data(1, 3, 3, 4)], depth


def images():
    for _ in range(6):
        x, size = data(2, *some(2, 5, 2), 3), some(1, 7, 2)
        for op in ("ResizeBilinear", "ResizeNearestNeighbor", "ResizeNearestNeighborGrad"):
            yield op, [x, ints(size)], {}
        yield "ResizeBilinearGrad", [x, data(2, *size, 3)], {}
        block = some(2, 3)
        yield "SpaceToDepth", [data(1, 2 * block, block, 3)], {"block_size": block}
        yield "DepthToSpace", [data(1, 2, 3, 2 * block * block)], {"block_size": block}
        margins = ints([[1, block - 1], [0, 2]])
        yield "SpaceToBatchND", [data(2, block, 4, 3), ints([block, 2]), margins], {}
        yield "BatchToSpaceND", [data(4 * block, 3, 4, 3), ints([block, 2]), margins], {}
    for form, is_training in itertools.product(["NHWC", "NCHW", "NDHWC"], [False, True]):
        x = data(*(5 if axis == "C" else some(1, 3) for axis in form))
        attributes, c = {"data_format": form, "is_training": is_training}, np.abs(data(5))
        for version in ("", "V2", "V3") if len(form) == 4 else ("V3",):
            yield f"FusedBatchNorm{version}", [x, c, c, c, c], attributes
            yield (
                f"FusedBatchNormGrad{version}",
                [x, x, c, c, c, *[c] * (version == "V3")],
                attributes,
            )
        if len(form) == 4:
            yield "BiasAdd", [x, c], {"data_format": form}
            yield "BiasAddGrad", [x], {"data_format": form}
    yield "SparseSoftmaxCrossEntropyWithLogits", [data(3, 4), ints([0, 3, 1])], {}


def contractions():
    for equation, *shapes in [
        ("ab,bc->ac", (2, 3), (3, 4)),
        ("abc,cde->abde", (2, 3, 4), (4, 5, 6)),
        ("...ij,...jk->...ik", (5, 1, 2, 3), (4, 3, 6)),
        ("a...b,b->...a", (2, 3, 4, 5), (5,)),
        ("ii->i", (3, 3)),
        ("i->ii", (3,)),
        ("ij->", (2, 3)),
    ]:
        yield "Einsum", [[data(*shape) for shape in shapes]], {"equation": equation}
    for flips in itertools.product([False, True], repeat=2):
        x, y = (
            np.swapaxes(m, -1, -2) if f else m
            for m, f in zip([data(2, 1, 3, 4), data(5, 4, 6)], flips, strict=True)
        )
        attributes = {"adj_x": flips[0], "adj_y": flips[1]}
        yield "BatchMatMul", [x[0], y[:1]], attributes
        yield "BatchMatMulV2", [x, y], attributes
        yield "BatchMatMulV3", [x, y], attributes | {"Tout": tf.float32}


def indexing():
    for _ in range(150):
        count = some(0, 3)
        bounds = [ints(some(-5, 5, count)) for _ in range(2)]
        steps = ints(RNG.choice([1, 1, 1, 2, -1, -2], count))
        masks = {f"{name}_mask": some(0, 7) for name in ("begin", "end")}
        for name in ("new_axis", "shrink_axis", "ellipsis"):
            masks[f"{name}_mask"] = int(RNG.choice([0, 0, 0, 1, 2, 4]))
        yield "StridedSlice", [data(3, 4, 2), *bounds, steps], masks
    x, rows = data(4, 2, 3), [ints([1]), ints([3]), ints([1])]
    yield "StridedSliceGrad", [ints(x.shape), *rows, x[1:3]], {}
    yield "TensorStridedSliceUpdate", [x, *rows, x[1:3]], {}
    for axis, batch in [(0, 0), (1, 0), (-1, 0), (1, 1), (2, 1), (2, -1)]:
        yield "GatherV2", [x, ints(some(0, 1, (4, 5))), ints(axis)], {"batch_dims": batch}
    for depth in range(1, 4):
        indices, updates = ints(some(0, 1, (5, depth))), data(5, *x.shape[depth:])
        yield "GatherNd", [x, indices], {}
        yield "ScatterNd", [indices, updates, ints(x.shape)], {}
        for kind in ("Add", "Max", "Min", "Sub", "Update"):
            yield f"TensorScatter{kind}", [x, indices, updates], {}
    for kind in ("Prod", "Sum"):
        yield f"UnsortedSegment{kind}", [x, ints(some(0, 2, (4, 2))), ints(5)], {}
    yield "DynamicStitch", [[ints([0, 3]), ints([[1], [2]])], [data(2, 5), data(2, 1, 5)]], {}
    yield "Slice", [x, ints([1, 0, 2]), ints([-1, 2, 0])], {}
    yield "TopKV2", [x, ints(2)], {}


def layouts():
    x = data(4, 6, 1)
    for axis in range(-3, 3):
        yield "Split", [ints(axis), x], {"num_split": min(x.shape[axis], 2)}
        yield "SplitV", [x, ints([1, -1, 0]), ints(axis)], {"num_split": 3}
        yield "Unpack", [x], {"num": x.shape[axis], "axis": axis}
        yield "Concat", [ints(axis), [x, x]], {}
        yield "ConcatV2", [[x, x, x], ints(axis)], {}
        yield "Squeeze", [x], {"axis": [axis]}
        yield "OneHot", [ints([[0, 1]]), ints(5), data(), data()], {"axis": max(axis, -1)}
    for source, shape in [
        (x, [-1, 3]),
        (x, [24]),
        (x[:0], [0, -1]),
        (x[:0], [-1, 2]),
        (x[0, 0], []),
    ]:
        yield "Reshape", [source, ints(shape)], {}
    paddings = ints([[1, 2], [0, 3], [0, 0]])
    yield "MirrorPad", [x, paddings], {"mode": "REFLECT"}
    yield "PadV2", [x, paddings, data()], {}
    yield "MatrixBandPart", [x, np.int64(1), np.int64(-1)], {}
    yield "ConcatOffset", [ints(1), [ints([2, 3]), ints([2, 5])]], {}
    yield "EnsureShape", [x], {"shape": tf.TensorShape([None, 6, None])}
    yield "PlaceholderWithDefault", [x], {"shape": tf.TensorShape(x.shape)}
    yield "InvertPermutation", [ints([2, 0, 1])], {}
    yield "Print", [x, [data(2)]], {"first_n": 0}
    yield "IdentityN", [[x, data(2)]], {}
    for shapes in itertools.product([[], [1], [3], [2, 1], [1, 1], [2, 3]], repeat=2):
        yield "BroadcastGradientArgs", list(map(ints, shapes)), {}
    for source, target in [(x, tf.int16), (x, tf.int32), (data(3, 2), tf.float64)]:
        yield "Bitcast", [source], {"type": target}
    for bounds in [(0, 7, 2), (5, -1, -3), (2, 2, 1)]:
        yield "Range", list(map(ints, bounds)), {}
    for op, y in itertools.product(
        ["Equal", "NotEqual"], [data(5), data(5, 2), data(6, 1), data()]
    ):
        yield op, [x, y], {"incompatible_shape_error": False}


def random_numbers():
    shape, seed, limits = ints([2, 3]), ints([1, 2]), [ints(0), ints(9)]
    state, real = [np.uint64([1]), np.uint64([2, 3]), ints(1)], {"dtype": tf.float32}
    for op in ("RandomUniform", "RandomStandardNormal", "TruncatedNormal"):
        yield op, [shape], real
    for op in ("RandomUniform", "RandomNormal", "TruncatedNormal"):
        yield f"Stateless{op}", [shape, seed], real
        yield f"Stateless{op}V2", [shape, *state], real
    yield "RandomUniformInt", [shape, *limits], {}
    yield "StatelessRandomUniformInt", [shape, seed, *limits], {}
    yield "StatelessRandomUniformIntV2", [shape, *state, *limits], {}
    yield "StatelessRandomGetKeyCounter", [seed], {}
    yield "Multinomial", [data(2, 4), ints(5)], {}
    yield "StatelessMultinomial", [data(2, 4), ints(5), seed], {}


def cases():
    for kind in (windows, images, contractions, indexing, layouts, random_numbers):
        yield from kind()
