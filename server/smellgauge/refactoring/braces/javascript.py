"""The binding rules of JavaScript and TypeScript."""

from smellgauge.refactoring.braces.rules import BindingRules

RULES = BindingRules(
    template="async function f({parameters}) {{\n{body}\n}}",
    parameter="{}",
    blocks="statement_block",
    declarations={"variable_declarator": "name", "catch_clause": "parameter"},
    assignments="assignment_expression augmented_assignment_expression",
    updates="update_expression",
    foreach_loops={"for_in_statement": "left"},
    switches="switch_statement",
    cases="switch_case switch_default",
    closures=dict.fromkeys(
        (
            *("arrow_function", "function_expression", "function_declaration"),
            *("generator_function", "generator_function_declaration", "method_definition"),
        ),
        "parameter parameters",
    ),
    non_variables={},
    immovable="yield_expression class_declaration",
    identifiers="identifier shorthand_property_identifier shorthand_property_identifier_pattern",
    patterns="array_pattern object_pattern pair_pattern rest_pattern assignment_pattern "
    "object_assignment_pattern formal_parameters required_parameter optional_parameter",
    hoisted="variable_declaration function_declaration generator_function_declaration",
)
