"""Suggests a name for the new function, and checks that a name is free."""

import ast
import keyword
import re
from collections.abc import Callable, Collection
from itertools import count

from smellgauge.core.errors import RefusalError
from smellgauge.refactoring.python.insertion import Site
from smellgauge.refactoring.python.module import get_bound_name, get_last_name
from smellgauge.refactoring.python.target import Fragment, Target

_VERBS = frozenset(
    """add adjust apply build calculate check clean collect combine compute convert copy count
    create detect determine ensure expand extract fill filter find format gather generate get
    handle initialize insert load make merge normalize parse populate prepare print process read
    register remove render replace reset resolve restore run save scan send set skip sort split
    store strip update validate verify write""".split()  # noqa: SIM905
)
_ARTICLES = {"a", "all", "an", "any", "our", "the"}
_CLAUSE_END = re.compile(r"[,.:;(]|\b(?:and|as|by|for|from|if|in|of|on|or|so|that|to|when|with)\b")
_MUTATORS = {"add", "append", "extend", "insert", "setdefault", "update"}
_MAX_WORDS = 4


def suggest_name(fragment: Fragment, outputs: list[str]) -> str:
    """Return a verb and a noun, without a leading underscore."""
    words = _read_comment(fragment) or _describe_code(fragment, outputs)
    return "_".join(word.strip("_").lower() for word in words if word.strip("_"))


def create_unique_name(name: str, is_taken: Callable[[str], bool]) -> str:
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(candidate for candidate in names if not is_taken(candidate))


def contains_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"\b{re.escape(word)}\b", text) is not None


def require_free_name(name: str, target: Target, site: Site, members: Collection[str]) -> None:
    """`members` are those of the classes that share instances with the target's class."""
    if keyword.iskeyword(name) or (name.startswith("__") and name.endswith("__")):
        raise RefusalError(f"the name `{name}` is reserved")
    nodes = ast.walk(target.module.tree) if contains_word(target.module.text, name) else ()
    is_member = bool(site.owner) and name in members
    if is_member or any(name == _get_identifier(node, site) for node in nodes):
        raise RefusalError(f"the name `{name}` is already in use")


def _get_identifier(node: ast.AST, site: Site) -> str | None:
    if isinstance(node, ast.Name) or (site.owner and isinstance(node, ast.Attribute)):
        return get_last_name(node)
    return get_bound_name(node)


def _read_comment(fragment: Fragment) -> list[str]:
    text = fragment.target.module.lines[fragment.region.line - 1].strip().lower()
    clause = _CLAUSE_END.split(text.removeprefix("#"))[0] if text.startswith("#") else ""
    words = [word for word in re.findall("[a-z][a-z0-9_]*", clause) if word not in _ARTICLES]
    return words if 1 < len(words) <= _MAX_WORDS and words[0] in _VERBS else []


def _describe_code(fragment: Fragment, outputs: list[str]) -> list[str]:
    mutated = _list_mutated_names(fragment)
    if outputs and not fragment.yields:
        is_collected = outputs[0] in mutated
        return ["collect" if is_collected else "compute", "_and_".join(outputs[:2])]
    if fragment.yields:
        return ["iter", _find_subject(fragment)]
    leaves = [statement.node for statement in fragment.statements if not statement.blocks]
    if 2 * sum(isinstance(node, ast.Raise | ast.Assert) for node in leaves) >= len(leaves):
        return ["validate", _find_subject(fragment)]
    if mutated and not fragment.jumps:
        return ["update", max(mutated, key=mutated.count)]
    return [
        "handle" if isinstance(fragment.roots[0], ast.If) else "process",
        _find_subject(fragment),
    ]


def _list_mutated_names(fragment: Fragment) -> list[str]:
    names = []
    for node in fragment.scope_nodes:
        match node:
            case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method in _MUTATORS:
                names.append(get_last_name(owner))
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.append(get_last_name(node))
    return [name for name in names if name]


def _find_subject(fragment: Fragment) -> str:
    first, function = fragment.roots[0], fragment.target.function
    if isinstance(first, ast.For | ast.AsyncFor):
        iterable = first.iter.func if isinstance(first.iter, ast.Call) else first.iter
        if get_last_name(iterable) in ("items", "keys", "values"):
            iterable = iterable.value if isinstance(iterable, ast.Attribute) else iterable
        if isinstance(iterable, ast.Attribute) or iterable is first.iter:
            return get_last_name(iterable) or "items"
    inputs = function.list_names(fragment.region.summary.exposed & function.local_variables)
    uses = [n.id for n in fragment.scope_nodes if isinstance(n, ast.Name) and n.id in inputs]
    subjects = [name for name in uses if name not in ("self", "cls")]
    return max(subjects, key=subjects.count, default=fragment.target.node.name)
