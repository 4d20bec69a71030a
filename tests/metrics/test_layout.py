"""Line breaks and braces change no metric, except those that the catalog marks."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellgauge.core.catalog import METRICS
from smellgauge.metrics.measure import measure_source

# A space may become a line break, and `<` and `>` enclose a body whose braces are optional.
STATEMENTS = (
    "options . add ( 1 , 2 ) ;",
    "options . size = 3 ;",
    'declare ( "key" , x ) ;',
    "total = total + step ( x ) ;",
    "if ( x == 1 ) < return_1 ; >",
    "if ( y . ready && x == 2 || z ) < options . add ( x ) ; >",
    "if ( x == 1 ) < a ( ) ; > else if ( x == 2 ) < b ( ) ; > else < c ( ) ; >",
    "while ( x ) < x = x ? next ( x ) : y ? 1 : 2 ; >",
    "switch ( x ) { case 1 : a ( ) ; break ; case 2 : b ( ) ; break ; }",
)
TEMPLATES = {
    "java": "class Box { int f ( int x , int y ) { @ } }",
    "csharp": "class Box { int f ( int x , int y ) { @ } }",
    "cpp": "struct Box { int f ( int x , int y ) { @ } } ;",
    "typescript": "class Box { f( x : number , y = 1 ) { @ } }",
}


def measure_layout_free(source, language):
    facts = measure_source(source.replace("return_1", "return 1"), language)
    assert facts.unparsed_ranges == []
    return [
        {name: n for name, n in e.metrics.items() if not METRICS[e.kind][name].depends_on_layout}
        for e in (facts.file_entity, *facts.entities)
    ]


@pytest.mark.parametrize("language", TEMPLATES)
@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=12), st.randoms(use_true_random=True)
)
def test_line_breaks_and_braces_change_nothing(language, statements, random):
    source = TEMPLATES[language].replace("@", " ".join(statements))
    compact = re.sub(r" ?([.(]) ", r"\1", re.sub("[<>]", "", source))
    braced = source.replace("<", "{").replace(">", "}")
    wrapped = re.sub(" ", lambda _: random.choice((" ", "\n  ")), braced)
    assert measure_layout_free(wrapped, language) == measure_layout_free(compact, language)
