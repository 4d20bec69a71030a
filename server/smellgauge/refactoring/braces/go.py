"""Go's binding rules."""

from smellgauge.refactoring.braces.rules import BindingRules

RULES = BindingRules(
    template="package p\nfunc f({parameters}) {{\n{body}\n}}\n",
    parameter="{} T",
    blocks="block",
    declarations={
        "short_var_declaration": "left",
        "var_spec": "name",
        "const_spec": "name",
        "parameter_declaration": "name",
        "variadic_parameter_declaration": "name",
        "receive_statement": "left",
    },
    assignments="assignment_statement",
    updates="inc_statement dec_statement",
    foreach_loops={"range_clause": "left"},
    switches="expression_switch_statement type_switch_statement select_statement",
    cases="expression_case type_case communication_case default_case",
    closures={"func_literal": ""},
    non_variables={},
    immovable="defer_statement fallthrough_statement",
    patterns="expression_list",
    has_fallthrough=False,
    results="result",
    references="unary_expression",
)
