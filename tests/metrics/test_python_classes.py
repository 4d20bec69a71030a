import pytest

from smellgauge.core.facts import Trait
from smellgauge.index.project_index import ProjectIndex
from smellgauge.metrics.measure import measure_source
from support import link_entities, measure_entities, pick_metrics
from support.code import make_large_class


def test_members():
    found = measure_entities('''
        class Account:
            """Doc."""
            RATE = 3
            kind: str
            __slots__ = ()

            def __init__(me):
                me.owner, me._balance = None, 0
                me.total = 0
            @property
            def total(self): return self._balance
            @total.setter
            def total(self, value): self._balance = value
            def __len__(self): return 1 if self._balance else 0
            def _audit(self):
                def later(): return self.owner
                return later
    ''')["Account"]
    expected = {"code_lines": 15, "fields": 4, "public_fields": 2, "methods": 4, "wmc": 6}
    # Of total, __len__ and _audit, one pair in three shares a field; a field has 1.5 users.
    expected |= {"public_methods": 2, "tcc": 0.333, "lcom": 0.75, "is_abstract": 0}
    assert pick_metrics(found, expected) == expected


@pytest.mark.parametrize(
    ("source", "is_abstract", "abstract_methods"),
    [
        ("class A(abc.ABC):\n def f(self): return 1", 1, 0),
        (
            "class A(metaclass=ABCMeta):\n @abstractmethod\n def f(self): ...\n def g(self): ...",
            1,
            1,
        ),
        ("class A(Protocol[T]):\n def f(self): ...\n def g(self): ...", 1, 2),
        ("class A(B):\n @property\n @abc.abstractmethod\n def f(self): ...", 1, 1),
        ("class A:\n def f(self): raise NotImplementedError", 0, 0),
    ],
)
def test_abstractness(source, is_abstract, abstract_methods):
    expected = {"is_abstract": is_abstract, "abstract_methods": abstract_methods}
    assert pick_metrics(measure_entities(source)["A"], expected) == expected


@pytest.mark.parametrize(
    ("header", "trait"),
    [
        ("@dataclasses.dataclass(frozen=True)\nclass A", Trait.DATA_HOLDER),
        ("class A(typing.NamedTuple)", Trait.DATA_HOLDER),
        ("class A(str, enum.Enum)", Trait.ENUM),
        ("class A(KeyError)", Trait.EXCEPTION),
        ("class A(unittest.TestCase)", Trait.TEST),
    ],
)
def test_traits(header, trait):
    assert trait in measure_entities(f"{header}: pass")["A"].traits
    assert trait not in measure_entities("class A(B): pass")["A"].traits


def test_cohesion_of_a_huge_class():
    metrics = measure_entities(make_large_class(methods=8000, fields=4))["Big"].metrics
    assert metrics["tcc"] == round(1999 / 7999, 3)


BASE = "class Base:\n def a(self): return 1\n def b(self): return 2\n def c(self): ..."


@pytest.mark.parametrize(
    "user",
    [
        "from pkg.base import Base\nclass User(Base): pass",
        "from pkg.base import Base as B\nclass User(B[int]): pass",
        "from .base import *\nclass User(Base): pass",
        "from . import base\nclass User(base.Base): pass",
        "import pkg.base\nclass User(pkg.base.Base): pass",
        "import pkg.base as b\nclass User(b.Base): pass",
        "from pkg import Exported\nclass User(Exported): pass",
        "from pkg.base import Base as User\nclass User(User): pass",
    ],
)
def test_imports_are_resolved(user):
    found = link_entities(
        {
            "src/pkg/__init__.py": "from .base import Base as Exported",
            "src/pkg/base.py": BASE.replace("Base", "Base(Outside)"),
            "src/pkg/user.py": user,
            "src/other/base.py": BASE,
        }
    )
    assert pick_metrics(found["src/pkg/user.py:User"], {"dit": 0, "fan_out": 0}) == {
        "dit": 2,
        "fan_out": 1,
    }
    assert found["src/pkg/base.py:Base"].metrics["fan_in"] == 1
    assert found["src/other/base.py:Base"].metrics["fan_in"] == 0


def test_coupling_counts_names_and_annotations_but_not_lookalikes():
    found = link_entities(
        {
            "m.py": """
                class A: pass
                class B: pass
                class C: pass
                class D: pass
                class User:
                    class Inner: pass
                    def f(self, D, x: "A") -> list[B]:
                        return D, x.C, f(C=1), User, User.Inner
            """
        }
    )
    assert [found[f"m.py:{name}"].metrics["fan_in"] for name in "ABCD"] == [1, 1, 0, 0]
    assert found["m.py:User"].metrics["fan_out"] == 2


def test_overriding():
    source = f"{BASE}\nclass Sub(Base):\n def a(self): return 3\n def c(self): 1\n def d(self): 1"
    found = link_entities({"m.py": source})
    assert found["m.py:Sub"].metrics["override_ratio"] == 0.5  # `c` was a stub, so only a and b
    assert [Trait.OVERRIDE in found[f"m.py:Sub.{n}"].traits for n in "acd"] == [True, True, False]


def test_cycles_end():
    found = link_entities(
        {
            "a.py": "from b import B\nfrom b import X\nfrom b import *\nclass A(B, X, Y): pass",
            "b.py": "from a import A\nfrom a import X\nfrom a import *\nclass B(A): pass",
        }
    )
    assert found["a.py:A"].metrics["dit"] == found["b.py:B"].metrics["dit"] == 2


def test_the_index_follows_one_file():
    index, user = ProjectIndex(), measure_source("from b import B\nclass A(B): pass", "python")
    index.update_file("a.py", user)
    depths = []
    for base in (None, "class B(C): pass", "class B: pass", "class B(C): pass", None):
        index.update_file("b.py", measure_source(base, "python") if base else None)
        depths.append(index.link_entity("a.py", user.entities[0]).metrics["dit"])
    assert depths == [1, 2, 1, 2, 1]
