"""The text of a `.td` file, to point at and to quote."""

import re
from pathlib import Path

STRING = r'"(?:\\.|[^"\\\n])*"|\[\{(?s:.*?)\}\]'


def blank(text: str) -> str:
    return re.sub(r".", " ", text)


class Source:
    """TableGen tells only the line of each `def`."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.text = file.read_text(errors="replace")
        # Without comments, and then also without strings. Offsets are the same in all three.
        self.code = re.sub(
            rf"({STRING})|//.*|/\*(?s:.*?)\*/", lambda one: one[1] or blank(one[0]), self.text
        )
        self.syntax = re.sub(STRING, lambda one: blank(one[0]), self.code)

    def offset_of(self, line: int) -> int:
        return sum(len(text) + 1 for text in self.text.split("\n")[: line - 1])

    def span_of(self, line: int) -> tuple[int, int]:
        """Of the `def` at `line`."""
        start = self.offset_of(line)
        return start, (self.syntax + ";").find(";", start)

    def find(self, token: str, line: int) -> int:
        """Where `token` is in the `def` at `line`, or else in what that may use; or the `def`."""
        start, end = self.span_of(line)
        found = [m.start() for m in re.finditer(rf"(?<![\w$]){token}(?!\w)", self.code)]
        inside = [at for at in found if start <= at <= end]
        return (inside or [at for at in found if at < start][-1:] or [start])[0]

    def error(self, offset: int, message: str, severity: str = "error") -> str:
        before = self.text[:offset].split("\n")
        line, column = self.text.split("\n")[len(before) - 1], len(before[-1])
        place = f"{self.file}:{len(before)}:{column + 1}"
        return f"{place}: {severity}: {message}\n{line}\n{' ' * column}^"
