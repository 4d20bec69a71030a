"""Derives Python definition headers from decorators, bases and naming conventions."""

import re
from functools import lru_cache

from tree_sitter import Node

from smellgauge.core.facts import Field, Trait
from smellgauge.languages.nodes import (
    get_children_by_kind,
    get_children_of_kind,
    get_code_children,
    get_text,
)
from smellgauge.languages.syntax import ClassHeader, FunctionHeader, Header

_DECORATORS = {
    Trait.ABSTRACT: "abstractmethod abstractproperty abstractclassmethod abstractstaticmethod",
    Trait.ACCESSOR: "property cached_property abstractproperty getter setter deleter",
    Trait.DATA_HOLDER: "dataclass define frozen mutable attrs s",
    Trait.FINAL: "final",
    Trait.OVERRIDE: "override",
    Trait.STATIC: "staticmethod classmethod",
}
_DECORATOR_TRAITS = [
    (name, trait) for trait, names in _DECORATORS.items() for name in names.split()
]
_BASE_TRAITS = {
    Trait.ABSTRACT: re.compile("ABC|ABCMeta|Protocol"),
    Trait.INTERFACE: re.compile("Protocol"),
    Trait.DATA_HOLDER: re.compile("NamedTuple|namedtuple|TypedDict|BaseModel|BaseSettings|Struct"),
    Trait.ENUM: re.compile(".*(Enum|Choices)|(Int)?Flag"),
    Trait.EXCEPTION: re.compile(".*(Error|Exception|Warning)"),
    Trait.TEST: re.compile(".*TestCase"),
}
_MARKER_BASES = {"object", "ABC", "Generic", "Protocol"}  # they define no behavior
_CONSTRUCTORS = {"__init__", "__new__", "__post_init__"}
_NOT_PARAMETERS = {"keyword_separator", "positional_separator"}
_RECEIVER = re.compile(rb"[\w\x80-\xff]+")
_NO_OP_KINDS = {"string", "pass_statement", "ellipsis", ";"}
_NOT_IMPLEMENTED = re.compile(rb"raise NotImplementedError\b")
_INTERFACE = Trait.INTERFACE


def parse_function(node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
    parts = get_children_by_kind(node)
    name, body = parts.get("identifier"), parts.get("block")
    if name is None or body is None:
        return None
    outer, decorators = _get_decorators(node)
    if "overload" in decorators:
        return None
    owner, name_text = (
        enclosing_header if isinstance(enclosing_header, ClassHeader) else None,
        get_text(name),
    )
    traits = set(_infer_name_traits(name_text, owner is not None))
    if decorators:
        traits.update(_infer_decorator_traits(decorators))
    if _is_stub(body):
        traits.add(Trait.STUB)
    if owner and _INTERFACE in owner.traits:
        traits.add(Trait.ABSTRACT)
    declared = get_code_children(parts.get("parameters"))
    parameters = [parameter for parameter in declared if parameter.type not in _NOT_PARAMETERS]
    header = FunctionHeader(name_text, name, outer, body, traits, parameters, owner is not None)
    if owner and parameters and "staticmethod" not in decorators:
        receiver = _RECEIVER.match(parameters[0].text or b"")
        if receiver:
            header.receiver, header.parameters = receiver[0], parameters[1:]
    return header


def parse_class(node: Node) -> ClassHeader | None:
    parts = get_children_by_kind(node)
    name, body = parts.get("identifier"), parts.get("block")
    if name is None or body is None:
        return None
    outer, decorators = _get_decorators(node)
    traits = set(_infer_decorator_traits(decorators))
    arguments = get_code_children(parts.get("argument_list"))
    for argument in arguments:
        traits.update(_infer_base_traits(_get_last_name(argument)))
    bases = [
        get_text(_get_name_node(argument))
        for argument in arguments
        if argument.type not in ("keyword_argument", "dictionary_splat")
        and _get_last_name(argument) not in _MARKER_BASES
    ]
    fields = [
        found for attribute in _find_class_attributes(body) if (found := create_field(attribute))
    ]
    return ClassHeader(get_text(name), name, outer, body, traits, bases, fields=fields)


def create_field(name: str) -> Field | None:
    if _is_dunder(name):
        return None
    return Field(name, public=not name.startswith("_"), constant=name.isupper())


def _get_decorators(node: Node) -> tuple[Node, list[str]]:
    """The definition with its decorators, and their names."""
    outer = node.parent
    if outer is None or outer.type != "decorated_definition":
        return node, []
    decorators = get_children_of_kind(outer, "decorator")
    return outer, [
        _get_last_name(part) for decorator in decorators for part in get_code_children(decorator)
    ]


@lru_cache(maxsize=1024)
def _infer_base_traits(name: str) -> list[Trait]:
    return [trait for trait, bases in _BASE_TRAITS.items() if bases.fullmatch(name)]


def _infer_decorator_traits(decorators: list[str]) -> list[Trait]:
    return [trait for name, trait in _DECORATOR_TRAITS if name in decorators]


@lru_cache(maxsize=1024)
def _infer_name_traits(name: str, is_method: bool) -> list[Trait]:
    if is_method and name in _CONSTRUCTORS:
        return [Trait.CONSTRUCTOR]
    if not name.startswith("_") or _is_dunder(name):
        return [Trait.PUBLIC]
    return [Trait.FINAL] if name.startswith("__") else []  # mangled, so no subclass overrides it


def _is_stub(body: Node) -> bool:
    """Nothing but a docstring, `pass`, `...` or `raise NotImplementedError`."""
    for statement in body.children:
        kind = statement.type
        if kind == "expression_statement":
            kind = statement.children[0].type
        if kind == "raise_statement":
            if not _NOT_IMPLEMENTED.match(statement.text or b""):
                return False
        elif kind not in _NO_OP_KINDS and not statement.is_extra:
            return False
    return True


def _find_class_attributes(body: Node) -> list[str]:
    names = []
    for statement in body.children:
        assignment = statement.children[0] if statement.type == "expression_statement" else None
        while assignment and assignment.type == "assignment":
            target = assignment.children[0]
            names += [
                get_text(n) for n in target.named_children or [target] if n.type == "identifier"
            ]
            assignment = assignment.child_by_field_name("right")
    return names


def _get_name_node(node: Node) -> Node:
    """`a.B` out of `a.B[int]`, `a.B(1)` or `metaclass=a.B`."""
    while node.type in ("call", "subscript", "keyword_argument"):
        node = node.children[-1 if node.type == "keyword_argument" else 0]
    return node


def _get_last_name(node: Node) -> str:
    return get_text(_get_name_node(node)).rpartition(".")[2]


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")
