"""Text to tokens. Layout is dropped here, so the parser sees only what carries meaning."""

import re
from dataclasses import dataclass

from mathgate.errors import MathgateError
from mathgate.maths.syntax import vocabulary as known
from mathgate.maths.syntax.normalise import normalise
from mathgate.maths.syntax.special_spellings import name_hypergeometric

MAX_TOKENS = 20_000
TOUCHING, SPACED, WIDE = 0, 1, 2


class ParseError(MathgateError):
    """The text is not mathematics that the parser can read in full."""

    def __init__(self, problem: str, text: str = "", position: int = 0) -> None:
        rest = text[position : position + 24]
        where = f" at character {position + 1} ({rest!r})" if rest else " at the end" if text else ""
        super().__init__(problem + where)


@dataclass(slots=True)
class Token:
    """`kind` is number, name, word (prose or a unit), begin, end, eof, or the operator itself."""

    kind: str
    text: str
    position: int
    gap: int = TOUCHING
    """What came before it: nothing, white space, or a space that LaTeX would print."""


_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<number>[0-9]+(?:\.[0-9]+|\.(?=[/*]))?|\.[0-9]+)
    |(?P<module>(?:math|sympy|numpy|np|sp|cmath)\.(?=[A-Za-z]))
    |(?P<letters>[A-Za-z]++(?![À-ÖØ-öø-ɏ]))
    |(?P<font>\\(?P<face>text(?:rm|bf|it|sf|tt|normal|up)?|mbox|hbox|emph|math(?:rm|bf|it|sf|tt|cal|scr|frak)
        |operatorname\*?|boldsymbol|bm)\s*\{{)
    |(?P<roman>\{{\\(?:rm|bf)\s+(?P<roman_name>[A-Za-z]+)\s*\}})
    |(?P<dropped>\\(?:[vh]?phantom|color|textcolor|tag\*?|label|[hv]space\*?)\s*{_GROUP}|\\tag\s*[0-9]
        |\\rule\s*{_GROUP}\s*{_GROUP}
        |\\(?:left|right)\s*\.|\\(?:math(?:rm|bf|it|sf|cal|scr)|operatorname|boldsymbol|bm)(?![A-Za-z])|[$€£¥₹₩])
    |(?P<sized>\{{\\(?:large|Large|LARGE|huge|Huge|displaystyle)\s*\\(?P<sized_name>i+nt|sum|prod)\}})
    |(?P<bar>\\(?P<side>left|right|middle|[bB]igg?[lrm])\s*(?:\\?\||\\[vV]ert(?![A-Za-z])))
    |(?P<blackboard>\\(?:mathbb|Bbb)\s*(?:\{{\s*[A-Z]\s*\}}|[A-Z]))
    |(?P<environment>\\(?P<edge>begin|end)\s*\{{(?P<environment_name>[A-Za-z]+)(?:\*\}}\[[lcr]\]|\*?\}}))
    |(?P<row>\\\\(?:\[[0-9.]+[a-z]{{2}}\])?)
    |(?P<command>\\(?:[A-Za-z]+|.))
    |(?P<script>[^\W\d_](?:[^\W\d_]|[\u0900-\u0963\u0970-\u0eff])*)
    |(?P<sign>\*\*|<=>|<=|>=|==|=>|->|:=|(?<=\s)!=|\+/-|\.\.\.+|.)""",
    re.VERBOSE | re.DOTALL,
)
_BRACES = re.compile(r"\\.|[{}]", re.DOTALL)
_COLUMNS = re.compile(r"\s*(?:\{[lcr| @{}]{0,40}?\}|[lcr])")
_EXPONENT = re.compile(r"[eE][+-]?[0-9]{1,4}(?![0-9.A-Za-z^])")
_GROUPED = re.compile(r"(?:(?:\{,\}|,\\!|\\[, ;]|[ ~]) ?[0-9]{3}(?![0-9]))+(?:\.[0-9]+)?")
_COMMA_GROUPED = re.compile(r"(?:,[0-9]{3})+(?:\.[0-9]+)?(?!,?[0-9])")
_BRACED_COMMA = re.compile(r"\{,\}([0-9]+)")
_LEADING_GROUP = re.compile(r"[1-9][0-9]{0,2}")
_NOT_DIGITS = re.compile(r"[^0-9.]")
_EMBEDDED = re.compile(r"(arcsin|arccos|arctan|sqrt|sinh|cosh|tanh|sin|cos|tan|cot|sec|csc|log|ln|exp|pi|theta)")
_DIFFERENTIALS = re.compile(r"d[r-z]$")
_GLUED = re.compile(r"(sin|cos|tan|cot|sec|csc|log|ln|pi)[a-z]")
_NOUN = re.compile(r"[B-Zb-z][aeiou][a-z]")
_VOWEL = re.compile(r"[aeiou]|.y$", re.IGNORECASE)
_OPERAND_AHEAD = re.compile(r"\}?\s*(?:[({^_\[]|\\(?!text|mathrm|[,;)\]])|[0-9A-Za-z](?![A-Za-z]))")
_CONTINUES = frozenset(
    ("+", "-", "*", "/", "=", "<", ">", "<=", ">=", "approx", "equiv", "implies", ",", ";", "or", "and")
)
_OPENERS = frozenset(("(", "[", "\\{", "langle"))
_CLOSERS = frozenset((")", "]", "\\}", "rangle"))


def closing_brace(text: str, start: int) -> int | None:
    """The index of the brace that closes the group whose content begins at `start`."""
    depth = 1
    for found in _BRACES.finditer(text, start):
        if found[0] == "{":
            depth += 1
        elif found[0] == "}":
            depth -= 1
            if depth == 0:
                return found.start()
    return None


def tokenize(text: str, *, thousands: bool = True, units: bool = True) -> tuple[str, list[Token]]:
    """The normalised text and its tokens, which end with one of kind eof."""
    text = name_hypergeometric(normalise(text))
    return text, _Lexer(text, thousands, units).run()


class _Lexer:
    def __init__(self, text: str, thousands: bool, units: bool) -> None:
        self.text, self.thousands, self.units = text, thousands, units
        self.tokens: list[Token] = []
        self.start = self.position = self.gap = self.brackets = 0
        self.braces: list[tuple[str, bool]] = []  # for each open brace: the face outside it, and whether it is a token
        self.face = ""
        self.environments: list[bool] = []  # whether each has rows and columns that matter
        self.line_broken = False

    def run(self) -> list[Token]:
        text, match = self.text, _TOKEN.match
        if len(text) > 5 * MAX_TOKENS:
            raise ParseError(f"it is longer than the limit of {5 * MAX_TOKENS:,} characters")
        while found := match(text, self.position):
            self.start, self.position = found.span()
            group = found.lastgroup
            if group == "space":
                self.gap = self.gap or SPACED
            elif group == "sign":
                self.sign(found[0])
            elif group == "number":
                self.number(found[0])
            elif group == "letters":
                self.letters(found[0])
            elif group == "command":
                self.command(found[0][1:])
            else:
                self.rare(found)
        if len(self.tokens) > MAX_TOKENS:
            raise ParseError(f"it is longer than the limit of {MAX_TOKENS:,} tokens")
        if any(not visible for _, visible in self.braces):
            raise ParseError("a brace is not closed", text, len(text))
        self.tokens.append(Token("eof", "", len(text)))
        return self.tokens

    def emit(self, kind: str, text: str = "") -> None:
        if self.line_broken:
            # A line break separates two statements unless an operator carries one across it.
            self.line_broken = False
            if self.tokens and kind not in _CONTINUES and kind not in _CLOSERS and self.last() not in _CONTINUES:
                self.tokens.append(Token(",", ",", self.start))
        if kind in _OPENERS:
            self.brackets += 1
        elif kind in _CLOSERS:
            self.brackets -= 1
        self.tokens.append(Token(kind, text or kind, self.start, self.gap))
        self.gap = TOUCHING

    def last(self) -> str:
        return self.tokens[-1].kind if self.tokens else ""

    def sign(self, sign: str) -> None:
        if sign == "{":
            self.braces.append((self.face, True))
        elif sign == "}" and self.braces:
            self.face, visible = self.braces.pop()
            if not visible:
                return
        elif sign == "~" or (sign == "&" and not any(self.environments[-1:])):
            self.gap = WIDE
            return
        self.emit("..." if sign.startswith("...") else known.SIGN_KINDS.get(sign, sign))

    def number(self, digits: str) -> None:
        text = self.text
        following = text[self.position : self.position + 1]
        if following and following in ",{\\ ~" and self.last() not in ("^", "_", "frac") and "." not in digits:
            grouped = None
            if _LEADING_GROUP.fullmatch(digits):
                grouped = _GROUPED.match(text, self.position)
                listed = self.brackets > 0 or (self.last() == "," and self.gap == TOUCHING)
                # No item of a list starts with a zero, so [1,000, 2,000] has two items.
                if not grouped and self.thousands and (not listed or text.startswith(",0", self.position)):
                    grouped = _COMMA_GROUPED.match(text, self.position)
            if grouped:
                digits, self.position = digits + _NOT_DIGITS.sub("", grouped[0]), grouped.end()
            elif comma := _BRACED_COMMA.match(text, self.position):
                digits, self.position = f"{digits}.{comma[1]}", comma.end()
        elif following in ("e", "E") and (exponent := _EXPONENT.match(text, self.position)):
            # 2e-1 and 3e+2 usually involve Euler's number; 2.5e-1, 1e-3, 2e-05 and 3e8 do not.
            power = exponent[0][1:]
            small_sum = following == "e" and digits.isdigit() and digits != "1" and len(power) == 2 and power[0] in "+-"
            if not (small_sum and power[1] in "12"):
                digits, self.position = digits + exponent[0].lower(), exponent.end()
        self.emit("number", digits)

    def letters(self, run: str) -> None:
        if len(run) == 1:
            self.emit("word" if self.face and self.is_upright_unit(run) else "name", run)
        elif run in known.CONNECTIVES:
            self.emit(known.CONNECTIVES[run], run)
        elif run in known.NAMES:
            clashes = run in ("min", "sec", "arcsec", "sign", "root", "choose", "re", "im")
            alone = clashes and not _OPERAND_AHEAD.match(self.text, self.position)
            self.emit("word" if alone else "name", known.ALIASES.get(run, run))
        elif self.face.startswith("operatorname"):
            self.emit("name", run)
        elif self.face in ("text", "mathrm") and not (run[0] == "d" and len(run) == 2 and self.has_integral()):
            self.emit("name" if self.is_called() else "word", run)
        elif (run in known.SHORT_WORDS and not self.is_in_formula()) or self.is_counted_noun(run):
            self.emit("word", run)
        else:
            self.product_or_word(run)

    def product_or_word(self, run: str) -> None:
        pieces = _EMBEDDED.split(run)
        loose = "".join(pieces[::2])
        if len(pieces) > 1:
            is_word = len(loose) > 3 or bool(_VOWEL.search(loose.replace("a", "").replace("i", "")))
            is_word |= run == "cost" and self.last() != "number"
        else:
            is_word = len(run) > 3 and bool(_VOWEL.search(run)) and run.lower() not in "abcdefgh uvwxyz ijklmn"
            is_word = is_word and not (run.isupper() and len(run) < 5)
        if is_word and not (_DIFFERENTIALS.search(run) and self.has_integral()):
            self.emit("name" if self.is_called() else "word", run)
            return
        for index, piece in enumerate(pieces):
            for name in [piece] if index % 2 else piece:
                self.emit("name", name)
                self.start += len(name)

    def is_in_formula(self) -> bool:
        """Whether the letters just read are a product even if they spell a word, as in e^{it} and be^x."""
        return bool(self.braces) or self.text.startswith(("^", "_"), self.position) or self.last() in ("(", "-")

    def is_counted_noun(self, run: str) -> bool:
        """The "Day" of "15 Day" and the "cup" of "1 cup"."""
        return (
            self.last() in ("number", "}")
            and self.gap != TOUCHING
            and bool(_NOUN.fullmatch(run))
            and run not in ("bac", "cab", "pir", "pix")
        )

    def is_called(self) -> bool:
        return self.text[self.position : self.position + 8].lstrip("}").startswith(("(", "_", "\\left("))

    def has_integral(self) -> bool:
        return "int" in self.text

    def is_upright_unit(self, letter: str) -> bool:
        if not self.units or self.face not in ("text", "mathrm"):
            return False
        if self.last() == "word":
            return True
        follows_value = self.last() in ("number", "}", ")", "]", "end", "rangle", "circ", "degree", "name", "/")
        return follows_value and letter in known.UNIT_LETTERS and not self.is_called()

    def command(self, name: str) -> None:
        if kind := known.COMMAND_KINDS.get(name):
            self.emit(kind, name if kind == "mod" else "")
        elif name in known.SPACES:
            self.gap = self.gap if name == "!" else WIDE
        elif name in ("AA", "ohm"):
            self.emit("word", name)
        elif name not in known.LAYOUT:
            if not name.isalpha():
                raise ParseError("unknown command", self.text, self.start)
            if name not in known.NAMES and (glued := _GLUED.fullmatch(name)):  # \cotx, once spaces were stripped
                name, self.position = glued[1], self.position - 1
            self.emit("name", known.ALIASES.get(name, name))

    def rare(self, found: re.Match[str]) -> None:
        group = found.lastgroup
        if group == "font":
            # After a script the braces group what is in them; elsewhere they only end the face.
            visible = self.last() in ("^", "_")
            if visible:
                self.emit("{")
            self.braces.append((self.face, visible))
            self.face = "text" if found["face"].startswith(("text", "mbox", "hbox", "emph")) else found["face"]
        elif group == "roman":
            braced = self.last() in ("^", "_", "frac")
            name = found["roman_name"]
            if braced:
                self.emit("{")
            outer, self.face = self.face, "mathrm"
            self.letters(name)
            self.face = outer
            if braced:
                self.emit("}")
        elif group == "sized":
            self.emit(found["sized_name"])
        elif group == "bar":
            side = found["side"]
            self.emit("lvert" if side == "left" or side[-1] == "l" else "mid" if side[-1] in "em" else "rvert")
        elif group == "blackboard":
            self.emit("name", "mathbb" + found[0].rstrip("} ")[-1])
        elif group == "environment":
            self.environment(found["edge"], found["environment_name"])
        elif group == "row":
            if any(self.environments[-1:]):
                self.emit("\\\\")
            else:
                self.line_broken = True
        elif group == "script":
            self.emit(known.CONNECTIVES.get(found[0], "word"), found[0])

    def environment(self, edge: str, name: str) -> None:
        has_cells = name in known.MATRICES
        if edge == "begin":
            self.environments.append(has_cells)
            if name in ("array", "alignat") and (columns := _COLUMNS.match(self.text, self.position)):
                self.position = columns.end()
        elif self.environments:
            self.environments.pop()
        self.line_broken = False
        if has_cells:
            self.emit(edge, name)
