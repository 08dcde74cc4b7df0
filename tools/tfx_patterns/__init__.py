"""Reads, compiles and checks the `.td` files of decompositions. Only `check` needs TensorFlow."""
