"""A module that tfx-lower has compiled, in IREE's runtime."""

import iree.runtime
import numpy as np

from ..plan import Description, Values
from .program import Program


class Iree(Program):
    """It starts from the module's own initial state, and carries that from call to call."""

    title = "IREE"

    def __init__(self, description: Description, signature: str) -> None:
        super().__init__(description, signature)
        self.lowered = description["signatures"][signature]["lowered"]
        self.module = iree.runtime.load_vm_flatbuffer(self.path.read_bytes(), driver="local-sync")
        variables, start = self.lowered["state"], self.lowered["initial_state"]
        first = self.run(start, [np.int64(0)] * self.lowered["takes_seed"]) if start else []
        self.state = {v["argument"]: value for v, value in zip(variables, first, strict=True)}

    def run(self, function: str, arguments: list[object]) -> list[iree.runtime.DeviceArray]:
        results = self.module[function](*arguments)
        return list(results) if isinstance(results, tuple) else [results] * (results is not None)

    def call(self, inputs: Values) -> Values:
        given = {
            port["position"]: np.asarray(inputs[port["key"]], port["dtype"], order="C")
            for port in self.lowered["inputs"]
        }
        results = self.run(self.signature, [v for _, v in sorted((given | self.state).items())])
        written = (v for v in self.lowered["state"] if v["result"] is not None)
        self.state |= {v["argument"]: results[v["result"]] for v in written}
        return {
            p["key"]: np.array(results[p["position"]].to_host()) for p in self.lowered["outputs"]
        }
