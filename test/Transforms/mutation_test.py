# RUN: %python %s %root/test
"""Seeded mutations of valid IR: every pass gives valid IR or a diagnostic, and never crashes."""

import random
import re
import subprocess
import sys
from pathlib import Path

PASSES = [
    "-tf-device-decompose-resource-ops=assume-unique-indices=true",
    "-tf-device-decompose-resource-ops-in-cluster",
    "-tf-tpu-identity-pruning",
    "-tf-saved-model-optimize-global-tensors",
    "-tf-saved-model-freeze-global-tensors=allow-mutable-tensors=true",
    "-tfx-freeze-pipeline",
    "-tfx-freeze-assets",
    "-tfl-insert-call-once-op",
    "-run-tf-graph-optimization",
    "-canonicalize",
    "-cse",
    "-inline",
    "-symbol-dce",
]
SEPARATOR = "\n// -----\n"
TYPES = [
    *("tensor<*xf32>", "tensor<3x0xi64>", "tensor<i1>", "tensor<?xcomplex<f32>>", "i32"),
    *("tensor<!tf_type.resource>", "tensor<2x!tf_type.resourceref>", "tensor<!tf_type.f32ref>"),
    *("tensor<!tf_type.resource<tensor<*xi8>>>", "tensor<!tf_type.string>", "tensor<2xindex>"),
    *("tensor<!tf_type.qint8>", "tensor<*x!tf_type.variant>", "!tf_executor.control"),
]
VALUES = ["-1", '""', "[]", "[1, @f]", "unit", "true", "@missing", "{}", "f32", "99999999999"]
TYPE = r"tensor<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>"
CALL = re.compile(r'("[\w.]+"\()([^()]*)(\).* : \()([^()]*)(\) -> )')


def run(text, *flags):
    done = subprocess.run(
        ["tfx-opt", "-split-input-file", *flags],
        input=text.encode(),
        capture_output=True,
        check=False,
    )
    assert done.returncode in (0, 1), f"{flags} crashed:\n{done.stderr.decode()[-4000:]}"
    assert done.returncode == 0 or b"error" in done.stderr
    return done.stdout.decode(), done.stderr.decode()


def pieces(text):
    return [piece for piece in text.split("// -----") if piece.strip()]


def replace_one(rng, pattern, text, make):
    matches = list(re.finditer(pattern, text))
    if not matches:
        return text
    match = rng.choice(matches)
    return text[: match.start()] + make(match) + text[match.end() :]


def change_operand_count(rng, match):
    pairs = list(zip(match[2].split(", "), match[4].split(", "), strict=False))
    position = rng.randrange(len(pairs))
    pairs[position : position + 1] = rng.choice([[], [pairs[position], rng.choice(pairs)]])
    values, types = (", ".join(pair[side] for pair in pairs) for side in (0, 1))
    return match[1] + values + match[3] + types + match[5]


def mutate(rng, text):
    def any_of(pattern):
        return rng.choice(re.findall(pattern, text) or [""])

    pattern, make = rng.choice(
        [
            (CALL, lambda match: change_operand_count(rng, match)),
            (TYPE, lambda _: rng.choice(TYPES)),
            (r"(?<== )(?:[\w@\"./:]+|\[[^\[\]]*\])(?=[,}])", lambda _: rng.choice(VALUES)),
            (r"\w+ = [^{}<>,]*, |is_mutable, ", lambda _: ""),
            (r"@\w+", lambda _: any_of(r"@\w+")),
            (r"%arg\d+", lambda _: any_of(r"%arg\d+")),
            (r'"tf\.\w+"', lambda _: any_of(r'"tf\.\w+"')),
            (r"\n.*", lambda match: rng.choice(["", match[0] * 2])),
            (None, None),
            (None, None),
        ]
    )
    # To change a type everywhere is more likely to leave the module valid.
    if pattern is None:
        return text.replace(any_of(TYPE) or "?", rng.choice(TYPES))
    return replace_one(rng, pattern, text, make)


def main():
    root, count = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 2500
    files = [
        p
        for folder in ("Dialect", "Examples", "Target", "Transforms")
        for p in sorted((root / folder).rglob("*.mlir"))
    ]
    seeds = [piece for path in files for piece in pieces(run(path.read_text())[0])]
    rng = random.Random(count)
    mutants = []
    for _ in range(count):
        text = rng.choice(seeds)
        for _ in range(rng.randint(1, 2)):
            text = mutate(rng, text)
        mutants.append(text)

    valid = pieces(run(SEPARATOR.join(mutants))[0])
    assert len(valid) > count / 10, len(valid)
    for flag in PASSES:
        output, messages = run(SEPARATOR.join(valid), flag)
        # The verifier's errors, unlike a pass's, start with the op's name.
        broken = re.search(r"error: ('[\w.]+' op |operand #|use of).*(\n.*){0,5}", messages)
        assert not broken, f"{flag} made invalid IR: {broken[0]}"
        _, messages = run(SEPARATOR.join(pieces(output)))
        assert "error" not in messages, f"the output of {flag} does not parse: {messages}"


main()
