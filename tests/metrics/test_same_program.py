"""One small program in every language. Its metrics may not depend on the syntax."""

import pytest

from support import link_entities, measure_entities, pick_metrics
from support.programs import FUNCTIONS

FUNCTION_METRICS = {
    "cyclomatic": 7,
    "cyclomatic_plain": 6,
    "cyclomatic_modified": 6,
    "cognitive": 7,
    "essential": 4,
    "knots": 6,
    "nesting": 2,
    "comparisons": 3,
    "condition_operators": 1,
    "statements": 10,
    "executable_lines": 12,
    "parameters": 2,
    "locals": 2,
    "calls": 1,
    "inputs": 2,
    "chain": 0,
}

TYPED_CLASS = """
    class Base { public %s int size() { return 1; } }
    class Ledger { public int limit() { return 1; } }
    class Account %s Base {
        public int balance;
        private int fees;
        public %s int size() { return balance; }
        public int due(Ledger book) { return this.balance > book.limit() ? fees : 0; }
        private void reset() { fees = this.size(); }
    }
"""
CLASSES = {
    "a.py": """
        class Base:
            def size(self): return 1
        class Ledger:
            def limit(self): return 1
        class Account(Base):
            balance: int
            _fees: int
            def size(self): return self.balance
            def due(self, book: Ledger): return self._fees if self.balance > book.limit() else 0
            def _reset(self): self._fees = self.size()
    """,
    "A.java": TYPED_CLASS % ("", "extends", ""),
    "A.cs": TYPED_CLASS % ("virtual", ":", "override"),
    "a.cpp": """
        struct Base { virtual int size() { return 1; } };
        struct Ledger { int limit() { return 1; } };
        class Account : public Base {
          public:
            int balance;
            int size() override { return balance; }
            int due(Ledger &book);
          private:
            int fees;
            void reset();
        };
        int Account::due(Ledger &book) { return this->balance > book.limit() ? fees : 0; }
        void Account::reset() { fees = size(); }
    """,
    "a.ts": """
        class Base { size() { return 1; } }
        class Ledger { limit() { return 1; } }
        class Account extends Base {
            balance: number;
            private fees: number;
            size() { return this.balance; }
            due(book: Ledger) { return this.balance > book.limit() ? this.fees : 0; }
            private reset() { this.fees = this.size(); }
        }
    """,
    "a.js": """
        class Base { size() { return 1; } }
        class Ledger { limit() { return 1; } }
        class Account extends Base {
            balance;
            size() { return this.balance; }
            due = (book = Ledger) => this.balance > book.limit() ? this._fees : 0;
            #reset() { this._fees = this.size(); }
        }
    """,
    "a.go": """
        package p
        type Base struct{}
        func (b Base) Size() int { return 1 }
        type Ledger struct{}
        type Account struct {
            Base
            Balance int
            fees int
        }
        func (a *Account) Size() int { return a.Balance }
        func (a *Account) Due(book Ledger) int {
            if a.Balance > book.Limit() { return a.fees }
            return 0
        }
        func (a *Account) reset() { a.fees = a.Size() }
    """,
}
CLASS_METRICS = {
    "methods": 3,
    "public_methods": 2,
    "fields": 2,
    "public_fields": 1,
    "wmc": 4,
    "rfc": 4,
    "tcc": 0.667,
    "lcom": 0.5,
    "woc": 0.667,
    "dit": 1,
    "override_ratio": 1.0,
    "fan_in": 0,
    "fan_out": 2,
    "is_abstract": 0,
}


@pytest.mark.parametrize("language", FUNCTIONS)
def test_a_function(language):
    found = measure_entities(FUNCTIONS[language], language).values()
    (score,) = (found_class for found_class in found if found_class.name == "score")
    assert pick_metrics(score, FUNCTION_METRICS) == FUNCTION_METRICS


@pytest.mark.parametrize("path", CLASSES)
def test_a_class(path):
    found = {
        entity.name.lower(): entity for entity in link_entities({path: CLASSES[path]}).values()
    }
    assert pick_metrics(found["account"], CLASS_METRICS) == CLASS_METRICS
    assert found["ledger"].metrics["fan_in"] == 1
    expected_coupling = {"foreign_members": 1, "locality": 0.667, "parameters": 1}
    assert pick_metrics(found["due"], expected_coupling) == expected_coupling
