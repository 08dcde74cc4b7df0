"""Reads the text of the statement `Example`."""

import ast
from typing import Any


class DrawnShape(tuple[int, ...]):
    """`shape(2, 3)`, as opposed to a value."""


def parse_value(node: ast.expr) -> Any:
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "shape":
        sizes = [ast.literal_eval(size) for size in node.args]
        if not all(type(size) is int and size >= 0 for size in sizes):
            raise ValueError("a shape has sizes of 0 or more")
        return DrawnShape(sizes)
    if isinstance(node, ast.List):
        return [parse_value(item) for item in node.elts]
    if isinstance(node, ast.Name) and node.id in ("true", "false"):
        return node.id == "true"
    return ast.literal_eval(node)


def parse_example(text: str) -> dict[str, Any]:
    """Raises ValueError if the text is not like `x=shape(2, 3), axis=1`."""
    try:
        call = ast.parse(f"example({text})", mode="eval").body
    except SyntaxError as error:
        raise ValueError(error.msg) from None
    if not isinstance(call, ast.Call) or call.args or not all(key.arg for key in call.keywords):
        raise ValueError("each entry needs a name")
    return {str(key.arg): parse_value(key.value) for key in call.keywords}
