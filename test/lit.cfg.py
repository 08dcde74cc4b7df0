import os
import shlex
import subprocess
import sys
from pathlib import Path

import lit.formats

source, build = Path(config.tfx_source_dir), Path(config.tfx_build_dir)
python = lit_config.params.get("python", sys.executable)

config.name = "tfx"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".pbtxt", ".test", "_test.py"]
config.excludes = ["Inputs"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(build / "test")

llvm = Path(config.llvm_root)
# conda-forge keeps FileCheck and the like in libexec.
folders = [build / "bin", llvm / "bin", llvm / "libexec/llvm", Path(python).parent]
config.environment["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
config.environment["PYTHONPATH"] = os.pathsep.join(
    [str(source / "test/Support"), str(source / "tools")]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["TFX_LLVM_ROOT"] = config.llvm_root
config.environment["TF_CPP_MIN_LOG_LEVEL"] = "3"
# ccache finds its cache through HOME.
for name in ("HOME", "CCACHE_DEPEND", "CCACHE_PCH_EXTSUM", "CCACHE_SLOPPINESS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    ("%python", shlex.quote(python)),
    ("%root", shlex.quote(str(source))),
    ("%build", shlex.quote(str(build))),
]

finds_tensorflow = "import importlib.util as u; exit(not u.find_spec('tensorflow'))"
has_wheel = subprocess.run([python, "-c", finds_tensorflow], check=False).returncode == 0
if has_wheel and (build / "bin/tfx-graph-runner").exists():
    config.available_features.add("tensorflow")
elif "require-tensorflow" in lit_config.params:
    lit_config.fatal("TensorFlow or tfx-graph-runner is missing")

if (source / "build/venv/requirements.txt.installed").exists():
    config.available_features.add("dev-venv")

if "all" in lit_config.params:
    config.available_features.add("slow")

if config.tfx_sanitize:
    config.available_features.add("sanitize")
    # MLIR's libraries are not instrumented, so they do not undo the poisoning that its headers do.
    options = "allow_user_poisoning=0:detect_container_overflow=0:exitcode=99"
    config.environment["ASAN_OPTIONS"] = options
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:exitcode=99"
    config.substitutions.append(
        ("%capped", "ulimit -t 120; ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=4000")
    )
else:
    config.substitutions.append(("%capped", "ulimit -t 20 -v 3000000;"))
