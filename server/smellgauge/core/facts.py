"""The data types that measuring a file produces."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

Kind = Literal["function", "class", "file"]
Metrics = dict[str, int | float]

MIN_COPY_STATEMENTS = 6  # shorter functions are not fingerprinted

# A statement's first and last row, relative to its function, and the offsets at which it starts
# in the operators, names, literals and types. A final mark holds the lengths of the four.
type StatementMark = tuple[int, ...]
# A function's row relative to the outermost one, its marks, operator codes and local variables.
type ScopeLayout = tuple[int, list[StatementMark], bytes, list[bytes]]
type ScopeOperands = tuple[list[bytes], list[bytes], list[bytes]]  # names, literals and types


class Trait(StrEnum):
    """A fact about an entity that is not a number. Rules name traits to exempt them."""

    ABSTRACT = "abstract"
    ACCESSOR = "accessor"
    CONSTRUCTOR = "constructor"
    CONTINUATION = "continuation"  # a further part of a partial class
    DATA_HOLDER = "data-holder"
    ENUM = "enum"
    EXCEPTION = "exception"
    FINAL = "final"
    INTERFACE = "interface"
    NESTED = "nested"
    OPEN = "open"  # other files may hold parts of it, or its declaration
    OVERRIDE = "override"
    PUBLIC = "public"
    STANDALONE = "standalone"  # a function that is no method
    STATIC = "static"
    STRUCT = "struct"  # a data holder unless it has methods
    STUB = "stub"
    SUBCLASS = "subclass"
    TEST = "test"


class Field(Struct, frozen=True, array_like=True, gc=False):
    name: str
    public: bool
    constant: bool
    is_distinct: bool = False  # from any method of its name


class Method(Struct, array_like=True, gc=False):
    name: str
    traits: frozenset[Trait]
    cyclomatic: int = 0  # 0 if it is only declared here
    statements: int = 0
    uses: list[bytes] = []  # members of its own object that it reads or writes
    mentions: list[bytes] = []  # unqualified names, which may refer to fields


class Members(Struct, array_like=True, gc=False):
    """The members and references of a class: the input of the class metrics."""

    bases: list[str] = []
    interfaces: list[str] = []
    fields: list[Field] = []
    methods: list[Method] = []
    references: list[bytes] = []  # dotted names from outside the class, as written
    calls: list[bytes] = []


class Extension(Struct, array_like=True, gc=False):
    """A method that is defined outside its class, as in C++ and Go."""

    scope: str  # the enclosing namespace
    owner: str  # the class's name, as written
    line: int
    size: Metrics  # what it adds to the size metrics of its class
    members: Members


class Entity(Struct, array_like=True, gc=False):
    """A function, a class or a whole file. Lines and columns (in code points) start at 1."""

    kind: Kind
    name: str
    qualified_name: str
    line: int
    column: int
    end_column: int
    end_line: int
    header_lines: tuple[int, int]  # the declaration, with decorators and the comments above it
    traits: frozenset[Trait]
    metrics: Metrics
    members: Members | None = None
    fingerprint: str = ""  # changes with the code, not with comments or layout


class Import(Struct, frozen=True, array_like=True, gc=False):
    """`alias` stands for `name` in `module`, or for the module itself if `name` is empty."""

    alias: str  # "*" brings in every name, and "**" does so for the whole project
    module: str
    name: str = ""


class LoadImport(Struct, frozen=True, array_like=True, gc=False):
    """One name of an import that runs when its file is loaded."""

    module: str
    name: str  # empty for the module itself, "*" for every name
    alias: str  # the name that it binds or exports
    line: int
    end_line: int
    use_count: int = 0
    is_reexport: bool = False


class ModuleFacts(Struct, array_like=True, gc=False):
    """The input of cycle detection."""

    imports: list[LoadImport]
    package: str = ""  # as declared, in Java and C#
    exports: list[str] = []  # the values that it declares and exports, in JavaScript


class StatementSequence(Struct, array_like=True, gc=False):
    """The statements of an outermost function and of the functions inside it, in source order.

    The shape of a statement is a hash of its keywords, operators and number of operands.
    """

    functions: list[Entity]  # without metrics: the outermost, and the longer ones inside it
    shapes: bytes  # 32-bit integers; a statement without tokens, such as a docstring, has none
    operands: bytes  # MessagePack of a ScopeOperands for each function
    layouts: bytes  # MessagePack of a ScopeLayout for each function


class Suppression(Struct, array_like=True, gc=False):
    line: int
    whole_file: bool
    rules: list[str] | None  # None suppresses every rule
    error: str | None = None  # set for a malformed directive, whose `rules` is empty


class FileFacts(Struct, array_like=True, gc=False):
    language: str
    file_entity: Entity
    entities: list[Entity]  # functions and classes
    extensions: list[Extension]
    imports: list[Import]
    suppressions: list[Suppression]
    unparsed_ranges: list[
        tuple[int, int]
    ]  # line ranges with syntax errors, or lost because of them
    is_generated: bool
    encoding: str | None = None  # of the bytes that were measured
    is_mostly_unparsed: bool = False  # over half of the code is lost to syntax errors
    sequences: list[StatementSequence] = []
    module: ModuleFacts | None = None
