"""The binding rules of C and C++."""

from smellgauge.refactoring.braces.rules import BindingRules

RULES = BindingRules(
    template="void f({parameters}) {{\n{body}\n}}",
    parameter="int {}",
    blocks="compound_statement",
    declarations={
        "declaration": "declarator",
        "parameter_declaration": "declarator",
        "optional_parameter_declaration": "declarator",
    },
    assignments="assignment_expression",
    updates="update_expression",
    foreach_loops={"for_range_loop": "declarator"},
    switches="switch_statement",
    cases="case_statement",
    closures={"lambda_expression": ""},
    non_variables={"qualified_identifier": "name"},
    immovable="co_return_statement co_yield_statement co_await_expression",
    patterns="init_declarator pointer_declarator array_declarator reference_declarator "
    "function_declarator parenthesized_declarator structured_binding_declarator",
    references="pointer_expression",
)
