"""Recomputes Java class metrics by PMD's conventions, to isolate unexplained differences."""

import re
from collections.abc import Iterator
from itertools import combinations

from tree_sitter import Node

from smellgauge.core.facts import Entity, Members, Metrics, Trait
from smellgauge.languages.nodes import get_children_of_kind, get_code_children, get_text
from smellgauge.metrics.measure import visit_edited_source
from smellgauge.metrics.visitor import MetricsVisitor

BOUNDARIES = ("class_body", "enum_body", "interface_body", "lambda_expression")


def compute_pmd_metrics(source: str, class_: Entity) -> Metrics:
    visitor, members = visit_edited_source(source, "java").visitor, class_.members
    body = next(
        t for t in visitor.finished_scopes if t.qualified_name == class_.qualified_name
    ).header.body
    methods = get_children_of_kind(body, "method_declaration")
    operations = methods + get_children_of_kind(body, "constructor_declaration")
    visible = [
        method for method in methods if not get_children_of_kind(method.children[0], "private")
    ]
    return {
        "public_fields": sum(field.public for field in members.fields),
        "wmc": class_.metrics["wmc"]
        + sum(count_extra_paths(visitor, method) for method in operations),
        "woc": sum(not is_accessor(method, members) for method in visible) / (len(visible) or 1),
        "tcc": compute_cohesion(members),
    }


def iter_descendants(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield child
        yield from () if child.type in BOUNDARIES else iter_descendants(child)


def count_extra_paths(visitor: MetricsVisitor, operation: Node) -> int:
    extra = 0
    for node in iter_descendants(operation):
        if node.type in ("&&", "||"):
            extra += count_enclosing_conditions(node) - 1
        elif node.type == "lambda_expression" and node.children[-1].type != "block":
            extra -= visitor.count_nodes(node.children[-1:]).flow.cyclomatic - 1
        elif node.type == "switch_label":
            extra += len(get_children_of_kind(node, ","))
        extra += node.type == "throw_statement"
    return extra


def count_enclosing_conditions(node: Node) -> int:
    count = 0
    while (parent := node.parent) and parent.type not in ("block", "constructor_body"):
        count, node = count + (parent.child_by_field_name("condition") == node), parent
    return count


def is_accessor(method: Node, members: Members) -> bool:
    name, returned = (
        get_text(method.child_by_field_name(identifier)) for identifier in ("name", "type")
    )
    arity = len(get_code_children(method.child_by_field_name("parameters")))
    prefix = {"void": "set", "boolean": "get|is"}.get(returned, "get")
    fields = {re.sub("^m?_", "", field.name).lower() for field in members.fields}
    return arity == (returned == "void") and re.sub(f"^({prefix})", "", name).lower() in fields


def compute_cohesion(members: Members) -> float:
    fields = {field.name.encode() for field in members.fields}
    methods = [method for method in members.methods if Trait.CONSTRUCTOR not in method.traits]
    pairs = list(combinations((fields & {*method.uses, *method.mentions} for method in methods), 2))
    return sum(bool(first & second) for first, second in pairs) / (len(pairs) or 1)
