"""Classes across files, in every language that has them."""

import pytest

from smellgauge.analysis.measurer import Measurer
from smellgauge.core.facts import Trait
from smellgauge.index.project_index import ProjectIndex
from smellgauge.metrics.measure import measure_source
from support import get_flagged, link_entities, pick_metrics, write_files

# `User` extends the `Item` of `a`, which has a base of its own. The `Item` of `b` is unrelated.
SAME_NAME_CLASSES = {
    "java": {
        "a/Item.java": "package a; class Item extends Thread {}",
        "b/Item.java": "package b; class Item {}",
        "b/User.java": "package b; import a.Item; class User extends Item {}",
    },
    "java, by wildcard": {
        "a/Item.java": "package x.a; class Item extends Thread {}",
        "b/Item.java": "package x; class Item {}",
        "User.java": "package x.c; import x.a.*; class User extends Item {}",
    },
    "csharp": {
        "a/Item.cs": "namespace A { class Item : Stream {} }",
        "b/Item.cs": "namespace B; class Item {}",
        "User.cs": "namespace A.Inner; class User : Item, IDisposable {}",
    },
    "csharp, by global using": {
        "a/Item.cs": "namespace A { class Item<T> : Stream {} }",
        "b/Item.cs": "namespace B; class Item {}",
        "Usings.cs": "global using A;",
        "User.cs": "class User : Item<int> {}",
    },
    "cpp": {
        "a/item.h": "namespace a {\nclass Item : public std::thread {};\n}",
        "b/item.h": "namespace b {\nclass Item {};\n}",
        "user.cc": "namespace b { class User : public a::Item {}; }",
    },
    "typescript": {
        "a/item.ts": "export default class Item extends Map {}",
        "a/index.ts": "export { default as Thing } from './item.js';",
        "b/item.ts": "export class Item {}",
        "b/user.tsx": "import * as all from '../a'; class User extends all.Thing {}",
    },
    "commonjs": {
        "a/item.js": "class Item extends Map {}\nmodule.exports = Item;",
        "b/item.js": "class Item {}",
        "b/user.js": "const Base = require('../a/item'); class User extends Base {}",
    },
    "go": {
        "a/item.go": "package a\ntype Item struct { sync.Mutex }",
        "b/item.go": "package b\ntype Item struct {}",
        "b/user.go": 'package b\nimport x "example.com/m/a"\ntype User struct { *x.Item }',
    },
}


@pytest.mark.parametrize("case", SAME_NAME_CLASSES)
def test_same_name_definitions_are_distinct(case):
    found = link_entities(SAME_NAME_CLASSES[case])
    items = [entity.metrics["fan_in"] for entity in found.values() if entity.name == "Item"]
    (user,) = (entity for entity in found.values() if entity.name == "User")
    assert (items, user.metrics["dit"], user.metrics["fan_out"]) == ([1, 0], 2, 1)


def test_an_inheritance_cycle_ends():
    found = link_entities({"A.java": "class A extends B {}", "B.java": "class B extends A {}"})
    assert [entity.metrics["dit"] for entity in found.values()] == [2, 2]


def test_partial_classes_are_one_class():
    found = link_entities(
        {
            "C.cs": "namespace N; partial class C { int a; void F() { a++; } }",
            "C.More.cs": "namespace N; partial class C : B { void F(int b) { a = b; } }",
            "Other.cs": "namespace M; partial class C { void G() {} }",
        }
    )
    expected = {"methods": 2, "fields": 1, "tcc": 1.0, "code_lines": 2, "dit": 1}
    assert (
        pick_metrics(found["C.cs:N.C"], expected)
        == pick_metrics(found["C.More.cs:N.C"], expected)
        == expected
    )
    assert found["Other.cs:M.C"].metrics["methods"] == 1


def test_a_partial_class_is_reported_once_and_from_any_file(project):
    half = "partial class Big {\n" + "".join(f"void M{n}() {{ a++; }}\n" for n in range(300)) + "}"
    write_files(
        project,
        {"Big.cs": half, "Big.Two.cs": half.replace("M", "N") + "partial class Big { int a; }"},
    )
    options = ("--thresholds", "fixed", "--select", "large-class")
    assert get_flagged(*options) == get_flagged("Big.cs", *options) == [("Big", "large-class")]
    assert get_flagged("Big.Two.cs", *options) == []


def test_one_file_measures_only_those_that_may_hold_its_parts(project, monkeypatch):
    methods = "".join(f"func (b Big) M{n}() {{\n\tb.f{n}++\n}}\n" for n in range(300))
    files = {
        "a/big.go": "package a\ntype Big struct{}\n",
        "a/methods.go": f"package a\n{methods}".encode("utf-16"),
        "a/other.go": "package a\ntype Other struct{}\n",
        "b/big.go": "package b\ntype Big struct{}\n",
        "big.py": "class Big: pass\n",
    }
    write_files(project, files)
    measured, measure_files = [], Measurer.measure_files

    def record_files(self, files, *rest):
        measured.extend(file.relative_path for file in files)
        return measure_files(self, files, *rest)

    monkeypatch.setattr(Measurer, "measure_files", record_files)
    assert get_flagged("a/big.go") == [("a.Big", "god-class")]
    assert measured == ["a/big.go", "a/methods.go"]


def test_methods_outside_their_class():
    found = link_entities(
        {
            "a.h": "namespace n {\nclass A { int x; public: void f() override; void g(); };\n}",
            "a.cc": "using namespace n;\nvoid A::f() {\n if (x) {}\n}\nvoid n::A::g() { x++; }",
            "a_win.cc": "namespace n { void A::g() { if (x) {} } }",
        }
    )
    expected = {"methods": 2, "public_methods": 2, "wmc": 3, "tcc": 1.0, "code_lines": 6}
    assert pick_metrics(found["a.h:n.A"], expected) == expected
    assert Trait.OVERRIDE in found["a.cc:A.f"].traits


def test_the_index_follows_one_file_at_a_time():
    index, kind = ProjectIndex(), measure_source("package p\ntype T struct{}", "go")
    index.update_file("t.go", kind)

    def get_state():
        merged = index.link_entity("t.go", kind.entities[0])
        return (
            merged.metrics["methods"],
            merged.metrics["fan_in"],
            Trait.DATA_HOLDER in merged.traits,
        )

    assert get_state() == (0, 0, True)
    index.update_file(
        "m.go", measure_source("package p\nfunc (t T) F() {}\ntype U struct{ t T }", "go")
    )
    assert get_state() == (1, 1, False)
    index.update_file("m.go", None)
    assert get_state() == (0, 0, True)
