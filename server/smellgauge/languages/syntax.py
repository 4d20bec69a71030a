"""The interface that a tree-sitter language implements to be measured."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import ClassVar

from msgspec import Struct
from tree_sitter import Node, Parser

from smellgauge.core.facts import Field, Import, Method, ModuleFacts, Trait
from smellgauge.languages.namespaces import Namespaces

ANONYMOUS = "<lambda>"
FIRST_CHILD = "^"  # stands for a field that always comes first, and is quicker to reach
Span = tuple[int, int]  # of bytes


class Role(Enum):
    """The meaning of a node kind for the metrics."""

    PLAIN = auto()  # only its children are visited; the default for named kinds
    IGNORED = auto()  # neither counted nor entered
    OPERATOR = auto()  # a keyword or symbol; the default for anonymous tokens
    NAME = auto()  # an identifier that refers to something
    TYPE_NAME = auto()
    LITERAL = auto()  # any other operand
    STRING = auto()  # a literal that may hold interpolated code
    COMMENT = auto()
    STATEMENT_OR_DOCSTRING = auto()
    TYPE = auto()  # names inside it are types, not values
    TYPED = auto()  # the name in its `type` field is a type
    PATH = auto()  # a qualified name
    MEMBER = auto()  # `owner.name`
    LABELLED = auto()  # `label=value`; the label refers to nothing
    CALL = auto()
    METHOD_CALL = auto()  # a call whose owner and name are not wrapped in a member node
    CREATION = auto()  # `new Type(...)`
    OUTER_NAMES = auto()  # declares that names belong to an enclosing scope
    IF = auto()
    ELSE = auto()
    LOOP = auto()
    LOOP_CLAUSE = auto()  # a loop inside an expression
    GUARD = auto()  # a condition on a case arm, a handler or a loop clause
    SWITCH = auto()
    CASE = auto()
    HANDLER = auto()
    TERNARY = auto()
    BINARY = auto()  # an expression whose operator may compare or short-circuit
    BREAK = auto()
    CONTINUE = auto()
    RETURN = auto()
    GOTO = auto()
    LAMBDA = auto()
    FUNCTION = auto()
    CLASS = auto()
    UNNAMED_BODY = auto()  # holds methods that belong to no named class
    NAMESPACE = auto()
    IMPORT = auto()


def merge_roles(base: Mapping[Role, str], added: Mapping[Role, str]) -> dict[Role, str]:
    return {role: f"{base.get(role, '')} {added.get(role, '')}" for role in Role}


class Header(Struct, gc=False):
    """The declaration of a function or class."""

    name: str
    anchor: Node  # what a finding underlines
    outer: Node  # the whole declaration, with its decorators
    body: Node | None
    traits: set[Trait]


class FunctionHeader(Header):
    parameters: list[Node]  # the name or pattern of each, without the receiver
    is_method: bool = False
    receiver: bytes | None = None  # such as `self` or `this`
    owner: str = ""  # its class, if it is defined outside it


class ClassHeader(Header):
    bases: list[str] = []
    interfaces: list[str] = []
    fields: list[Field] = []
    methods: list[Method] = []
    public: bool = False  # the visibility of a member that does not state its own


class Syntax(ABC):
    """Node kind tables and parsing hooks. Kinds are separated by spaces; a quoted kind, such as
    `'this'`, is an anonymous token.
    """

    name: ClassVar[str]
    roles: ClassVar[Mapping[Role, str]]
    statements: ClassVar[str]
    declarations: ClassVar[str]  # those of the statements that declare names
    binders: ClassVar[Mapping[str, str]]  # kind -> the field whose names it binds
    patterns: ClassVar[Mapping[str, str]]  # kind -> the field with its names; "" for all children
    members: ClassVar[str] = ""  # kinds passed to `declare_member` in a class body
    blocks: ClassVar[str] = "block"
    short_circuits: ClassVar[str] = "&& ||"
    fallbacks: ClassVar[str] = ""  # those that select a default value outside a condition
    arms: ClassVar[str] = ""  # kinds that hold a case with its body, if not those of Role.CASE
    error_check: ClassVar[bytes] = b""  # the condition that propagates an error, without spaces
    comparisons: ClassVar[str] = "== != < > <= >="
    docstrings: ClassVar[str] = ""  # kinds that are docstrings when used as a statement
    implicit_receiver: ClassVar[bool] = False  # a bare name may be a member; methods overload
    declarations_assign: ClassVar[bool] = True  # a declaration with `=` is executable
    methods_are_values: ClassVar[bool] = True  # else a variable may share the name of a method
    break_leaves_switch: ClassVar[bool] = True
    sees_outer_namespaces: ClassVar[bool] = True
    files_are_modules: ClassVar[bool] = False  # a file re-exports its imports
    erases_unused_imports: ClassVar[bool] = False  # those that no value refers to
    has_partial_classes: ClassVar[bool] = False

    @abstractmethod
    def load_grammar(self) -> object:
        """Return the grammar object that the tree-sitter wheel exports."""

    @abstractmethod
    def parse_function(self, node: Node, enclosing_header: Header | None) -> FunctionHeader | None:
        """Return the header of `node`, or None if it is not measured as a separate function."""

    @abstractmethod
    def is_default_case(self, node: Node) -> bool: ...

    def parse_class(self, node: Node) -> ClassHeader | None:
        return None

    def declare_member(self, node: Node, owner: ClassHeader) -> None:
        """Add to `owner` the members that `node`, of a kind in `members`, declares."""
        raise NotImplementedError

    def parse_imports(self, node: Node) -> Iterable[Import]:
        """Return the imports of a node with the role IMPORT."""
        return ()

    def parse_module_imports(self, root: Node) -> Iterable[Import]:
        """Return the file's implicit imports and re-exports."""
        return ()

    def parse_module_facts(self, root: Node, source: bytes) -> ModuleFacts | None:
        """Return the imports that run on load, or None if cycles are not detected."""
        return None

    def get_namespace(self, path: str) -> str:
        """Return the namespace of the file at `path`. By default all files share one."""
        return ""

    def resolve_module(self, module: str, importer: str, namespaces: Namespaces) -> str | None:
        """Return the namespace of `module` when the file at `importer` imports it."""
        return ""

    def detect_dialect(self, source: bytes) -> str | None:
        """Return the dialect that `source` requires, or None to keep that of the extension."""
        return None

    def prepare_source(self, source: bytes) -> bytes:
        """Rewrite what the grammar cannot parse. Tokens keep their line and may only move right."""
        return source

    def repair_source(self, source: bytes) -> bytes:
        """Like `prepare_source`, but too slow for every file: called only after a syntax error."""
        return source

    def find_lost_spans(self, source: bytes, root: Node) -> Iterable[Span]:
        """Return the code outside error nodes that syntax errors caused to be misparsed."""
        return ()

    def is_ignorable_error(self, error: Node) -> bool:
        """Whether an error node or missing token can hide neither a decision nor a function."""
        return False

    def isolate_errors(
        self, source: bytes, errors: list[Span], parser: Parser
    ) -> tuple[bytes, list[Span]]:
        """Return `source` without the code that unbalances braces, and the removed spans."""
        return source, []

    def get_bound_targets(self, node: Node) -> Iterable[Node]:
        """Return the assignment targets of a binder that has no field in `binders`."""
        return node.named_children[-1:]

    def create_assigned_field(self, name: str) -> Field | None:
        """The field that assigning to `receiver.name` creates, where assignment declares."""
        return None
