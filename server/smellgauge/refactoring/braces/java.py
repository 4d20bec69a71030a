"""Java's binding rules."""

from smellgauge.refactoring.braces.rules import BindingRules

RULES = BindingRules(
    template="class C {{ void f({parameters}) {{\n{body}\n}} }}",
    parameter="T {}",
    blocks="block constructor_body",
    declarations={
        "variable_declarator": "name",
        "formal_parameter": "name",
        "catch_formal_parameter": "name",
        "resource": "name",
        "instanceof_expression": "name",
        "type_pattern": "",
        "record_pattern_component": "",
    },
    assignments="assignment_expression",
    updates="update_expression",
    foreach_loops={"enhanced_for_statement": "name"},
    switches="switch_expression",
    cases="switch_block_statement_group switch_rule",
    closures={"lambda_expression": "parameters", "class_body": "", "method_declaration": ""},
    non_variables={"field_access": "field", "method_invocation": "name"},
    patterns="inferred_parameters",
    immovable="explicit_constructor_invocation yield_statement class_declaration",
)
