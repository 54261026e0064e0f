"""A yes or no that is given as a statement: to "Does it converge?", "the series diverges" is a no."""

import re

from mathgate.grading.question import Question
from mathgate.grading.text.clauses import is_refusal
from mathgate.grading.text.latex import masked, plain, squeezed
from mathgate.grading.text.rules import anywhere
from mathgate.grading.text.words import prose_words
from mathgate.maths.syntax.vocabulary import words

_EMPTY_WORDS = words(
    "is are was be does do did has have can will the a an of to in on for by at it its this that or not and so if true "
    "false number function series sequence set integer statement everywhere always answer yes no whether given"
)
_OPPOSITES = [("converg", "diverg"), ("even", "odd"), ("prime", "composit"), ("commut", "noncommut")]
_NEGATIVE_PREFIXES = ("non-", "non", "un", "in", "im", "ir", "dis")

_POLAR = anywhere(
    "a question that takes a yes or a no",
    r"(?:(?:^|[,:.] )(?:is|are|does|do|did|can|could|will|must|has|have)\b(?=.*\?)"
    r"|\b(?:determine|decide|state|check|tell)(?: \w+)? (?:whether|if)(?: or not)?"
    r"|true or false[:?.,]) (?P<claim>.+)",
    yes="does the series converge?",
    no="what does it converge to?",
)
_ASKS_TRUTH = anywhere("a request for true or false", r"true or false|yes or no", yes="true or false?", no="is it odd?")
_NOT = anywhere(
    "a negation", r"\b(?:not|never|no|cannot|neither|fails? to)\b|n['’]t\b", yes="it doesn't", no="it is nothing new"
)
_UNSURE = anywhere(
    "a word by which a statement answers less than was asked",
    r"\b(?:if|whether|may|might|perhaps|maybe|probably|some|sometimes|only|unless|when|suppose|assume|or|need"
    r"|necessarily|would|unclear|know|show|determine|check)\b|\?",
    yes="it may converge",
    no="it does converge",
)
_CLAUSE_BREAK = anywhere(
    "the end of a clause", r"[,;] | (?:so|thus|hence|because|since|as|and|but) ", yes="odd, so prime", no="also prime"
)
_ADVERB = anywhere(
    "an adverb that makes another property of the next word",
    r"\b(?!clearly|certainly|definitely|consequently)([a-z]+ly|almost|semi|quasi)[ -]$",
    yes="it is neutrally ",
    no="it is clearly ",
)
_ASKS_POSSIBILITY = anywhere(
    "a closing question about what can be",
    r"(?:^|[.,:] )(?:is it possible|can|could|do(?:es)? there exist|(?:is|are) there)\b(?:(?!\bnot?\b)[^.?])*\?\s*$",
    yes="can it be done?",
    no="can it not be done?",
)
_POSSIBILITY = anywhere(
    "a clause that ends by saying that it can or cannot be",
    r"(?:(?P<no>impossible|not possible|can(?:not|'t| never)(?: be [a-z]+ed| be done| do (?:so|it))?"
    r"|do(?:es)? not exist|no such[a-z ]{1,30} exists?)"
    r"|\bpossible|\bcan(?: be [a-z]+ed| be done| do (?:so|it))?|\bexists?)\W*$",
    yes="such a tiling is impossible.",
    no="it is possible to lose",
)
_VERDICT = anywhere(
    "a ruling on the statement itself",
    r"\b(?:statement|claim|assertion|proposition) (?:is |does )?(?P<no>not |in)?(?:correct|valid|right|holds?)\W*$",
    yes="the claim does not hold.",
    no="the claim holds for n = 1",
)


def stated_truth(sentence: str, question: Question) -> bool | None:
    """None unless the sentence plainly affirms or denies the very thing that the question's own words ask."""
    sentence = plain(sentence[-400:]).lower()
    if _UNSURE.find(sentence):
        return None
    if ruling := _VERDICT.find(sentence):
        return not ruling["no"]
    if (possible := stated_possibility(sentence, question)) is not None:
        return possible
    claim = _claim_in(question)
    answers = {_answers(clause, claim, question) for clause in _CLAUSE_BREAK.split(sentence)} - {None}
    return answers.pop() if len(answers) == 1 else None


def stated_possibility(sentence: str, question: Question) -> bool | None:
    """To "Is it possible?", "impossible" is a no."""
    clause = _CLAUSE_BREAK.split(sentence)[-1]
    found = _POSSIBILITY.find(clause)
    if not found or _NOT.find(clause, 0, found.start()) or is_refusal(clause) or not question.says(_ASKS_POSSIBILITY):
        return None
    return not found["no"]


def _claim_in(question: Question) -> str:
    """What the question asks about, without its auxiliary verb."""
    for sentence in reversed(question.sentences[-3:]):
        if found := _POLAR.find(sentence):
            return plain(found["claim"]).strip("?")
    statements = [sentence for sentence in question.sentences if not _ASKS_TRUTH.find(sentence)]
    return plain(statements[-1]) if statements and question.says(_ASKS_TRUTH) else ""


def _answers(clause: str, claim: str, question: Question) -> bool | None:
    predicate, rest = _predicate(claim)
    if not predicate or " or " in claim.removesuffix(" or not"):
        return None
    for found in re.finditer(r"[a-z][a-z-]+", clause):
        adverb = _ADVERB.find(clause, 0, found.start())
        agrees = None if adverb and adverb[1] not in claim else _agrees(found[0], predicate)
        if agrees is not None and _is_same_subject(clause[: found.start()], clause[found.end() :], rest, question):
            negations = len(list(_NOT.find_all(clause))) + len(list(_NOT.find_all(claim.removesuffix(" or not"))))
            return agrees == (negations % 2 == 0)
    return None


def _predicate(claim: str) -> tuple[str, str]:
    """Its last word that carries meaning, and what follows that."""
    starts = {found.start() for found in prose_words(masked(claim))}
    found = [one for one in re.finditer(r"[a-z][a-z-]+", claim) if one[0] not in _EMPTY_WORDS]
    found = [one for one in found if (one.start() in starts or "-" in one[0]) and one[0] != "than"]
    return (found[-1][0], claim[found[-1].end() :]) if found else ("", "")


def _stem(word: str) -> str:
    return re.sub(r"(?:e?s|ent|ed|ing|e)$", "", word) if len(word) > 5 else word.removesuffix("s")


def _agrees(word: str, predicate: str) -> bool | None:
    """True for the same word, False for its opposite, and None for any other."""
    first, second = sorted((_stem(word), _stem(predicate)), key=len)
    if first == second:
        return True
    is_opposite = any({first, second} == set(pair) for pair in _OPPOSITES)
    return False if is_opposite or any(second == prefix + first for prefix in _NEGATIVE_PREFIXES) else None


def _is_same_subject(before: str, after: str, asked_after: str, question: Question) -> bool:
    """The clause may leave things out, but brings in no formula that the question lacks, or has elsewhere."""
    formulas = re.findall(r"[0-9]+|(?<![\w\\'’])[b-z](?![\w'’])'*", before)
    if not all(formula in question.lowered for formula in formulas):
        return False
    tokens = set(re.findall(r"\w+", after)) - _EMPTY_WORDS
    return all(token in squeezed(asked_after) for token in tokens)
