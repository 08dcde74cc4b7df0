"""Lets a file define a word of its own that the vocabulary has too, which TableGen forbids.

So a new word of the vocabulary breaks no file that was written before it.
"""

import re
from pathlib import Path

VOCABULARY = "Decompositions/Vocabulary.td"
DEFINITION = re.compile(r"(?m)^(?:defvar|class)\s+(\w+)")


def words_defined_by(file: Path, seen: set[Path]) -> set[str]:
    """Also in the files beside it that it includes."""
    seen.add(file.resolve())
    text = file.read_text(errors="replace")
    words = set(DEFINITION.findall(text))
    for name in re.findall(r'(?m)^\s*include\s*"([^"]+)"', text):
        included = file.parent / name
        if included.is_file() and included.resolve() not in seen:
            words |= words_defined_by(included, seen)
    return words


def without_words_of(file: Path, vocabulary: Path) -> str | None:
    """The vocabulary with other names for the words that `file` defines; None if there are none."""
    text = vocabulary.read_text()
    if file.resolve() == vocabulary.resolve():
        return None
    shared = words_defined_by(file, {vocabulary.resolve()}) & set(DEFINITION.findall(text))
    if not shared:
        return None
    names_or_strings = rf'"(?:\\.|[^"\\\n])*"|\b({"|".join(shared)})\b'
    return re.sub(names_or_strings, lambda found: found[0] + ("_" if found[1] else ""), text)
