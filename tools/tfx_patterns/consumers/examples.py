"""Operands, in the words of `Example`, for the ops that the search does not serve."""

IMAGE = "shape(2, 5, 6, 3)"
BOXES = (
    "boxes=[[0, 0, 0.5, 0.5], [0, 0.1, 0.5, 0.6], [0.4, 0.4, 1, 0.9], [0.9, 1, 0.5, 0.45]], "
    "scores=shape(4)"
)
SUPPRESSION = [
    f"{BOXES}, max_output_size={most}, iou_threshold={overlap}"
    for most, overlap in [(2, 0.5), (4, 0.3)]
]
WITH_THRESHOLD = [f"{text}, score_threshold=0.0" for text in SUPPRESSION]
RANGES = ["min=-6.0, max=6.0", "min=0.0, max=1.7", "min=-0.7, max=2.3"]
BITS = [f"num_bits={bits}" for bits in (8, 8, 4, 16)]
PATCHES = [
    f"images={IMAGE}, ksizes=[1, 2, 3, 1], strides={strides}, rates={rates}"
    for strides in ([1, 1, 1, 1], [1, 2, 2, 1])
    for rates in ([1, 1, 1, 1], [1, 2, 1, 1])
]
DIAGONALS = ["k=0", "k=0", "k=1", "k=-1"]
SLICES = [
    f"begin={begin}, end={end}, strides={strides}, begin_mask={masks[0]}, end_mask={masks[1]}, "
    f"ellipsis_mask={masks[2]}, new_axis_mask={masks[3]}, shrink_axis_mask={masks[4]}"
    for begin, end, strides, masks in [
        ([0, 0], [0, 0], [1, -1], (2, 2, 1, 0, 0)),
        ([0, -1], [0, 0], [1, 1], (1, 1, 0, 0, 2)),
        ([0, 0, 1], [0, 0, -1], [1, 2, 1], (3, 3, 0, 0, 0)),
        ([0, 3, 0], [0, 0, 0], [1, -2, 1], (1, 3, 0, 4, 0)),
        ([0, 0, 0], [0, 2, 0], [1, 1, 1], (2, 0, 1, 4, 0)),
    ]
]
SEGMENTS = "data=shape(4, 3), indices=[0, 3, 1, 1], segment_ids=[0, 0, 1, 3]"

EXAMPLES: dict[str, list[str]] = {
    "AdjustContrastv2": [f"images={IMAGE}, contrast_factor=1.5"],
    "AdjustHue": [f"images={IMAGE}, delta=0.2"],
    "AdjustSaturation": [f"images={IMAGE}, scale=0.7"],
    "BatchToSpace": ["input=shape(8, 2, 3, 2), crops=[[0, 1], [1, 0]], block_size=2"],
    "SpaceToBatch": ["input=shape(2, 3, 4, 2), paddings=[[0, 1], [1, 1]], block_size=2"],
    "BiasAddV1": [f"value={IMAGE}, bias=shape(3)", "value=shape(2, 3), bias=shape(3)"],
    "Bincount": [
        "arr=[1, 3, 1, 0], size=5, weights=[]",
        "arr=[1, 3, 1, 7], size=5, weights=shape(4)",
    ],
    "DenseBincount": [
        "input=[1, 3, 1, 0], size=5, weights=[]",
        "input=[[1, 3], [1, 7]], size=5, weights=shape(2, 2)",
    ],
    "CropAndResize": [
        f"image={IMAGE}, boxes=[[0.1, 0.2, 0.9, 0.7], [{top}, 0, 0.5, 1]], box_ind=[1, 0], "
        "crop_size=[3, 4]"
        for top in (0, -0.3)
    ],
    "DynamicPartition": ["data=shape(4, 3), partitions=[0, 1, 1, 0], num_partitions=2"],
    "ExtractImagePatches": PATCHES,
    "FakeQuantWithMinMaxArgs": [f"{limits}, {bits}" for limits in RANGES for bits in BITS],
    "FakeQuantWithMinMaxVars": [f"{limits}, {bits}" for limits in RANGES for bits in BITS],
    "FakeQuantWithMinMaxVarsPerChannel": [
        f"inputs={IMAGE}, min=[-1, -2, 0], max=[1.3, 3, 2], {bits}" for bits in BITS
    ],
    "MatrixDiagPartV2": [f"input=shape(2, 4, 3), padding_value=0, {k}" for k in DIAGONALS],
    "MatrixDiagPartV3": [f"input=shape(2, 4, 3), padding_value=0, {k}" for k in DIAGONALS],
    **{
        f"MatrixDiag{version}": [
            f"diagonal=shape(2, 3), num_rows=-1, num_cols=-1, padding_value={padding}, {k}"
            for k in DIAGONALS
            for padding in (0, 0, 2)
        ]
        for version in ("V2", "V3")
    },
    "MatrixSetDiag": ["input=shape(2, 3, 3), diagonal=shape(2, 3)"],
    **{
        f"MatrixSetDiag{version}": [
            "input=shape(2, 3, 3), diagonal=shape(2, 3), k=0",
            "input=shape(3, 4), diagonal=shape(3), k=1",
        ]
        for version in ("V2", "V3")
    },
    "MaxPoolV2": [f"input={IMAGE}, ksize=[1, 2, 3, 1], strides=[1, 2, 1, 1]"],
    "MaxPoolWithArgmax": [f"input={IMAGE}, ksize=[1, 2, 2, 1], strides=[1, 2, 2, 1]"],
    "NonMaxSuppressionV2": SUPPRESSION,
    "NonMaxSuppressionV3": WITH_THRESHOLD,
    "NonMaxSuppressionV4": WITH_THRESHOLD,
    "NonMaxSuppressionV5": [f"{text}, soft_nms_sigma=0.0" for text in WITH_THRESHOLD],
    "PadV2": [
        f"input={IMAGE}, paddings=[[0, 0], [1, 2], [0, 1], [0, 0]], constant_values=shape()",
        "input=shape(2, 3), paddings=[[1, 0], [1, 2]], constant_values=shape()",
    ],
    **{
        f"QuantizeAndDequantize{version}": [
            f"input=shape(2, 3), input_min=-2.1, input_max=2.3, axis=-1, {bits}" for bits in BITS
        ]
        for version in ("V2", "V3", "V4")
    },
    "RFFT": ["input=shape(2, 8), fft_length=[8]", "input=shape(2, 3, 6), fft_length=[4]"],
    "RFFT2D": ["input=shape(2, 4, 8), fft_length=[4, 8]"],
    "ReverseSequence": [
        "input=shape(2, 4, 3), seq_lengths=[3, 1], batch_dim=0, seq_dim=1",
        "input=shape(4, 2), seq_lengths=[4, 2], batch_dim=1, seq_dim=0",
    ],
    # Of several updates of one element, any may win.
    "TensorScatterUpdate": [
        "tensor=shape(4, 3), indices=[[2], [0]], updates=shape(2, 3)",
        "tensor=shape(4, 3), indices=[[2, 1], [0, 2]], updates=shape(2)",
        "tensor=shape(2, 3, 2), indices=[[[1, 1], [0, 2]]], updates=shape(1, 2, 2)",
    ],
    **{
        f"UnsortedSegment{kind}": [
            "data=shape(4, 3), segment_ids=[2, 0, 2, -1], num_segments=4",
            "data=shape(3), segment_ids=[1, 1, 0], num_segments=2",
            "data=shape(2, 2, 3), segment_ids=[[1, 0], [0, 3]], num_segments=4",
        ]
        for kind in ("Max", "Min", "Prod", "Sum")
    },
    "TopKV2": ["sorted=true"],
    "CTCGreedyDecoder": ["inputs=shape(6, 2, 4), sequence_length=[6, 5]"],
    "StridedSlice": [
        # Half of them are as Python writes them.
        *[""] * len(SLICES),
        *(f"input={IMAGE}, {text}" for text in SLICES),
    ],
    "SparseToDense": [
        "sparse_indices=[[0, 1], [2, 0]], output_shape=[3, 2], sparse_values=shape(2), "
        "default_value=shape()"
    ],
    **{f"SparseSegment{kind}": [SEGMENTS] for kind in ("Mean", "SqrtN", "Sum")},
    **{
        f"SparseSegment{kind}WithNumSegments": [f"{SEGMENTS}, num_segments=5"]
        for kind in ("Mean", "SqrtN", "Sum")
    },
}
