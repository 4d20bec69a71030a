"""Renders rules as Markdown. Run as a module, it prints docs/rules.md."""

import re
from collections.abc import Iterator

from smellgauge.config.registry import load_shipped_rules
from smellgauge.config.rule import Example, Rule

# A code span delimited by single backticks, or a character that is markup.
_MARKUP = re.compile(r"((?<!`)`[^`\n]++`(?!`))|([\\`*_<>\[\]#|&!~]|:(?=//)|(?<=www)\.|@)")


def escape_markdown(text: str) -> str:
    """Escape all markup except `code spans`, and disable automatic links."""
    return _MARKUP.sub(lambda match: match[1] or f"\\{match[2]}", " ".join(text.split()))


def describe_rule(rule: Rule) -> Iterator[str]:
    yield f"Reported as {rule.severity} on a {rule.kind} when `{' '.join(rule.when.split())}`."
    for metric, limit in rule.limits.items():
        low, high = limit.band
        yield f"`{metric}`: the fixed limit is {limit.fixed:g}, and the band {low:g} to {high:g}."
    for metric, alternative in rule.alternative_limits.items():
        bare_number = ", which a bare number sets," * (len(rule.limits) == 1)
        yield f"A configured limit on `{alternative.metric}`{bare_number} replaces `{metric}`."
    if rule.origin:
        yield f"Source of the fixed limits: {rule.origin}."
    yield from (f"Exempt: {trait} ({reason})." for trait, reason in rule.exempt.items())
    if rule.replaces:
        yield f"Replaces: {', '.join(rule.replaces)}."
    if rule.group:
        yield f"Group: {rule.group}. A {rule.kind} gets one finding from it, for the worst aspect."
    if rule.suppressed_by:
        yield f"Also suppressed by a comment that names: {', '.join(rule.suppressed_by)}."


def render_rule_markdown(rule: Rule) -> str:
    paragraphs = (
        f"## {rule.id}",
        f"**{escape_markdown(rule.title)}.** {escape_markdown(rule.explanation)}",
        f"**What to do.** {escape_markdown(rule.advice)}",
        "\n".join(f"- {escape_markdown(fact)}" for fact in describe_rule(rule)),
        *(_render_example(rule.example) if rule.example else ()),
    )
    return "\n\n".join(paragraphs) + "\n"


def _render_example(example: Example) -> Iterator[str]:
    limits = ", ".join(f"{metric} = {value:g}" for metric, value in example.limits.items())
    fence = "`" * max(3, 1 + max(map(len, re.findall("`*", example.bad + example.good))))
    language = re.sub(r"\W", "", example.language)
    yield f"Reported, with the limits set to {escape_markdown(limits)}:" if limits else "Reported:"
    yield f"{fence}{language}\n{example.bad.strip()}\n{fence}"
    for name, text in example.other_files.items():
        yield f"It is the module `a`, and {escape_markdown(f'`{name}` has `{text.strip()}`')}."
    yield "Fixed:"
    yield f"{fence}{language}\n{example.good.strip()}\n{fence}"


def render_rule_reference() -> str:
    rules = load_shipped_rules().values()
    head = [
        "# Rules",
        "",
        "<!-- Generated from rules/*.toml by `python -m smellgauge.config.rule_reference`. -->",
        "",
        "[Metrics](metrics.md) defines what is counted, and [Settings](settings.md) how to choose",
        "rules, set limits and write a rule of your own. A model switches a default rule off for a",
        "language where held-out evidence does not support it. `smellgauge explain RULE` shows",
        "where it is on.",
        "",
        "| Rule | Applies to | By default |",
        "|---|---|---|",
        *(f"| [{r.id}](#{r.id}) | {r.kind} | {'on' if r.default else 'off'} |" for r in rules),
        "",
    ]
    return "\n".join([*head, *map(render_rule_markdown, rules)])


if __name__ == "__main__":
    print(render_rule_reference(), end="")
