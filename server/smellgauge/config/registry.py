"""Loads the shipped rule files, then the project's own."""

import re
from functools import cache
from importlib import import_module
from pathlib import Path

from smellgauge.config.rule import Rule, read_rule
from smellgauge.config.toml_files import locate_errors
from smellgauge.core.errors import ConfigError, require_known

type RuleRegistry = dict[str, Rule]

_RULE_ID = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


@cache
def load_shipped_rules() -> RuleRegistry:
    return _read_directory(Path(import_module("smellgauge.rules").__path__[0]), {}, "utf-8")


def load_rules(directory: Path) -> RuleRegistry:
    """Add the rules in `directory` to the shipped ones. One with a shipped id replaces it."""
    return _read_directory(directory, load_shipped_rules())


def _read_directory(
    directory: Path, known: RuleRegistry, encoding: str | None = None
) -> RuleRegistry:
    added = {path.stem: read_rule(path, encoding) for path in sorted(directory.glob("*.toml"))}
    rules = known | added
    for rule in added.values():
        if rule.id == "all" or not _RULE_ID.fullmatch(rule.id):
            raise ConfigError(f"{rule.path}: name a rule file like `long-method.toml`", rule.path)
        with locate_errors(rule.path):
            for weaker in rule.replaces:
                require_known(f"{rule.path}: `replaces`", "rule", weaker, rules)
            for other in rule.suppressed_by:
                require_known(f"{rule.path}: `suppressed-by`", "rule", other, rules)
    for rule in added.values():
        if rule.id in find_replaced_rules(rule, rules):
            message = f"{rule.path}: `replaces` leads back to `{rule.id}` itself"
            raise ConfigError(message, rule.path)
    return rules


def find_replaced_rules(rule: Rule, rules: RuleRegistry) -> set[str]:
    """Return the rules that this one replaces, directly or through others."""
    replaced: set[str] = set()
    pending = set(rule.replaces)
    while pending:
        replaced.add(weaker := pending.pop())
        pending |= set(rules[weaker].replaces) - replaced
    return replaced
