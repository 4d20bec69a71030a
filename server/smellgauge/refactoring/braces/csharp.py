"""C#'s binding rules."""

from smellgauge.refactoring.braces.rules import BindingRules

RULES = BindingRules(
    template="class C {{ async void f({parameters}) {{\n{body}\n}} }}",
    parameter="T {}",
    blocks="block",
    declarations={
        "variable_declarator": "name",
        "parameter": "name",
        "catch_declaration": "name",
        "declaration_expression": "name",
        "parenthesized_variable_designation": "name",
        "declaration_pattern": "name",
        "recursive_pattern": "name",
        "tuple_pattern": "name",
        "from_clause": "name",
    },
    assignments="assignment_expression",
    updates="postfix_unary_expression prefix_unary_expression",
    foreach_loops={"foreach_statement": "left"},
    switches="switch_statement",
    cases="switch_section",
    closures={
        "lambda_expression": "parameters",
        "anonymous_method_expression": "",
        "local_function_statement": "",
    },
    non_variables={
        "member_access_expression": "name",
        "member_binding_expression": "name",
        "argument": "name",
        "variable_declaration": "type",
        "object_creation_expression": "type",
    },
    immovable="yield_statement local_function_statement",
    identifiers="identifier implicit_parameter",
    patterns="tuple_expression tuple_pattern argument",
    references="argument",
    reference_prefixes=(b"out ", b"ref "),
)
