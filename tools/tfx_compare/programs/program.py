"""What the check needs of a program."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

from ..plan import CheckError, Description, NotDone, Values


class RefusedError(CheckError):
    """The program does not load the result, or does not run it."""


@contextmanager
def blame(title: str) -> Iterator[None]:
    """Each program has its own kinds of errors, and some raise the plain `Exception`."""
    try:
        yield
    except (CheckError, NotDone):
        raise
    except Exception as error:
        text = str(getattr(error, "message", error)).strip() or type(error).__name__
        raise RefusedError(f"{title} says: {text[:2000]}") from None


class Program(ABC):
    """One signature of a result, loaded into the program that runs it."""

    # What messages call it.
    title: ClassVar[str]
    # Whether a call may leave out an optional input.
    has_defaults: ClassVar[bool] = False

    def __init__(self, description: Description, signature: str) -> None:
        self.description, self.signature = description, signature
        self.path = Path(description["path"])
        ports = description["signatures"][signature]
        self.inputs: dict[str, Any] = ports["inputs"]
        self.outputs: dict[str, Any] = ports["outputs"]
        self.types: dict[str, dict[str, Any]] = ports["types"]

    @property
    def is_saved_model(self) -> bool:
        return self.path.name == "saved_model.pb"

    def words(self) -> list[bytes]:
        """Strings that the result's tables know, if it can tell."""
        return []

    @abstractmethod
    def call(self, inputs: Values) -> Values:
        """All the outputs, as arrays of their own types."""
