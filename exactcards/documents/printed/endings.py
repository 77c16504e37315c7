"""Where the number or the mathematics that ends a sentence begins."""

import re

from exactcards.documents.printed.expressions import parsed, with_times_signs
from exactcards.documents.printed.forms import read
from exactcards.documents.printed.numerals import PLAIN
from exactcards.documents.printed.words import NUMBER_WORD

_PART = re.compile(r"[0-9]+(?:(?:[,.']|\{,\}|\\,)[0-9]+)*|[A-Za-z]+|\S")
_MOST_PARTS = 30  # places at which a form might start
# A form starts with a digit, a sign or one of these words, so no other word need be tried.
_FIRST_WORD = re.compile(
    rf"{NUMBER_WORD}|about|roughly|around|approx(?:imately)?|circa|ca|nearly|almost|close|between|no|not|never|at|up"
    r"|under|below|less|fewer|lower|smaller|over|above|more|greater|higher|larger|exceeds?|exceeding|in|upwards"
    r"|just|slightly|barely|marginally|narrowly|fractionally|a|little|down|falls?|fell|drops?|dropped",
    re.IGNORECASE,
)
# What cannot stand right before a form, since the form would then be the tail of something else.
_JOINED = re.compile(
    r"(?:[A-Za-z0-9/^_\\'万億千百⁰¹²³⁴-⁹]|分の|回に|[0-9][.,)}]|[\^_]\{-?|\^\(?-?|\}\{|\{,\}|\\,|[0-9][eE][-+])\Z"
)
# A whole number after such a word names something, and does not begin a range, a sum or a group of thousands.
_LABEL = re.compile(
    r"(?:\b(?:turn|round|hand|pick|seed|deck|day|week|level|step|case|game|row|table)\s|#)\Z", re.IGNORECASE
)
_LABELLED = re.compile(r"[0-9]+(?:\s[-–—=]?\s?[0-9]|:)")
_ADDS = re.compile(r"\b(?:add|sum|total|round)(?:s|ed|ing|m?ed|m?ing)?\s(?:\w+\s){0,2}\Z", re.IGNORECASE)
# What makes a form the end of something longer, where that cannot be read as a whole.
_CONTINUED = re.compile(
    rf"(?:(?:\d|\b(?:{NUMBER_WORD}))(?:(?:\s[a-z]+)?\s(?:in|out of|per|every)(?:\severy)?|\s(?:over|choose|times))"
    rf"|\b(?:{NUMBER_WORD})(?:\s(?:to|and)|-)|\b(?:hundred|thousand|million|twice|double|minus|negative|sqrt|log|ln)"
    r"|(?:%|/\d+|\.\d+|\b(?:half|thirds?|quarters?|root))\sof|\d\s(?:plus|x)|\b(?:divided|multiplied)\sby|\bto\sthe(?:\spower(?:\sof)?)?"
    r"|[\d)}!%]\s(?:[+/*])|[\d)}!%][/*]|\S\s?(?:[×·⋅÷^±−]|\\(?:times|cdot|div|pm))|\b(?-i:[a-z])\s?[-+/*]|[\d!}]\s?-|\d[.,]\d{3}"
    r"|\b(?:better|worse)\sthan|≠|\d[:(+]\Z|√|\\(?!approx|sim|ldots|dots|to|Rightarrow|rightarrow)[a-z]+[({]?)\s?\Z",
    re.IGNORECASE,
)
_ENDS_OF_PHRASES = ("in", "of", "per", "every", "to", "and", "by", "power", "than", "times", "over", "choose")
# A token is something that an expression can hold, or else prose.
_TOKEN = re.compile(
    r"[-−–+*/×·⋅÷⁄^_!%√(){}\[\].,;'\s\d⁰¹²³⁴-⁹⁻¼-¾⅐-⅞]+|\\[a-z]*"
    r"|(?:sqrt|factorial|binomial|binom|comb|COMBIN|nCr|exp|ln)\(|choose"
    r"|(?<![A-Za-z])[Cx](?![A-Za-z])|(?<=[\d/])e|e(?=\^)"  # as in C(52, 5), 4 x 13, 1/e and e^2
    r"|(?P<prose>[A-Za-z]+|.)"
)
_OPERATOR = re.compile(r"[\d)}!%¼-¾⅐-⅞]\s?(?:[-−–+*/×·⋅÷^⁰¹²³⁴-⁹⁻!C\\]|choose)|[√\\]|[a-zA-Z]\(|\)\(|\d\(|e\^")
_SIDE_BY_SIDE_WITH_A_SPACE = re.compile(
    r"[\d)\]!%]\s+(?:[(\[√]|C\(|\.?\d(?!\d\d\b))|[^\d\s]\s+\d{3}\b(?<![-−–+*/×·⋅÷^,a-z]\s\d{3})"
)
_DASH_AFTER_LABEL = re.compile(r"(?:(?!1\s|100\s)\d+\s[-–]\s[\d.,]+\s?\\?%|\(.*\)\s[-–]\s[\d.,]+\s?\\?%|\d+\s–\s.*)")


def _is_label(text: str, at: int) -> bool:
    return bool(_LABELLED.match(text, at) and _LABEL.search(text[max(0, at - 12) : at]))


def _may_start(plain: str, at: int) -> bool:
    first, before = plain[at], plain[max(0, at - 5) : at]
    if (first.isalnum() or first in ".-–+") and _JOINED.search(before):
        return False
    if first in "([" and before[-1:].isalpha() and before.isascii():  # the argument of a function
        return False
    if first.isdigit() and before.endswith(".") and not before[-2:-1].isalpha():
        return False
    is_dash_or_arrow = (first in "-–" and before.endswith(("-", "–"))) or (first == ">" and before.endswith(("-", "=")))
    adds_up = plain.startswith("up to", at) and _ADDS.search(plain[max(0, at - 40) : at])
    return not (is_dash_or_arrow or adds_up or _is_label(plain, at))


def form_starts(text: str, decimal: str | None, latest: int | None = None) -> list[int]:
    """Return where each printed form that ends a text starts, the longest first, and none after `latest`.

    >>> form_starts("It is about 1 in 46", None)
    [6, 12, 17]
    """
    plain = text.translate(PLAIN)
    starts: list[int] = []
    misses = 0  # of words in a row that no form could hold
    for part in reversed(list(_PART.finditer(plain))[-_MOST_PARTS:]):
        at, is_word = part.start(), part[0].isascii() and part[0].isalpha()
        if is_word and not _FIRST_WORD.fullmatch(part[0]):
            if (misses := misses + 1) > 4:
                break
            continue
        misses = 0
        if part[0] in ",;:*" or (latest is not None and at > latest):
            continue
        lone_dash = not plain[at:].strip("-–—")
        if (not lone_dash or not plain[:at].strip()) and _may_start(plain, at) and read(text[at:], decimal):
            starts.append(at)
    return starts[::-1]


def expression_start(text: str, latest: int | None = None) -> int | None:
    """Return where the longest expression that ends a text starts, if one with an operator does by `latest`.

    In a sentence a space never multiplies, and the dash of "20 - 57.6%" follows a label.

    >>> expression_start("On turn 3 (1 - 2/3) × 4!"), expression_start("Lands 20 - 57.6%")
    (10, None)
    """
    after_prose = next((token.end() for token in reversed(list(_TOKEN.finditer(text))) if token["prose"]), 0)
    text = with_times_signs(text)
    for part in _PART.finditer(text, after_prose):
        at, rest = part.start(), text[part.start() :]
        if (latest is not None and at > latest) or not _OPERATOR.search(rest):
            break
        spaced_sign = re.match(r"[-–+]\s", rest)
        if spaced_sign or _DASH_AFTER_LABEL.fullmatch(rest) or _SIDE_BY_SIDE_WITH_A_SPACE.search(rest):
            continue
        if _may_start(text, at) and not rest.startswith("x") and parsed(rest):
            return at
    return None


def is_continued(text: str, start: int) -> bool:
    """Return whether what stands before some place makes the rest the tail of something longer."""
    before = text[max(0, start - 40) : start]
    # After "1 - " comes a subtraction, and after "20 - " what belongs to a label.
    if re.search(r"\d\s[-–]\s\Z", before):
        return bool(re.search(r"(?<![\d.,])1\s[-–]\s\Z", before) and not _LABEL.search(before[:-4]))
    if before.endswith(("n't ", "n’t ")) or (before.endswith("not ") and text.startswith("nearly", start)):
        return True
    glued_to_a_number = re.search(r"\d\s?\Z", before) and re.match(r"(?:over|under|[-−+<>])", text[start:])
    # Only a phrase such as "3 hands out of" reaches far back, and a search of the last few characters is much faster.
    is_phrase = before.lower().rstrip().endswith(_ENDS_OF_PHRASES)
    return bool(glued_to_a_number or _CONTINUED.search(before, 0 if is_phrase else max(0, len(before) - 12)))
