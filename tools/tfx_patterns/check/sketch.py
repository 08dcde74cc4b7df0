"""What a hint is asked for, and what it answers."""

import random
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import tensorflow as tf

from .form import USUAL, Shape


@dataclass
class Sketch:
    """The operands of one form. A variable has `shape`, and an operand that is not named none."""

    shape: Shape
    shapes: dict[str, Shape] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    never: dict[str, int] = field(default_factory=dict)
    # How many members its lists of operands have, if not as many as were wished for.
    count: int | None = None
    raises: bool = False
    needs_xla: bool = False


@dataclass(frozen=True)
class Wish:
    op: Any
    dtype: tf.DType
    shape: Shape
    rng: random.Random
    # How many members its lists of operands have.
    count: int = 1
    # The attributes that are settled.
    attributes: dict[str, Any] = field(default_factory=dict)
    # The shape is that of a value which another op has made.
    is_given: bool = False

    @property
    def is_long(self) -> bool:
        return max(self.shape, default=0) > USUAL

    def choose(self, attribute: str, values: list[Any]) -> Any:
        return self.attributes.get(attribute, self.rng.choice(values))

    def of_rank(self, rank: int, sizes: Shape = (1, 2, 3)) -> Shape:
        """The wished shape if it has this rank, or else one that keeps its long axis."""
        if len(self.shape) == rank:
            return self.shape
        shape = [self.rng.choice(sizes) for _ in range(rank)]
        if self.is_long and shape:
            shape[self.rng.randrange(rank)] = max(self.shape)
        return tuple(shape)

    def axis(self) -> int:
        """Mostly the long one, if there is one; from either end."""
        rank, rng = len(self.shape), self.rng
        takes_long = self.is_long and rng.random() < 0.8
        axis = self.shape.index(max(self.shape)) if takes_long else rng.randrange(max(rank, 1))
        return axis - rng.choice([0, rank])

    def indices(self, shape: Shape, limit: int) -> Any:
        count = int(np.prod(shape))
        return np.array([self.rng.randrange(max(limit, 1)) for _ in range(count)], int).reshape(
            shape
        )

    def batch(self, lowest_rank: int = 0) -> Shape:
        shapes = [(), (0,), (1,), (3,), (4,), (4,), (2, 2), (2, 1, 2)]
        return self.rng.choice([shape for shape in shapes if len(shape) >= lowest_rank])

    def points(self, batch: Shape, depth: int) -> Any:
        return np.stack([self.indices(batch, size) for size in self.shape[:depth]], axis=-1)
