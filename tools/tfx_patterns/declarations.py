"""Declares an op outside ODS for one file of patterns: a record for DRR, with its C++ class.

Operands and attributes get the names and the order that ODS would give them.
"""

import json

from .signatures import Argument, Attribute, Message, Signature, first

# Accessors that every op has already.
RESERVED = {
    "attributes",
    "context",
    "loc",
    "operand",
    "operands",
    "region",
    "regions",
    "results",
    "type",
}
ATTRIBUTE_TYPES = {
    "bool": "BoolAttr",
    "float": "F32Attr",
    "int": "I64Attr",
    "string": "StrAttr",
    "type": "TypeAttr",
}
ELEMENT_TYPES = {
    "FLOAT": "builder.getF32Type()",
    "DOUBLE": "builder.getF64Type()",
    "HALF": "builder.getF16Type()",
    "BFLOAT16": "builder.getBF16Type()",
    "BOOL": "builder.getI1Type()",
    "COMPLEX64": "ComplexType::get(builder.getF32Type())",
    "COMPLEX128": "ComplexType::get(builder.getF64Type())",
    "STRING": "builder.getType<tf_type::StringType>()",
    **{f"INT{bits}": f"builder.getIntegerType({bits})" for bits in (8, 16, 32, 64)},
    **{f"UINT{bits}": f"builder.getIntegerType({bits}, false)" for bits in (8, 16, 32, 64)},
}


def value_name(argument: Argument, op: Signature, is_result: bool) -> str:
    name = argument.name.lower()
    taken = RESERVED | {attribute.name.lower() for attribute in op.attributes}
    taken |= {operand.name.lower() for operand in op.inputs if is_result}
    return f"{name}_value" if name in taken else name


def value(argument: Argument, op: Signature, is_result: bool) -> str:
    single = "TF_Handle" if argument.dtype == "RESOURCE" else "TF_Tensor"
    constraint = f"Variadic<{single}>" if argument.count_attr else single
    return f"{constraint}:${value_name(argument, op, is_result)}"


def cpp_float(text: str) -> str:
    return text.replace("inf", "INFINITY").replace("nan", "NAN")


def default_of(kind: str, default: Message) -> tuple[str, str] | None:
    """The attribute's ODS type, and its default in C++."""
    items = first(default, "list", {})
    if "i" in items:
        return "I64ArrayAttr", f"{{{', '.join(items['i'])}}}"
    if "f" in items:
        return "F32ArrayAttr", f"{{{', '.join(map(cpp_float, items['f']))}}}"
    texts = {
        "bool": first(default, "b", "false"),
        "int": first(default, "i", "0"),
        "float": cpp_float(first(default, "f", "0")),
        "string": json.dumps(first(default, "s")),
    }
    return (ATTRIBUTE_TYPES[kind], texts[kind]) if kind in texts else None


def attribute(entry: Attribute) -> str:
    kind = "ArrayAttr" if "list" in entry.kind else ATTRIBUTE_TYPES.get(entry.kind, "AnyAttr")
    if entry.default is None:
        return f"{kind}:${entry.name}"
    if found := default_of(entry.kind, entry.default):
        return f"DefaultValuedOptionalAttr<{found[0]}, {json.dumps(found[1])}>:${entry.name}"
    return f"OptionalAttr<{kind}>:${entry.name}"


def result_type(result: Argument, op: Signature) -> str | None:
    """In C++; None if neither an operand nor a default tells its element type."""
    alike = [
        f"dtypeOf(operands[{at}])"
        for at, operand in enumerate(op.inputs)
        if result.type_attr and operand.type_attr == result.type_attr
    ]
    default = next((a.default for a in op.attributes if a.name == result.type_attr), None)
    dtype = result.dtype or first(default or {}, "type").removeprefix("DT_")
    element = alike[0] if alike else ELEMENT_TYPES.get(dtype)
    if result.type_list_attr or not element:
        return None
    broadcasts = bool(op.flags & {"Broadcasts", "Elementwise"})
    shaped = 1 if "KeepsShape" in op.flags else len(op.inputs) if broadcasts else 0
    values = ", ".join(f"operands[{at}][0]" for at in range(shaped))
    return f"getCommonShape({element}, Values{{{values}}})"


def declare(record: str, op: Signature) -> str:
    """TableGen that defines `record`, unless ODS has."""
    both = [*op.inputs, *op.outputs]
    derived = {name for argument in both for name in (argument.type_attr, argument.count_attr)}
    attributes = [a for a in op.attributes if a.name not in derived or a.is_required]
    arguments = [*(value(a, op, False) for a in op.inputs), *map(attribute, attributes)]

    def strings(texts: list[str]) -> str:
        return f"{{{', '.join(map(json.dumps, texts))}}}"

    has_segments = "OperandSegments" in op.flags
    fields = [
        f'"tf.{op.name}"',
        strings([argument.count_attr for argument in op.inputs]),
        strings([argument.count_attr for argument in op.outputs]),
        strings([entry.name for entry in attributes]),
        str(has_segments).lower(),
    ]
    types = [result_type(result, op) for result in op.outputs]
    infers_types = None not in types and not any(result.count_attr for result in op.outputs)
    if None not in types:
        listed = ", ".join(filter(None, types))
        fields.append(
            "[](Builder &builder, ArrayRef<ValueRange> operands) "
            f"{{ return SmallVector<Type>{{{listed}}}; }}"
        )
    name = record.removeprefix("TF_")
    cpp = (
        f"const OpDescription k{name} = {{{', '.join(fields)}}};\n"
        f"using {name} = UndeclaredOp<k{name}>;\n"
    )
    # DRR asks for one of these traits where there are several lists.
    trait = "AttrSizedOperandSegments" if has_segments else "SameVariadicOperandSize"
    return (
        f'if !not(!exists<Op>("{record}")) then\n'
        f'def {record} : TF_UndeclaredOp<"{op.name}", [{trait}, SameVariadicResultSize]> {{\n'
        f"  let arguments = (ins {', '.join(arguments)});\n"
        f"  let results = (outs {', '.join(value(a, op, True) for a in op.outputs)});\n"
        f"  bit infersTypes = {int(infers_types)};\n"
        f"  string cppClass = {json.dumps(cpp)};\n}}\n"
    )
