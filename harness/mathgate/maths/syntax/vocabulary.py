"""The commands and words that the lexer knows."""

from mathgate.maths.functions.table import SPELLINGS
from mathgate.maths.syntax.normalise import GREEK
from mathgate.maths.syntax.special_spellings import WORDS


def _each(words: str, kind: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), kind)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMMAND_KINDS = {
    **_each("times cdot ast cdotp bullet *", "*"),
    **_each("frac dfrac tfrac cfrac nicefrac sfrac", "frac"),
    **_each("binom dbinom tbinom", "binom"),
    **_each("le leq leqslant leqq", "<="),
    **_each("ge geq geqslant geqq", ">="),
    **_each("ne neq", "!="),
    **_each("approx simeq sim thickapprox doteq", "approx"),
    **_each("cup bigcup cupdot sqcup", "union"),
    **_each("cap bigcap", "intersection"),
    **_each("setminus backslash smallsetminus", "without"),
    **_each("Rightarrow Longrightarrow implies iff Leftrightarrow Longleftrightarrow therefore", "implies"),
    **_each("to rightarrow longrightarrow mapsto", "to"),
    **_each("dots ldots cdots dotsc dotsb", "..."),
    **_each("mod pmod", "mod"),
    **_each("land wedge", "and"),
    **_each("lor vee", "or"),
    **_each("overline bar", "overline"),
    **_each("vert Vert |", "|"),
    **_each("lvert lVert", "lvert"),
    **_each("rvert rVert", "rvert"),
    **_each("degree textdegree", "degree"),
    **_each("fint dashint pvint", "int"),
    "lt": "<",
    "gt": ">",
    "colon": ":",
    "prime": "'",
    "%": "%",
    "coloneqq": "=",
    "_": "_",
    "{": "\\{",
    "}": "\\}",
    "lbrace": "\\{",
    "rbrace": "\\}",
    "lbrack": "[",
    "rbrack": "]",
    **{name: name for name in words("sqrt surd pm mp equiv in notin mid over choose bmod circ dot ddot hat tilde")},
    **{name: name for name in words("lfloor rfloor lceil rceil langle rangle int iint iiint oint sum prod lim")},
    **{name: name for name in words("partial forall exists angle triangle atop div")},
}
SIGN_KINDS = {"**": "^", "==": "=", ":=": "=", "=>": "implies", "<=>": "implies", "->": "to", "+-": "pm", "+/-": "pm"}

SPACES = words(", ; : > ! quad qquad enspace thinspace space medspace thickspace negthinspace") | {" ", "\n"}
LAYOUT = words(
    "displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits left right middle big Big bigg Bigg bigl "
    "bigr Bigl Bigr biggl biggr Biggl Biggr bigm Bigm tiny small footnotesize scriptsize normalsize large Large LARGE "
    "huge Huge rm bf it sf cal tt nonumber notag strut mathstrut boxed fbox framebox underline underbrace mathop "
    "mathbin mathrel vec overrightarrow hline noindent hfill allowbreak mleft mright ( ) [ ] $ euro pounds yen "
    "textsterling textdollar num"
)
MATRICES = words("matrix pmatrix bmatrix Bmatrix vmatrix smallmatrix array cases dcases")

ALIASES = {
    **_each("infty infinity Infinity inf oo", "infty"),
    **_each("emptyset varnothing EmptySet", "emptyset"),
    "varepsilon": "epsilon",
    "vartheta": "theta",
    "varrho": "rho",
    "Pi": "pi",
    "PI": "pi",
    "imath": "i",
    "jmath": "j",
}
FUNCTION_WORDS = frozenset(SPELLINGS) | words("lg cbrt Rational pow root det diag Matrix Interval Eq perm nPr cis")
NAMES = FUNCTION_WORDS | frozenset(GREEK.values()) | frozenset(ALIASES) | WORDS
"""What is one name even without a backslash."""

CONNECTIVES = {
    **_each("and And AND und et 和 且 与 及 그리고", "and"),
    **_each("or Or OR oder ou 或 或者 또는", "or"),
    **_each("percent Percent pct", "%"),
    **_each("mod modulo", "mod"),
    "in": "in",
    "plus": "+",
    "minus": "-",
    "equals": "=",
}
SHORT_WORDS = words(
    "is of to the as on it if so no be we do up he all any are but can few for has had how its may new nor not now odd "
    "off old one out own per red see set she six sum ten too two use was way who why yes yet you day men boy age leg "
    "No The All Not Yes One Two Six Ten It If So We He She For"
)
"""English too short to be told from a product of letters by its shape."""

UNIT_LETTERS = frozenset("msghlLNJWVAKCFTMtkHGS")
