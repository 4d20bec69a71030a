"""Creates the extractor for a function's language."""

from typing import Any

from smellgauge.core.errors import RefusalError
from smellgauge.core.facts import Entity
from smellgauge.languages import get_language
from smellgauge.refactoring.braces import c, csharp, go, java, javascript
from smellgauge.refactoring.braces.extractor import BraceExtractor
from smellgauge.refactoring.drafts import Extractor, Naming
from smellgauge.refactoring.python.rewriter import PythonExtractor

_RULES = {
    "c": c.RULES,
    "cpp": c.RULES,
    "csharp": csharp.RULES,
    "go": go.RULES,
    "java": java.RULES,
    "javascript": javascript.RULES,
    "typescript": javascript.RULES,
}


def create_extractor(text: str, dialect: str, function: Entity, naming: Naming) -> Extractor[Any]:
    if dialect == "python":
        return PythonExtractor(text, function.line, naming)
    if not (rules := _RULES.get(get_language(dialect).id)):
        raise RefusalError(f"{dialect} has no syntax tree from which to analyse variables")
    return BraceExtractor(text, dialect, function, rules)
