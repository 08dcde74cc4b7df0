"""Runs ops on TensorFlow before and after their decomposition, and compares the results."""

import os
import sys

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN would replace the kernels that define the ops, and prints a banner.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
# TensorFlow would load Keras, which takes a third of its start-up. None makes that import fail.
sys.modules.setdefault("keras", None)  # type: ignore[arg-type]
