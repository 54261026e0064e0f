"""What the words around a formula say about it."""

import re

from mathgate.grading.text.sentences import last_sentence, sentences


def _any(*choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z\\])(?:{'|'.join(choices)})", re.IGNORECASE)


REJECTED = _any(
    r"contradict|false|absurd|impossib|untrue|incorrect|wrong|mistake|error|wait\b|oops|invalid|inconsisten|extraneous",
    r"nonsens|fails?\b|no (?:\w+ )?solution|reject|discard|(?:isn|doesn|don|can)['’]t|cannot|never|no[,.!)]",
    r"not (?:an? |the )?(?:true|possible|valid|correct|solution|satisf|hold|work|equal|right|case|match|root|make)",
)
"""After a claim: its author does not stand by it."""
TRIED = _any(
    r"(?:if|whether|suppos\w+|assum\w+|unless|would|requires?|needs?|wants?|must|such that|not(?: true)? that|claims?"
    r"|(?-i:Is|Does)|check|(?:error|mistake) is to \w+|(?:incorrectly|mistakenly|wrongly|student) \w+)"
    r"\b(?: that| have| satisfy| mean| imply| give)?[\s:,]*$"
)
"""Just before a claim: it is being put to the test, or quoted as a mistake."""
CANDIDATE = _any(r"try|trying|test|check|verif|guess|select|choos|pick|suppos|assum|see if|(?:if|case|for)\b.*=")
"""Before a claim: values are being tried in an equation that they may not meet."""
ROUNDED = _any(r"round|approx|about\b|nearest|roughly|nearly|estimat|around\b|close to")
WHOLE_PART = _any(r"remainder|quotient|floor|integer (?:part|division)|left ?over|whole|full\b|complete|R *\d")
CLOCK = _any(r"o['’]clock|[ap]\.m\.|(?<=\d )[ap]m\b|[ap]m\}")
REWRITTEN = _any(
    r"simplif|rearrang|expand|combin\w+ (?:the )?(?:like |similar )?(?:terms|constants)|like terms|distribut",
    r"factor(?:s|ing|ed|iz\w+)?\b|both sides|each side|cross[- ]?multipl|isolat|re-?writ|solv\w+ (?:\w+ ){0,3}for",
    r"complet\w+ the square|mov(?:e|ing) |(?:multiply|divid)\w* (?:\w+ ){0,3}by|collect|reduces to|equivalent",
    r"clear(?:ing)? the|quadratic formula|cancel|squaring|solv\w+ (?:this|it)\b",
)
"""Before an equation: it is the last one in another form."""
FOLLOWS = re.compile(
    r"(?:\W|so|thus|hence|therefore|then|and|this|which|that|it|we|us|get|gives?|giving|have|obtain|find|yields?"
    r"|implies|means|becomes|leads to|follows|or|finally|solving|now|two|solutions?|roots?|the|are|is)*",
    re.IGNORECASE,
)
"""All that stands between two equations when the second is drawn from the first."""
COMBINED = _any(r"substitut|plug|equation becomes|(?:add|subtract)\w* (?:\S+ ){0,4}equations?")
"""Before an equation: it is drawn from several earlier ones."""
CONCLUDED = _any(r"(?:get|gives?(?: us)?|obtain|yields?|have|find(?: that)?|becomes|results in|to)\W*$", r"[a-z]*:\s*$")
LISTED = _any(
    r"equations|system|conditions|following|inequalities|relations|cases|solutions|roots|values|each|pairs?\b"
)
"""Before some equations: they stand side by side."""
FRESH = _any(
    r"case|if\b|let\b(?!['’]s| us)|suppos|assum|similarly|likewise|another|also|when\b|try|test",
    r"(?<!on the )(?<!to the )other(?! side)",
    r"consider|denot|defin|given|know|recall|condition|theorem|law\b|compar|equating|coefficients|set(?:ting)?\b",
    r"derivativ|differentiat|integra|modulo|instead|however|but\b|either|alternativ|original|approx|round|replac|swap",
    r"neglect|ignor|where\b|for (?:the|each|all)|since|because|us(?:ing|e) (?!the quadratic)|identity|inverse|symmetr",
    r"(?:first|second|third|last|next) (?:equation|inequality|factor|part|term|one)|(?:real|imaginary) part",
    r"remaining|must|need (?!to)|want|integer|perpendicular|parallel|convert",
)
"""Before an equation: it may bring in something that no earlier equation says."""
SAME_VALUE = re.compile(
    r"\W*(?:(?:so|thus|and|now|then|next|this|which|that|it|the|expression|we|can|be|further|is|us|in turn)\W+)*"
    r"(?:(?:simplif|expand|factor|re-?writ|reduc|combin|evaluat|calculat|comput|distribut|equal|become)\w*\W*)"
    r"(?:(?:this|it|the|expression|further|like|terms|we|us|get|gives|have|obtain|yields|to|as|into|out)\b\W*)*",
    re.IGNORECASE,
)
"""All that stands between two expressions when the second is the first in another form."""
RESULT = _any(r"(?:get|gives(?: us)?|obtain|yields|have|becomes|equals|as|to|into)\W*$", r"[a-z]*:\s*$")
IDENTITY = _any(r"expand|expansion|factor(?:s|ing|ed|i[sz]\w+)?\b|identity|difference of (?:squares|cubes)")
REMARKED = _any(r"distribut|simplif|re-?writ|written as|notice|note that|observe|recall|fact that")
EQUATED = _any(r"equal|equate|equating|set(?:ting)?\b|must|same|so that")
"""Before a chain: its last link may be a condition."""
DRAWS_ON = _any(r"using (?!the \w+ (?:formula|property))|since|because|by the|as we know")
UNSTATED = _any(r"roots? of unity|is a root|roots? of|modulo|matri[xc]|vector|unit circle|permutation|group\b")
"""In a problem: its variables obey rules that no equation in it states."""
SOLVING = _any(r"equation|both sides|each side|solv|set(?:ting)?\b|equat|if\b|such that|condition|substitut")
GEOMETRY = _any(
    r"\\?triangle|\\?angle|segment|circle|quadrilateral|square [$A-Z\\]|rectangle|trapezoid|\w+gon\b|point",
    r"parallelogram|rhombus|tetrahedron|pyramid",
)
BASES = _any(
    r"bases?[-\s$]*(?:\\\(\s*)?(?:\d|[a-z]\b|two|three|four|five|six|seven|eight|nine|twelve)",
    r"binary|octal|hexadec|ternary|\d+_\{?\d",
)
XOR = _any(r"xor\b|exclusive[- ]or|bitwise|nim\b")
DATE = re.compile(r"(?<![\d./-])(?:[0-3]?\d/[0-3]?\d/(?:19|20)\d\d|(?:19|20)\d\d-(?:0\d|1[0-2])-[0-3]\d)(?![\d/]|\.\d)")
COMPLEX = re.compile(r"complex|imaginary|roots? of unity|i\^\{?2|\di\b|[+-] ?[a-z]?i\b|\\pi i|e\^\{i")
OWN_OPERATION = re.compile(
    r"(?<![\w\\])[a-z] ?(?P<sign>\*|\\ast|\\circ|\\bullet|\\cdot) ?[a-z]\W{0,6}(?:=|denote|mean|is def|to be)"
    r"|\boperation\W{1,6}(?P<named>\*|\\ast|\\circ|\\bullet)"
)
_MODULUS = re.compile(
    r"(?:[Mm]od(?:ulo|ulus)?|remainders? [^.]{0,120}?(?:divided|division|dividing)[^.]{0,60}? by"
    r"|\\mathbb ?\{?[FZ]\}?[_/]|\bGF)[\s$\\({}]*(\d{1,9})"
)
_LAST_DIGITS = _any(r"(?:(units?['’]?|ones|last|final|rightmost)|(tens|last two)|(hundreds|last three))[ -]digit")
_DELIMITERS = re.compile(r"\\[\[\]()]|\$\$?|\\(?:begin|end)\{\w+\*?\}|\\q?quad")


def moduli(text: str) -> set[int]:
    """The moduli that a text works in, after which 25 = 4 may be meant as a congruence."""
    found = {int(digits) for digits in _MODULUS.findall(text)}
    return (found | {10 ** int(digits.lastindex or 1) for digits in _LAST_DIGITS.finditer(text)}) - {0, 1}


def plain(text: str) -> str:
    return _DELIMITERS.sub(" ", text)


def opening(tail: str) -> str:
    """The rest of a formula's sentence, even if that is only its full stop, and the sentence after it."""
    return " ".join(sentences(f"0{tail}", at_lines=False)[:2])[1:]


def closing(text: str) -> str:
    """Its last sentence. A line break ends none, since a displayed formula stands on a line of its own."""
    return last_sentence(text, at_lines=False)
