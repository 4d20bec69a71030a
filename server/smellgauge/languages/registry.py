"""One entry for each supported language. Importing this module loads no grammar."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from smellgauge.languages.language import (
    TEST_DIRECTORIES,
    Dialect,
    Language,
    PathConventions,
    SyntaxLoader,
)

if TYPE_CHECKING:
    from smellgauge.languages.syntax import Syntax


def _create_loader(module: str, class_name: str) -> SyntaxLoader:
    """Return a function that imports `module` of this package and instantiates `class_name`."""

    @cache
    def load_syntax() -> Syntax:
        syntax: Syntax = getattr(import_module(f"{__package__}.{module}"), class_name)()
        return syntax

    return load_syntax


_APPLE_DEPENDENCIES = "_?vendor|Vendor|Pods|Carthage/Checkouts"
_APPLE_PATHS = PathConventions(
    test_files=r"\w+Tests",
    test_directories=rf"{TEST_DIRECTORIES}|[^/]+Tests",
    vendored_directories=_APPLE_DEPENDENCIES,
    production_directories="Sources",
)
_C_PATHS = PathConventions(
    test_files=r"(?:unit)?test_[^/]+|[^/]+(?<!self)[_.](?:tests?|unittest)|tests",
    test_directories=f"{TEST_DIRECTORIES}|unittest",
    vendored_directories=_APPLE_DEPENDENCIES,
    generated_files=r"[^/]+\.pb",
)
_JAVASCRIPT_PATHS = PathConventions(
    test_files=r"[^/]+\.(?:tests?|spec|unittest)|[^/]+_(?:unit)?test|spec/.+_spec|tests",
    generated_files=r"[^/]+\.(?:min|bundle|g|generated)",
)
_JVM_PATHS = PathConventions(
    test_files=r"\w*[a-z0-9]Tests?",
    test_directories=rf"{TEST_DIRECTORIES}|javatests|testFixtures|src/(?:it|\w+Tests?|test[A-Z]\w*)",
    vendored_directories="",
    production_directories="src",
    package_roots=r"src/(?:main|\w+Main)",
)

LANGUAGES = (
    Language(
        id="python",
        family="python",
        extensions=(".py", ".pyw"),
        editor_ids=("python",),
        line_comment="#",
        suppression_position="end-of-line",
        load_syntax=_create_loader("python", "Python"),
        paths=PathConventions(
            test_files=r"test_[^/]+|[^/]+_(?:tests?|unittest)|unittest_[^/]+|tests|conftest",
            generated_files=r"[^/]+_pb2(?:_grpc)?",
        ),
    ),
    Language(
        id="java",
        family="java",
        extensions=(".java",),
        editor_ids=("java",),
        metric_version=2,
        load_syntax=_create_loader("java", "Java"),
        paths=_JVM_PATHS,
    ),
    Language(
        id="csharp",
        family="csharp",
        extensions=(".cs",),
        editor_ids=("csharp", "c-sharp", "cs"),
        load_syntax=_create_loader("csharp", "CSharp"),
        paths=PathConventions(
            test_files=r"[^/]+Tests",
            test_directories=rf"{TEST_DIRECTORIES}|[^/]+\.(?:Unit|Integration)?Test|[^/]+Tests",
            generated_files=r"[^/]+\.(?:g|g\.i|[dD]esigner|[gG]enerated)",
        ),
    ),
    Language(
        id="c",
        family="c",
        extensions=(".c",),
        editor_ids=("c",),
        load_syntax=_create_loader("c", "C"),
        paths=_C_PATHS,
        dialects=(Dialect("c-header", (".h",), (), _create_loader("c", "CHeader"), "cpp"),),
    ),
    Language(
        id="cpp",
        family="cpp",
        extensions=(
            *(".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++"),
            *(".inl", ".ipp", ".tpp", ".ino"),
        ),
        editor_ids=("cpp",),
        load_syntax=_create_loader("cpp", "Cpp"),
        paths=_C_PATHS,
    ),
    Language(
        id="javascript",
        family="javascript",
        extensions=(".js", ".jsx", ".mjs", ".cjs"),
        editor_ids=("javascript", "javascriptreact"),
        suppression_position="end-of-line",
        load_syntax=_create_loader("javascript", "JavaScript"),
        paths=_JAVASCRIPT_PATHS,
        may_be_minified=True,
    ),
    Language(
        id="typescript",
        family="javascript",
        extensions=(".ts", ".mts", ".cts"),
        editor_ids=("typescript",),
        suppression_position="end-of-line",
        load_syntax=_create_loader("javascript.typescript", "TypeScript"),
        paths=_JAVASCRIPT_PATHS,
        dialects=(
            Dialect(
                "tsx",
                (".tsx",),
                ("typescriptreact", "tsx"),
                _create_loader("javascript.typescript", "Tsx"),
            ),
        ),
    ),
    Language(
        id="go",
        family="go",
        extensions=(".go",),
        editor_ids=("go",),
        load_syntax=_create_loader("go", "Go"),
        paths=PathConventions(
            test_files="[^/]+_test",
            test_directories="testdata",
            vendored_directories="_?vendor/[^/]+",
            generated_files=r"[^/]+\.pb(?:\.gw)?",
        ),
    ),
    Language(
        id="erlang",
        family="erlang",
        extensions=(".erl", ".hrl"),
        editor_ids=("erlang",),
        line_comment="%",
        paths=PathConventions(test_files="[^/]+_(?:tests|SUITE)"),
    ),
    Language(
        id="fortran",
        family="fortran",
        extensions=(".f90", ".f95", ".f03", ".f08", ".f", ".for"),
        editor_ids=("fortran", "FortranFreeForm", "FortranFixedForm"),
        line_comment="!",
        paths=PathConventions(test_files="test_[^/]+|[^/]+_test", production_directories="src"),
    ),
    Language(
        id="gdscript",
        family="gdscript",
        extensions=(".gd",),
        editor_ids=("gdscript",),
        line_comment="#",
        paths=PathConventions(test_files="test_[^/]+|[^/]+_test"),
    ),
    Language(
        id="kotlin",
        family="kotlin",
        extensions=(".kt", ".kts"),
        editor_ids=("kotlin",),
        paths=_JVM_PATHS,
    ),
    Language(
        id="lua",
        family="lua",
        extensions=(".lua",),
        editor_ids=("lua",),
        line_comment="--",
        paths=PathConventions(test_files="test_[^/]+|[^/]+_test|spec/.+_spec"),
    ),
    Language(
        id="objective-c",
        family="objective-c",
        extensions=(".m", ".mm"),
        editor_ids=("objective-c", "objective-cpp", "objc", "objcpp"),
        paths=_APPLE_PATHS,
    ),
    Language(
        id="perl",
        family="perl",
        extensions=(".pl", ".pm"),
        editor_ids=("perl",),
        line_comment="#",
        paths=PathConventions(test_directories="x?t|tests?|testsuite|testdata"),
        has_parameter_counts=False,
    ),
    Language(
        id="php",
        family="php",
        extensions=(".php",),
        editor_ids=("php",),
        suppression_position="inline",
        paths=PathConventions(test_files=r"\w*[a-z0-9]Test", production_directories="app|src"),
    ),
    Language(
        id="r",
        family="r",
        extensions=(".r",),
        editor_ids=("r",),
        line_comment="#",
        paths=PathConventions(test_directories=f"{TEST_DIRECTORIES}|tinytest"),
    ),
    Language(
        id="ruby",
        family="ruby",
        extensions=(".rb",),
        editor_ids=("ruby",),
        line_comment="#",
        paths=PathConventions(
            test_files="test_[^/]+|[^/]+_(?:test|spec)",
            vendored_directories="_?vendor|Pods",
            production_directories="(?<!spec/)(?:app|lib)",
        ),
    ),
    Language(
        id="rust",
        family="rust",
        extensions=(".rs",),
        editor_ids=("rust",),
        paths=PathConventions(test_files="[^/]+_tests?|tests"),
    ),
    Language(
        id="scala",
        family="scala",
        extensions=(".scala",),
        editor_ids=("scala",),
        paths=_JVM_PATHS,
    ),
    Language(
        id="solidity",
        family="solidity",
        extensions=(".sol",),
        editor_ids=("solidity",),
        paths=PathConventions(test_files=r"[^/]+\.t"),
    ),
    Language(
        id="swift",
        family="swift",
        extensions=(".swift",),
        editor_ids=("swift",),
        paths=_APPLE_PATHS,
    ),
    Language(
        id="vue",
        family="vue",
        extensions=(".vue",),
        editor_ids=("vue",),
        suppression_position="end-of-line",
        paths=_JAVASCRIPT_PATHS,
    ),
    Language(
        id="zig",
        family="zig",
        extensions=(".zig",),
        editor_ids=("zig",),
        paths=PathConventions(test_files="[^/]+_tests?|tests"),
    ),
)
