"""The record that holds everything particular to one language."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from smellgauge.languages.syntax import Syntax

type SyntaxLoader = Callable[[], Syntax]
# Where a suppression comment survives the language's formatters: after the declaration's line,
# in a block comment before the name, or on a line of its own above the declaration.
type SuppressionPosition = Literal["end-of-line", "inline", "above"]

TEST_DIRECTORIES = (
    r"[tT]ests?|testsuite|testdata|unittests|__tests__|__mocks__|[^/]+\.(?:Unit|Integration)?Tests"
)


class PathConventions(NamedTuple):
    """Regular expressions for the paths of code that is not production code.

    Each must match whole path components. File patterns match without the extension. An empty
    pattern matches nothing.
    """

    test_files: str = ""
    test_directories: str = TEST_DIRECTORIES
    vendored_directories: str = "_?vendor"  # in addition to those common to all languages
    generated_files: str = ""
    production_directories: str = ""  # `test_files` does not apply below these
    package_roots: str = ""  # directories below these are production packages, whatever their name


class Dialect(NamedTuple):
    """A variant of a language that needs a `Syntax` of its own."""

    id: str
    extensions: tuple[str, ...]
    editor_ids: tuple[str, ...]
    load_syntax: SyntaxLoader
    alternative_language: str | None = None  # what the content may turn out to be instead


class Language(NamedTuple):
    """A language. Its `id` is also the id of its default dialect."""

    id: str
    family: str  # the languages of a family import each other and share a model
    extensions: tuple[str, ...]  # the first selects lizard's reader
    editor_ids: tuple[str, ...]  # LSP language identifiers
    line_comment: str = "//"
    suppression_position: SuppressionPosition = "above"
    metric_version: int = 1  # increment when a metric's value can change; models record it
    load_syntax: SyntaxLoader | None = None  # None: measured by lizard
    paths: PathConventions = PathConventions()
    dialects: tuple[Dialect, ...] = ()  # other than the default
    has_parameter_counts: bool = True  # False if lizard always reports 0
    may_be_minified: bool = False
