"""Computes the class metrics that depend only on the class's own members."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import reduce
from operator import or_

from msgspec.structs import replace

from smellgauge.core.facts import Field, Members, Method, Metrics, Trait

RATIO_DIGITS = 3
_ABSTRACT, _ACCESSOR, _PUBLIC = Trait.ABSTRACT, Trait.ACCESSOR, Trait.PUBLIC
_EXCLUDED_FROM_COHESION = {Trait.CONSTRUCTOR, Trait.ABSTRACT, Trait.STATIC, Trait.STUB}
_GETTER_OR_SETTER = re.compile("(?:[gGsS]et|[iI]s|[hH]as)[A-Z_]")


def compute_class_metrics(members: Members, traits: Collection[Trait]) -> Metrics:
    methods = _merge_accessors(members.methods)
    fields = collect_fields(members)
    public_fields = sum(field.public and not field.constant for field in fields.values())
    public = [method for method in methods if _PUBLIC in method.traits]
    exposed = public_fields + sum(map(_is_plain_accessor, public))
    abstract_methods = sum(_ABSTRACT in method.traits for method in methods)
    own_calls = {method.name.encode() for method in methods}
    return {
        "is_abstract": int(_ABSTRACT in traits or abstract_methods > 0),
        "abstract_methods": abstract_methods,
        **_compute_cohesion([state for _, state in collect_used_state(methods, fields)]),
        "fields": len(fields),
        "public_fields": public_fields,
        "methods": len(methods),
        "public_methods": len(public),
        "exposed_data": exposed,
        "woc": round(1 - exposed / (public_fields + len(public) or 1), RATIO_DIGITS),
        "wmc": sum(method.cyclomatic or 1 for method in members.methods),
        "rfc": len(methods) + len({call.lstrip(b"@") for call in members.calls} - own_calls),
    }


def collect_fields(members: Members) -> dict[str, Field]:
    """Assigning to a method or a property makes no field."""
    method_names = {method.name for method in members.methods}
    return {f.name: f for f in members.fields[::-1] if f.is_distinct or f.name not in method_names}


def infer_class_traits(members: Members, traits: frozenset[Trait]) -> frozenset[Trait]:
    if Trait.STRUCT not in traits:
        return traits
    has_methods = any(Trait.CONSTRUCTOR not in method.traits for method in members.methods)
    return traits - {Trait.DATA_HOLDER} if has_methods else traits | {Trait.DATA_HOLDER}


def collect_used_state(
    methods: list[Method], fields: Iterable[str]
) -> list[tuple[str, set[bytes]]]:
    """Return the name of each instance method, with the fields and properties that it uses."""
    behaviour = {method.name.encode() for method in methods if _ACCESSOR not in method.traits}
    state = {method.name.encode() for method in methods if _ACCESSOR in method.traits}
    state.update(names := [field_name.encode() for field_name in fields])
    behaviour.difference_update(names)
    return [
        (method.name, state.intersection(method.mentions).union(method.uses) - behaviour)
        for method in methods
        if method.cyclomatic and method.traits.isdisjoint(_EXCLUDED_FROM_COHESION)
    ]


def _is_plain_accessor(method: Method) -> bool:
    has_accessor_name = _ACCESSOR in method.traits or _GETTER_OR_SETTER.match(method.name)
    return bool(has_accessor_name) and method.cyclomatic == 1 and method.statements <= 1


def _merge_accessors(methods: list[Method]) -> list[Method]:
    """A property's getter, setter and deleter are one method."""
    merged: dict[str | int, Method] = {}
    for position, method in enumerate(methods):
        key = method.name if _ACCESSOR in method.traits else position
        first = merged.setdefault(key, method)
        if first is not method:
            uses, mentions = first.uses + method.uses, first.mentions + method.mentions
            merged[key] = replace(first, uses=uses, mentions=mentions)
    return list(merged.values())


def _compute_cohesion(used: list[set[bytes]]) -> Metrics:
    """TCC and LCOM, from the fields that each method uses."""
    count = len(used)
    if count < 2:
        return {"tcc": 1.0, "lcom": 0.0}
    users: dict[bytes, int] = defaultdict(int)  # one bit per method, so pairs are never listed
    for position, fields in enumerate(used):
        for field in fields:
            users[field] |= 1 << position
    connected_count = sum(
        reduce(or_, map(users.__getitem__, fields)).bit_count() - 1 for fields in used if fields
    )
    mean_users = sum(map(len, used)) / len(users) if users else 1
    return {
        "tcc": round(connected_count / (count * (count - 1)), RATIO_DIGITS),
        "lcom": round((count - mean_users) / (count - 1), RATIO_DIGITS),
    }
