"""Classifies a path as test, vendored or generated code, which is measured but not checked."""

import re
from functools import cache, lru_cache

from smellgauge.languages import detect_language, get_language
from smellgauge.languages.language import PathConventions

_DEFAULT_CONVENTIONS = PathConventions()
_COMMON_VENDORED_DIRECTORIES = (
    "node_modules|site-packages|bower_components|(?i:_?vendored|third[_-]?party|3rd[_-]?party)"
)
# Directly below these, `vendor` or `third_party` names a feature of the application.
_APPLICATION_DIRECTORIES = (
    "(?i:api|apps|components|controllers|features|handlers|models|pages|routes|screens|services"
    "|views)"
)
_FEATURE_DIRECTORY = re.compile(rf"(?<=/){_APPLICATION_DIRECTORIES}/(?i:vendor|third[_-]?party)/")


def classify_path(relative_path: str) -> str | None:
    """Return "test", "vendored" or "generated", or None for production code.

    A directory ends in `/`, and is classified by the conventions common to most languages.
    """
    directory, separator, filename = relative_path.rpartition("/")
    directory = f"/{directory}{separator}"
    dialect = detect_language(filename)
    conventions = get_language(dialect).paths if dialect else _DEFAULT_CONVENTIONS
    if category := _classify_directory(directory, conventions):
        return category
    stem_path = f"{directory}{filename.rpartition('.')[0]}"
    if _matches_file(conventions.test_files, stem_path) and not _find_directory(
        conventions.production_directories, directory
    ):
        return "test"
    return "generated" if _matches_file(conventions.generated_files, stem_path) else None


@lru_cache(maxsize=256)
def _classify_directory(directory: str, conventions: PathConventions) -> str | None:
    """`directory` starts and ends with `/`."""
    if package_root := _find_directory(conventions.package_roots, directory):
        directory = directory[: package_root.start() + 1]
    without_features = _FEATURE_DIRECTORY.sub("", directory)
    if directory.startswith("/vendor/") or any(
        _find_directory(pattern, without_features)
        for pattern in (_COMMON_VENDORED_DIRECTORIES, conventions.vendored_directories)
    ):
        return "vendored"
    return "test" if _find_directory(conventions.test_directories, directory) else None


def _find_directory(pattern: str, directory: str) -> re.Match[str] | None:
    return _compile_pattern(pattern, "/").search(directory) if pattern else None


def _matches_file(pattern: str, stem_path: str) -> bool:
    return bool(pattern and _compile_pattern(pattern, r"\Z").search(stem_path))


@cache
def _compile_pattern(pattern: str, terminator: str) -> re.Pattern[str]:
    return re.compile(f"/(?:{pattern}){terminator}")
