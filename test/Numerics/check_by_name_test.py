# REQUIRES: tensorflow
# UNSUPPORTED: sanitize
# RUN: env PYTHONPATH=%root/tools %python %s
"""`tfx-check OP` reads only some files. They hold every pattern of the op."""

from tfx_patterns.check_main import may_match
from tfx_patterns.records import read_patterns
from tfx_patterns.toolchain import Toolchain

TOOLS = Toolchain.in_source_tree()

patterns = read_patterns(TOOLS.tablegen, TOOLS.pattern_files() + TOOLS.lowering_files())
missed = sorted({p.name for p in patterns if not may_match(TOOLS, p.file, p.op)})
assert patterns and not missed, missed
