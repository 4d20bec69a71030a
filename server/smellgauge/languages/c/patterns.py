"""Regular expressions for macro positions, matched against code without comments or strings.

Each starts with a literal and repeats possessively, which keeps every search fast and linear.
"""

import re

MACRO = r"(?:[A-Z][A-Z0-9_]++|_[_A-Z]\w*+|[a-z]++[A-Z]{2,}+_[A-Z0-9_]++)(?!\w)"
_STARTERS = """static inline extern void char short int long float double signed unsigned bool
    struct union enum class typedef template virtual explicit constexpr friend namespace auto
    operator using return if for while do switch else case public private protected"""


def _build_parentheses_pattern(depth: int) -> str:
    plain = "[^(){};]*+"
    return (
        rf"\({plain}(?:{_build_parentheses_pattern(depth - 1)}{plain})*+\)"
        if depth
        else rf"\({plain}\)"
    )


_PARTS = {
    "<USE>": r"<MACRO>(?:[ \t]*+<ARGS>)?+",
    "<MACRO>": MACRO,
    "<ARGS>": _build_parentheses_pattern(4),
    "<WORD>": r"[A-Za-z_]\w*+",
    "<START>": rf"(?:{'|'.join(_STARTERS.split())})\b",
    "<SPECIFIERS>": r"(?:(?:static|inline|extern|const|virtual|explicit|friend)[ ]++)*+",
}


def _compile_pattern(text: str) -> re.Pattern[bytes]:
    for name, part in _PARTS.items():
        text = text.replace(name, part)
    return re.compile(text.encode(), re.VERBOSE)


COMMENTS_AND_STRINGS = _compile_pattern(r"""
    //(?:[^\n\\]++|\\\n?+)*+
  | /\*(?:[^*]++|\*(?!/))*+(?:\*/)?
  | "(?<=R")([^ ()\\\n"]{0,16}+)\((?s:.*?)(?:\)\1"|\Z)    # raw
  | "(?:[^"\\\n]++|\\(?s:.))*+"?
  | '(?:[^'\\\n]|\\[^\n]\w{0,8})'
""")

USE = _compile_pattern(r"[ \t]*+(<USE>)")
LINE_WITH_MACRO = _compile_pattern(r"\n[ \t]*+<SPECIFIERS>(?=<MACRO>)")
# The text after a macro that is an attribute rather than a type.
DECLARATION = _compile_pattern(r"""
    (?:\s*+<USE>){0,4}\s*+
    (?: <START> | ~
      | \w++\s*+<ARGS>[\s\w]*+:(?!:)                            # a constructor with initialisers
      | (?:\w++::){0,6}(\w++)(?:<[^;{}()]*>)?::~?\1\s*\(        # one outside its class
      | (?:const\s++)?+(?!const\b|volatile\b)[\w:]++(?:<[^;{}()]*>)?      # a type
        (?:\s++|\s*+[*&][\s*&]*+)(?!const\b|override\b|noexcept\b)[A-Za-z_(]  # and a name
    )
""")
NEXT_STATEMENT = _compile_pattern(r"""
    [ \t]*+\n\s*+(?:[A-Za-z_}]|\*\w|\+\+|--|\(void\)) | \s*+\Z | (?<!\))\s*+\{
""")
NAME_BEING_DECLARED = _compile_pattern(
    r"\s*+(?!<MACRO>|<START>)[\w:]++\s*+(?:<ARGS>\s*+[{\w]|[=,;\[])"
)

# Between a function's type and its name.
INNER_ATTRIBUTE = _compile_pattern(r"""
    [ ](?<=[\w*&>][ ])(<MACRO>(?:<ARGS>)?+(?:[ ]<MACRO>(?![ \t]*+\()){0,3})
    (?=\s++(?:\*\s*+)?(?!<MACRO>\s*+[;{])<WORD>(?:<\w*+>|::~?\w++)*+\s*+\()
""")
ONLY_A_TYPE = _compile_pattern(r"""
    \n[ \t]*+<SPECIFIERS>(?!(?:return|else|case|new|throw|do|static|inline|typedef)\b)
    [\w:<> ]++[ *&]*+\Z
""")
TRAILING_ATTRIBUTE = _compile_pattern(r"""
    \)(?:\s*+(?:const|override|noexcept|final)\b)*+((?:\s*+<USE>){1,4}+)
    (?=\s*+(?:[{;:=]|override\b|const\b|try\b))
""")
CLASS_ATTRIBUTES = _compile_pattern(r"""
    (?:class|struct|union|enum)\s++((?:<USE>\s++){0,4})(?!final\b)<WORD>((?:\s++<MACRO>)?)
    (?=\s*+(?:final\s*+)?(?:\{|:(?!:)))
""")
EMPTY_BODY = _compile_pattern(r"\)[\w\s]{0,40}+\{\s*+\};")
CALLED_NAME = _compile_pattern(r"(\w++|operator\S*)\s*\Z")

UNTYPED_FUNCTION = _compile_pattern(r"""
    \n(?:[ \t]*+static[ \t]++)?+()(<WORD>)[ \t]*+<ARGS>(?=\s*+\{|\s*+\w[^{}]{0,2000};\s*+\{)
""")
MAY_BE_OLD_STYLE = _compile_pattern(r";\s*+\{")
OLD_STYLE_PARAMETERS = _compile_pattern(r"""
    \((?:\s*+<WORD>\s*+,)*+\s*+<WORD>\s*+\)                     # their names
    ((?:\s*+<WORD>(?:[^(){};=]++|<ARGS>)*+;){1,40}+)\s*+\{      # their declarations
""")
TWO_OPENING = _compile_pattern(r"\(\((?<=[\w ]\(\()")
PROTOTYPE_MACRO = _compile_pattern(r"\n[\w \t*]*?\w[ \t]++((?!__attribute__)<MACRO>|P)[ ]?\Z")
DOUBLE_PARENTHESES = _compile_pattern(r"\(<ARGS>\)(?=\s*+[{;])")
