"""What the C++ of a file's patterns needs of the dialects other than `tf` whose ops they name."""

from pathlib import Path

from .records import Pattern, Record, Records


def find_header(records: Records, op: Record) -> str | None:
    """MLIR keeps the header beside the ODS. Ours are named after the dialect's own file."""
    name = Path(op["!locs"][0].rpartition(":")[0]).name
    tablegen = records.tablegen
    ods = next((file for file in tablegen.files_read_by(records.file) if file.name == name), None)
    if not ods:
        return None
    if ods.parents[2:] and ods.parents[2].name == "td":
        return f"tfx/Dialect/{ods.parent.name}.h"
    for header in sorted(ods.parent.glob("*.h")):
        if f'{ods.stem}.h.inc"' in header.read_text(errors="replace"):
            folder = next(filter(header.is_relative_to, tablegen.includes), None)
            return str(header.relative_to(folder) if folder else header.absolute())
    return None


def find_other_dialects(records: Records, patterns: list[Pattern]) -> tuple[list[str], list[str]]:
    """Their C++ classes, and their headers."""
    dags = (dag for pattern in patterns for dag in pattern.dags)
    ops = {dag.word: dag.operator for dag in dags if dag.is_a("Op") and dag.dialect != "tf"}
    classes = set()
    for op in ops.values():
        dialect = records.all[op["opDialect"]["def"]]
        classes.add(f"{dialect['cppNamespace']}::{dialect['!name'].replace('_', '')}")
    headers = {find_header(records, op) for op in ops.values()}
    return sorted(classes), sorted(filter(None, headers))
