"""Names the parts of a pattern as its author wrote them. TableGen keeps only what they became."""

import re

from .formulas import describe_condition
from .records import Dag, Leaf, Pattern, Term
from .source import Source


def word_of(dag: Dag) -> str:
    is_instance = dag.operator["!anonymous"] and "word" not in dag.operator
    return str(dag.operator["!superclasses"][-1]) if is_instance else dag.word


def spell_tree(term: Term, aliases: dict[str, str]) -> str:
    """`aliases` has the words that stand for records, such as Add for TF_AddV2Op."""
    name = f"${term.name or '_'}"
    if not isinstance(term, Dag):
        if isinstance(term, Leaf) and term.record and not term.record["!anonymous"]:
            return f"{term.text}:{name}" if term.name else term.text
        return name
    head = aliases.get(term.word, word_of(term)) + (f":{name}" if term.name else "")
    arguments = ", ".join(spell_tree(argument, aliases) for argument in term.arguments)
    return f"({head} {arguments})" if arguments else f"({head})"


def spell_conditions(pattern: Pattern, source: Source | None = None) -> list[str]:
    """A different text for each. One that a class adds is not in the `def`, and is described."""
    source = source or Source(pattern.file)
    start, end = source.span_of(pattern.line)
    keys = [(word_of(condition), condition.names) for condition in pattern.conditions]
    texts: list[str] = []
    for position, condition in enumerate(pattern.conditions):
        word, names = keys[position]
        operands = r"\s*,\s*".join(rf"\${name}" for name in names)
        dag = re.compile(rf"\(\s*{re.escape(word)}\s*(<[^$]*?>)?\s*{operands}\s*\)")
        written = [
            source.code[one.start() : one.end()] for one in dag.finditer(source.syntax, start, end)
        ]
        if len(written) == keys.count(keys[position]):
            text = " ".join(written[keys[:position].count(keys[position])].split())
        else:
            text = " ".join(filter(None, [word, ", ".join(f"${name}" for name in names)]))
            if "shown" in condition.operator and not condition.operator["summary"]:
                text += f", that {describe_condition(condition)}"
            text = f"({text})"
        repeats = sum(earlier.startswith(text[:-1]) for earlier in texts) if text in texts else 0
        texts.append(f"{text[:-1]}, of which {repeats} held)" if repeats else text)
    return texts
