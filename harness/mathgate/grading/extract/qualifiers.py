"""Words that keep a marked value from being the plain answer: a case, a bound, an example or a family."""

from mathgate.grading.extract.pick import INFERENCE, is_counted
from mathgate.grading.question import Question
from mathgate.grading.text.clauses import ANOTHER_CASE, introduces_value
from mathgate.grading.text.latex import masked
from mathgate.grading.text.mentions import NUMERAL, Mention, mentions
from mathgate.grading.text.rules import anywhere, opening, whole
from mathgate.grading.text.units import QUALIFIERS

_FAMILY = anywhere(
    "words that make a value one of many, or a guess",
    r"(?i)(?:\b(?:all|any|some)(?: (?!is|are)[a-z]+){0,2}|\b(?:every|each)(?: [a-z]*[a-rt-z]){0,2}"
    r"|\be\.g\.|for (?:example|instance)|such as|\bincluding"
    r"|\bbetween|\bup to|\bbelow|\babove|\bunder|\bover|\bmaybe|\bperhaps|\bpossibly|\bmight be|\bmay be|\bcould be"
    r"|\b(?:times|plus|minus|negative|twice|double|triple|of|from|excluding|without))[\s,:]*$",
    yes="all odd ",
    no="all told there are ",
)
_NAMES_A_RESULT = anywhere(
    'an "of" that only names the result',
    r"(?i)\b(?:total|sum|product|maximum|minimum|value|area|volume|length|probability|rate|speed|cost|average|profit"
    r"|distance|height|radius|ratio|remainder|difference|perimeter|angle) of $",
    yes="a total of ",
    no="a third of ",
)
_AT_LEAST = anywhere("a lower bound", r"(?i)\bat least $", yes="needs at least ", no="the least ")
_AT_MOST = anywhere("an upper bound", r"(?i)\bat most $", yes="holds at most ", no="the most ")
_ASKS_LEAST = anywhere("a question about a minimum", r"least|minim|smallest|fewest", yes="the least n", no="the last n")
_ASKS_MOST = anywhere(
    "a question about a maximum", r"most|maxim|largest|greatest", yes="the largest n", no="the last n"
)
_CASE = anywhere(
    "words that limit a value to one case",
    r"(?i)\b(?:if|when|for|where)\b[^.;]{0,30}\b(?:odd|even|prime)\b|\b(?:otherwise|unless|except|provided)\b",
    yes="7 when n is even",
    no="7 when x = 2",
)
_OPERATION = opening(
    "words that go on to change or doubt the value",
    r"(?i)[\s,]*(?:[a-z]+ )?(?:if|or|but|times (?:the|its|as|\\\()|plus|minus|squared|cubed|factorial"
    r"|thirds|fourths|fifths"
    r"|and (?:so on|more|above|up|its|all)|is (?:too|wrong|not)"
    r"|maybe|perhaps|possibly|probably|at (?:least|most))(?![a-z])",
    yes=" times the radius",
    no=" times in all",
)
_RIVAL = anywhere(
    "words that set another value beside it",
    r"(?i)\b(?:also|as well as|together with|versus|vs|instead use|wait|or)\b[\s,.:(\\]*-?[0-9]",
    yes=" as well as 7",
    no=", which has 7 divisors",
)
_ASIDE = anywhere(
    "a remark in brackets that changes or doubts the value",
    r"(?i)^[^(]{0,30}\(\W*(?:at (?:least|most)|(?:in )?(?:thousand|million|billion)s?\W*\)|squared|cubed|negative|or\b"
    r"|[^()]*\b(?:may|maybe|might|wrong|guess)\b"
    r"|(?:rejected|extraneous|invalid)\W*\))",
    yes=" (at least)",
    no=" (at x = 2)",
)
_SIDE_NOTE = whole(
    "what a value counts, and then a note on where it comes from",
    r"(?is)(?: [^\W\d]+){0,3}(?:[,;]? ?\(?(?:with [^a-z]*[0-9][^.]*left(?: over)?|(?:and |which )?(?:is )?"
    r"(?:(?:attained|achieved|occurs|occurring|obtained|reached"
    r"|for example|e\.g\.|namely|since|because)\b|at |when ).*)"
    r"| \((?:[a-z]+ ){2}[^()]*(?:\\\(.*\\\)[^()]*)?\))\W*",
    yes=", attained at x = 3",
    no=" from 9",
)
_NAMED_AFTER = opening(
    "words that call a value the answer",
    r" is the (?:answer|only|least|m(?:in|ax)imum|[a-z]{3,}est|required|desired|number of)\b",
    yes=" is the smallest",
    no=" is the first term",
)
_DANGLING = whole(
    "a few words that end on a preposition", r"(?i)(?:[a-z]+ ){0,2}(?:by|to|than|into) ", yes="add to ", no="it is "
)


def is_qualified(value: Mention, sentence: str, question: Question) -> bool:
    after = sentence[value.end :]
    if _CASE.find(masked(sentence)) or _OPERATION.find(after) or _ASIDE.find(after):
        return True
    if ANOTHER_CASE.find(after) or _RIVAL.find(after):
        return True
    if value.start == 0 and "=" not in value.text:  # no words assert it, so those after it must be known to be harmless
        return not _is_harmless(after)
    if _is_one_of_several(value, sentence, question):
        return True
    is_part_of_equation = value.text.startswith("\\(+") and "=" in value.text  # length + 5 = 70
    return is_part_of_equation or _is_bound_or_family(value, question)


def _is_harmless(after: str) -> bool:
    return bool(_NAMED_AFTER.find(after) or (_SIDE_NOTE.find(after) and QUALIFIERS.isdisjoint(after.split()[:3])))


def _is_one_of_several(value: Mention, sentence: str, question: Question) -> bool:
    """As the 3 is in "5 feet 3 inches": other new values stand beside it, and nothing makes it their result."""
    if "=" in value.text or introduces_value(value.before) or INFERENCE.find(sentence, 0, value.start):
        return False
    given = set(NUMERAL.compiled.findall(question.text))
    new = [one for one in mentions(sentence) if not (one.denied or one.is_premise or given.issuperset(one.numerals))]
    return any(one.start != value.start for one in new) and not is_counted(value, sentence, question)


def _is_bound_or_family(value: Mention, question: Question) -> bool:
    before = value.before[-60:]
    if _AT_LEAST.find(before):
        return not question.says(_ASKS_LEAST)
    if _AT_MOST.find(before):
        return not question.says(_ASKS_MOST)
    if before.endswith("of ") and "=" in value.text:  # 45% of 80 = 36
        return False
    return bool(_DANGLING.find(value.before) or (_FAMILY.find(before) and not _NAMES_A_RESULT.find(before)))
