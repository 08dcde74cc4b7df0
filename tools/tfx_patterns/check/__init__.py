"""Runs ops on TensorFlow before and after their decomposition, and compares the results."""

import os

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN would replace the kernels that define the ops, and prints a banner.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
