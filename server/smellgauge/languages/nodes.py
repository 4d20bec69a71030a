"""Node helpers shared by several languages."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from tree_sitter import Node

from smellgauge.core.facts import Field, Trait
from smellgauge.languages.syntax import ANONYMOUS, FunctionHeader

_WORD = re.compile(rb"\w+")
_QUOTED = re.compile(rb'"[^"\n]*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\([^()]*\)")
_STUB = re.compile(
    rb"(?:[{};\s]|//[^\n]*|/\*(?s:.*?)\*/)*+"
    rb"(?:(?:=>\s*)?throw new (?:NotImplemented|NotSupported|UnsupportedOperation)[^;]*[;}\s]*)?"
)
_OPTIONAL_KIND = re.compile("optional_param|splat_pattern|rest_pattern|spread_param|variadic_")
_EXCEPTION = re.compile("(?i:exception|error|throwable)$")


def get_text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def get_code_children(node: Node | None) -> list[Node]:
    """Return the named children, excluding comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def get_children_by_kind(node: Node) -> dict[str, Node]:
    """Return the last child of each kind. Unlike field lookups, this reuses cached nodes."""
    return {child.type: child for child in node.children}


def get_children_of_kind(node: Node | None, *kinds: str) -> list[Node]:
    return [child for child in node.children if child.type in kinds] if node else []


def iter_descendants_of_kind(node: Node, *kinds: str) -> Iterator[Node]:
    """The outermost nodes of these kinds."""
    for child in node.named_children:
        if child.type in kinds:
            yield child
        else:
            yield from iter_descendants_of_kind(child, *kinds)


def get_text_before(node: Node, later: Node) -> bytes:
    """Return the text of `node` before `later`: modifiers, annotations and types."""
    return (node.text or b"")[: later.start_byte - node.start_byte]


@lru_cache(maxsize=4096)
def extract_words(code: bytes) -> frozenset[bytes]:
    return frozenset(_WORD.findall(_QUOTED.sub(b" ", code)))


def create_trait_parser(keywords: dict[Trait, str]) -> Callable[[bytes], frozenset[Trait]]:
    """Return a function that maps a declaration's modifiers to traits, using `keywords`."""
    table = {trait: set(names.encode().split()) for trait, names in keywords.items()}

    @lru_cache(maxsize=4096)
    def parse_traits(modifiers: bytes) -> frozenset[Trait]:
        found = extract_words(modifiers)
        return frozenset(trait for trait, names in table.items() if not names.isdisjoint(found))

    return parse_traits


def get_dotted_name(node: Node | None) -> str:
    """A type's name with its parts joined by dots, and without arguments or pointer marks."""
    return _normalize_type_name(get_text(node))


@lru_cache(maxsize=4096)
def _normalize_type_name(name: str) -> str:
    count = 1
    while count:
        name, count = _TYPE_ARGUMENTS.subn("", name)
    name = "".join(name.replace("global::", "").replace("::", ".").split())
    return name.strip(".*&")


def infer_exception_traits(bases: Iterable[str]) -> list[Trait]:
    return [Trait.EXCEPTION for base in bases if _EXCEPTION.search(base)]


def create_fields(
    names: Iterable[Node | None], *, public: bool, constant: bool, is_distinct: bool = False
) -> list[Field]:
    return [Field(get_text(name), public, constant, is_distinct) for name in names if name]


def is_optional_parameter(parameter: Node) -> bool:
    """Whether a caller may omit it: it has a default value, or collects the other arguments."""
    return any(
        node.type == "=" or _OPTIONAL_KIND.search(node.type)
        for node in (parameter, parameter.parent or parameter, *parameter.children)
    )


def infer_stub_traits(body: Node | None) -> list[Trait]:
    """Return STUB if `body` is empty or only throws a not-implemented exception."""
    if body is None or body.descendant_count >= 24:
        return []
    return [Trait.STUB] if _STUB.fullmatch(body.text or b"") else []


def parse_block_lambda(
    node: Node, body: Node | None, declared: Node | None, block: str
) -> FunctionHeader | None:
    """A lambda with a block is a function, named after the variable that it initialises."""
    if body is None or body.type != block:
        return None
    is_bare = declared is not None and declared.type in ("identifier", "implicit_parameter")
    parameters = [declared] if declared and is_bare else get_code_children(declared)
    name = find_assigned_variable(node)
    anchor = name or node.children[0]
    return FunctionHeader(get_text(name) or ANONYMOUS, anchor, node, body, set(), parameters)


def find_assigned_variable(value: Node) -> Node | None:
    parent = value.parent
    if parent and parent.type in ("variable_declarator", "init_declarator"):
        name = parent.children[0]
        return name if name.type == "identifier" else None
    return None
