"""The C++ that registers a file's `BackEnd` records, and the ops that its patterns lower."""

from .matchers import literal
from .records import Pattern, Record, Records

TEMPLATE = """\
const bool has_{name} = (tfx::registerBackEnd("{name}", {{{dialects}}},
    [](DialectRegistry &registry) {{ registry.insert<{classes}>(); }}, {own_pass}), true);
"""


def dialects_of(records: Records, back_end: Record) -> list[Record]:
    return [records.record(dialect) for dialect in back_end["dialects"]]


def register_back_ends(records: Records) -> tuple[list[str], list[str]]:
    """The code, and its headers. Those are slow to compile, so an included record is left out."""
    code, headers = [], []
    for back_end in filter(records.defines, records.instances("BackEnd")):
        dialects = dialects_of(records, back_end)
        headers += [dialect["header"] for dialect in dialects]
        code.append(
            TEMPLATE.format(
                name=back_end["!name"],
                dialects=", ".join(literal(dialect["name"]) for dialect in dialects),
                classes=", ".join(dialect["cppClass"] for dialect in dialects),
                own_pass=literal(back_end["pass"]),
            )
        )
    return code, headers


def register_lowered_ops(patterns: list[Pattern]) -> list[str]:
    ops: dict[str, set[str]] = {}
    for pattern in patterns:
        if pattern.back_end:
            ops.setdefault(pattern.back_end.name, set()).add(literal(pattern.source.op_name))
    return [
        f'const bool lowers_to_{name} = (tfx::registerLoweredOps("{name}", '
        f"{{{', '.join(sorted(names))}}}), true);\n"
        for name, names in ops.items()
    ]
