"""Freezes graphs of one op or one pattern for a target, and runs them in the consumer itself."""

# That package sets TensorFlow up, so it comes first.
from .. import check as check
