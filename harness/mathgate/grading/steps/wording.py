"""What the words around a formula say about it."""

from mathgate.grading.text.rules import Rule, anywhere, whole
from mathgate.grading.text.sentences import last_sentence, sentences


def _cue(name: str, *choices: str, yes: str, no: str) -> Rule:
    """Any of the choices, at the start of a word."""
    return anywhere(name, rf"(?i)(?<![A-Za-z\\])(?:{'|'.join(choices)})", yes=yes, no=no)


REJECTED = _cue(
    "after a claim: its author does not stand by it",
    r"contradict|false|absurd|impossib|untrue|incorrect|wrong|mistake|error|wait\b|oops|invalid|inconsisten|extraneous",
    r"nonsens|fails?\b|no (?:\w+ )?solution|reject|discard|(?:isn|doesn|don|can)['’]t|cannot|never|no[,.!)]",
    r"not (?:an? |the )?(?:true|possible|valid|correct|solution|satisf|hold|work|equal|right|case|match|root|make)",
    yes="which is impossible",
    no="which is possible",
)
RETRACTED = _cue(
    "after a claim: its author takes it back",
    r"incorrect|wrong|mistake|error|wait\b|oops|false|not (?:true|correct|right)",
    yes="Wait, that is wrong",
    no="which has no solution",
)
TRIED = _cue(
    "just before a claim: it is put to the test, or quoted as a mistake",
    r"(?:if|whether|suppos\w+|assum\w+|unless|would|requires?|needs?|wants?|must|such that|not(?: true)? that|claims?"
    r"|(?-i:Is|Does)|check|(?:error|mistake) is to \w+|(?:incorrectly|mistakenly|wrongly|student) \w+)"
    r"\b(?: that| have| satisfy| mean| imply| give)?[\s:,]*$",
    yes="Suppose that ",
    no="So we have ",
)
CANDIDATE = _cue(
    "before a claim: values are tried in an equation that they may not meet",
    r"try|trying|test|check|verif|guess|select|choos|pick|suppos|assum|see if|(?:if|case|for)\b.*=",
    yes="Trying 3:",
    no="Hence",
)
ROUNDED = _cue(
    "a word of rounding",
    r"round|approx|about\b|nearest|roughly|nearly|estimat|around\b|close to",
    yes="to the nearest cent",
    no="the area",
)
WHOLE_PART = _cue(
    "a word for whole things only",
    r"remainder|(?<=\d )remaining|quotient|floor",
    r"integer (?:part|division)|left ?over|whole|full\b|complete|R *\d",
    yes="3 full boxes",
    no="3 boxes",
)
CLOCK = _cue("a time of day", r"o['’]clock|[ap]\.m\.|(?<=\d )[ap]m\b|[ap]m\}", yes="5 p.m.", no="5 pens")
REWRITTEN = _cue(
    "before an equation: it is the last one in another form",
    r"simplif|rearrang|expand|combin\w+ (?:the )?(?:like |similar )?(?:terms|constants)|like terms|distribut",
    r"factor(?:s|ing|ed|iz\w+)?\b|both sides|each side|cross[- ]?multipl|isolat|re-?writ|solv\w+ (?:\w+ ){0,3}for",
    r"complet\w+ the square|mov(?:e|ing) |(?:multiply|divid)\w* (?:\w+ ){0,3}by|collect|reduces to|equivalent",
    r"clear(?:ing)? the|quadratic formula|cancel|squaring|solv\w+ (?:this|it)\b",
    yes="Dividing both sides by 2",
    no="Next we note",
)
FOLLOWS = whole(
    "all that stands between two equations when the second is drawn from the first",
    r"(?i)(?:\W|so|thus|hence|therefore|then|and|this|which|that|it|we|us|get|gives?|giving|have|obtain|find|yields?"
    r"|implies|means|becomes|leads to|follows|or|finally|solving|now|two|solutions?|roots?|the|are|is)*",
    yes=", so we get",
    no=", and if so",
)
COMBINED = _cue(
    "before an equation: it is drawn from several earlier ones",
    r"substitut|plug|equation becomes|(?:add|subtract)\w* (?:\S+ ){0,4}equations?",
    yes="Adding the two equations",
    no="Adding 2",
)
CONCLUDED = _cue(
    "words that lead up to a result",
    r"(?:get|gives?(?: us)?|obtain|yields?|have|find(?: that)?|becomes|results in|to)\W*$",
    r"[a-z]*:\s*$",
    yes="we obtain ",
    no="we obtain it from ",
)
LISTED = _cue(
    "before some equations: they stand side by side",
    r"equations|system|conditions|following|inequalities|relations|cases|solutions|roots|values|each|pairs?\b",
    yes="the system",
    no="the sum",
)
FRESH = _cue(
    "before an equation: it may bring in what no earlier one says",
    r"case|if\b|let\b(?!['’]s| us)|suppos|assum|similarly|likewise|another|also|when\b|try|test",
    r"(?<!on the )(?<!to the )other(?! side)",
    r"consider|denot|defin|given|know|recall|condition|theorem|law\b|compar|equating|coefficients|set(?:ting)?\b",
    r"derivativ|differentiat|integra|modulo|instead|however|but\b|either|alternativ|original|approx|round|replac|swap",
    r"neglect|ignor|where\b|for (?:the|each|all)|since|because|us(?:ing|e) (?!the quadratic)|identity|inverse|symmetr",
    r"(?:first|second|third|last|next) (?:equation|inequality|factor|part|term|one)|(?:real|imaginary) part",
    r"remaining|must|need (?!to)|want|integer|perpendicular|parallel|convert",
    yes="By the theorem",
    no="Hence",
)
NEW_CASE = _cue(
    "a word that starts another case, or takes something back",
    r"case|if\b|suppos|assum|similarly|likewise|another|other\b|instead|try|test|guess|alternativ|however|but\b|wait",
    r"otherwise|either|mistake|correct|actually|repeat|again|update|new\b|next (?:term|step|round|iteration)",
    yes="Suppose instead",
    no="Next we add",
)
SUPPOSED = _cue(
    "just before an equation: it is only supposed",
    r"(?:if|let(?:ting)?|when|for|at|suppose|assume|try(?:ing)?|test(?:ing)?|consider|check|choos\w+|tak\w+|set(?:ting)?"
    r"|say|case[^.]*|to|from|or|and|where|with|need|want)(?: that)?[\s:,]*$",
    yes="If ",
    no="So ",
)
RECALLED = _cue(
    "just before an equation: it is known already",
    r"(?:we (?:already |also )?(?:know|found|calculated|determined|established|are (?:also )?(?:given|told))"
    r"|recall|since|because|given"
    r"|from (?:above|before|earlier|step \d+),?(?: we have)?)(?: earlier)?(?: that)?[\s:,]*$",
    yes="We know that ",
    no="We need ",
)
PUT_IN = _cue(
    "just before a value: it is put into a formula",
    r"(?:using|use|substitut\w+|plug\w*)(?: in| back| the value)*[\s:,]*$",
    yes="Substituting ",
    no="Substituting gives ",
)
INFERRED = _cue(
    "just before a value: it is the outcome of what came before",
    r"(?:so|thus|therefore|hence|we (?:get|obtain|find|have|conclude)|giv(?:es|ing)(?: us)?|yields|implies|means"
    r"|follows|(?:solutions?|roots?|value of \S+) (?:is|are)|(?:two|the) (?:solutions|roots))(?: that)?[\s:,]*$",
    yes="from which we get ",
    no="and when ",
)
ANNOUNCED = whole(
    "words that only lead up to the box",
    r"(?i)(?:\W|so|thus|hence|therefore|the|final|answer|result|is|boxed|step \d+|value of [^=]{1,40}? is)*",
    yes="So the answer is",
    no="So twice that is",
)
SAME_VALUE = whole(
    "all that stands between two forms of one expression",
    r"(?i)\W*(?:(?:so|thus|and|now|then|next|this|which|that|it|the|expression|we|can|be|further|is|us|in turn)\W+)*"
    r"(?:(?:simplif|expand|factor|re-?writ|reduc|combin|evaluat|calculat|comput|distribut|equal|become)\w*\W*)"
    r"(?:(?:this|it|the|expression|further|like|terms|we|us|get|gives|have|obtain|yields|to|as|into|out)\b\W*)*",
    yes=", which simplifies to",
    no=", which exceeds",
)
RESULT = _cue(
    "words that lead up to another form",
    r"(?:get|gives(?: us)?|obtain|yields|have|becomes|equals|as|to|into)\W*$",
    r"[a-z]*:\s*$",
    yes="simplifies to ",
    no="simplifies when ",
)
IDENTITY = _cue(
    "a word for an identity",
    r"expand|expansion|factor(?:s|ing|ed|i[sz]\w+)?\b|identity|difference of (?:squares|cubes)",
    yes="Expanding",
    no="Solving",
)
COLLECTED = _cue(
    "words for gathering the terms of one expression",
    r"(?:cancel|combin|collect)\w* (?:out )?(?:the )?like terms(?![^.]*(?:side|equation))",
    yes="Combining like terms",
    no="Combining like terms on each side",
)
SIMPLIFIED = _cue(
    "words that give the same value more simply",
    r"(?:simplif|reduc|evaluat|perform)\w*[^.]*$",
    yes="Simplifying, we get ",
    no="Simplify. Next,",
)
REMARKED = _cue(
    "a word that offers a fact",
    r"distribut|simplif|re-?writ|written as|notice|note that|observe|recall|fact that",
    yes="Notice",
    no="Suppose",
)
EQUATED = _cue(
    "before a chain: its last link may be a condition",
    r"equal|equate|equating|set(?:ting)?\b|must|same|so that",
    yes="it must be",
    no="it is",
)
DRAWS_ON = _cue(
    "words that draw on something else",
    r"using (?!the \w+ (?:formula|property))|since|because|by the|as we know",
    yes="using x = 2",
    no="using the quadratic formula",
)
UNSTATED = _cue(
    "in a problem: its variables obey rules that no equation states",
    r"roots? of unity|is a root|roots? of|modulo|matri[xc]|vector|unit circle|permutation|group\b",
    yes="a root of unity",
    no="a real number",
)
SOLVING = _cue(
    "a word of solving",
    r"equation|both sides|each side|solv|set(?:ting)?\b|equat|if\b|such that|condition|substitut",
    yes="the equation",
    no="the product",
)
GEOMETRY = _cue(
    "a word of geometry",
    r"\\?triangle|\\?angle|segment|circle|quadrilateral|square [$A-Z\\]|rectangle|trapezoid|\w+gon\b|point",
    r"parallelogram|rhombus|tetrahedron|pyramid",
    yes="a triangle",
    no="a number",
)
BASES = _cue(
    "a word of other bases",
    r"bases?[-\s$]*(?:\\\(\s*)?(?:\d|[a-z]\b|two|three|four|five|six|seven|eight|nine|twelve)",
    r"binary|octal|hexadec|ternary|\d+_\{?\d",
    yes="in base 2",
    no="the base angle",
)
XOR = _cue("a word for the exclusive or", r"xor\b|exclusive[- ]or|bitwise|nim\b", yes="bitwise", no="likewise")
OTHER_ALGEBRA = anywhere(
    "in a problem: a structure whose sums and products are not those of numbers",
    r"[Bb]oolean|finite field|of characteristic|cycle notation|symmetric group|quaternion|\bGF ?\("
    r"|\b(?:ring|field|over|in) \$?(?:\\mathbb ?\{?)?[FZ]\}?_\{?[0-9p]+\}?\[",
    yes="in the ring F_2[x]",
    no="in a field of corn",
)
DATE = anywhere(
    "a date",
    r"(?<![\d./-])(?:[0-3]?\d/[0-3]?\d/(?:19|20)\d\d|(?:19|20)\d\d-(?:0\d|1[0-2])-[0-3]\d)(?![\d/]|\.\d)",
    yes="3/4/2020",
    no="3/4/20",
)
COMPLEX = anywhere(
    "a sign that i is the imaginary unit",
    r"complex|imaginary|roots? of unity|i\^\{?2|\di\b|[+-] ?[a-z]?i\b|\\pi i|e\^\{i",
    yes="2 + 3i",
    no="x_i = 3",
)
OWN_OPERATION = anywhere(
    "an operation that the problem defines",
    r"(?<![\w\\])[a-z] ?(?P<sign>\*|\\ast|\\circ|\\bullet|\\cdot) ?[a-z]\W{0,6}(?:=|denote|mean|is def|to be)"
    r"|\boperation\W{1,6}(?P<named>\*|\\ast|\\circ|\\bullet)",
    yes="a * b = a + 2b",
    no="2 * 3 = 6",
)
_MODULUS = anywhere(
    "a modulus",
    r"(?:[Mm]od(?:ulo|ulus)?|remainders? [^.]{0,120}?(?:divided|division|dividing)[^.]{0,60}? by"
    r"|\\mathbb ?\{?[FZ]\}?[_/]|\bGF)[\s$\\({}]*(\d{1,9})",
    yes="modulo 7",
    no="module 7",
)
_LAST_DIGITS = _cue(
    "the last digits of a number",
    r"(?:(units?['’]?|ones|last|final|rightmost)|(tens|last two)|(hundreds|last three))[ -]digit",
    yes="the units digit",
    no="the first digit",
)
_DELIMITERS = anywhere(
    "the delimiters of mathematics", r"\\[\[\]()]|\$\$?|\\(?:begin|end)\{\w+\*?\}|\\q?quad", yes=r"\(2\)", no="(2)"
)


def moduli(text: str) -> set[int]:
    """The moduli that a text works in, after which 25 = 4 may be meant as a congruence."""
    found = {int(digits) for digits in _MODULUS.compiled.findall(text)}
    return (found | {10 ** int(digits.lastindex or 1) for digits in _LAST_DIGITS.find_all(text)}) - {0, 1}


def plain(text: str) -> str:
    return _DELIMITERS.replace(text, " ")


def rest_and_next(tail: str) -> str:
    """The rest of a formula's sentence, even if that is only its full stop, and the sentence after it."""
    return " ".join(sentences(f"0{tail}", at_lines=False)[:2])[1:]


def closing(text: str) -> str:
    """Its last sentence. A line break ends none, since a displayed formula stands on a line of its own."""
    return last_sentence(text, at_lines=False)
