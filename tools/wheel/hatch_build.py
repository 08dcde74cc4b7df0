"""The wheel holds programs for this processor, and suits any Python."""

import platform
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Programs(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data.update(pure_python=False, tag=f"py3-none-linux_{platform.machine()}")
