"""Chances that are written in words, such as "one in six" and "nine times out of ten"."""

import re

_UP_TO_NINETEEN = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_UP_TO_NINETEEN.split(), 1)} | {"a": 1, "once": 1, "twice": 2}
_SMALL |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_LARGE = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

NUMBER_WORD = "|".join([*(word for word in _SMALL if word != "a"), "hundred", *_LARGE])
_ANY_NUMBER_WORD = re.compile(rf"\b(?:{NUMBER_WORD})\b", re.IGNORECASE)
_ONES, _SCALE = "|".join(_UP_TO_NINETEEN.split()[:9]), "|".join(_LARGE)
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[-\s](?:{_ONES}))?|{_UP_TO_NINETEEN.replace(' ', '|')})"
_BELOW_1000 = rf"(?:(?:a|{_ONES})[-\s]hundred(?:\s(?:and\s)?{_BELOW_100})?|{_BELOW_100})"
_NUMBER = rf"(?:(?:a|{_BELOW_1000})[-\s](?:{_SCALE})(?:\s{_BELOW_1000})?|{_BELOW_1000}|once|twice)\b"
_DIGITS = r"[0-9][0-9,.]*"
_CHANCE = re.compile(
    rf"\b(?P<first>{_NUMBER}|{_DIGITS})"
    r"(?P<link>(?:\s[a-z]{3,12})?\s(?:(?:in|out\sof|per)\s(?:every\s)?|every\s)|-in-|\sto\s|-to-)"
    rf"(?P<second>{_NUMBER}|{_DIGITS})|\b(?P<share>{_NUMBER})(?=\sper\s?cent)",
    re.IGNORECASE,
)


def _number(words: str) -> str:
    if words[0].isdigit():
        return words
    done = group = 0
    for word in re.split(r"[-\s]", words.casefold()):
        if word in _LARGE:
            done, group = group * _LARGE[word], 0
        else:
            group = group * 100 if word == "hundred" else group + _SMALL.get(word, 0)
    return str(done + group)


def in_digits(text: str) -> str:
    """Return a text with the numbers of any chance in it written in digits. A lone number word is left.

    >>> in_digits("about one in a million"), in_digits("nine times out of twenty-one"), in_digits("six")
    ('about 1 in 1000000', '9 times out of 21', 'six')
    """

    def spelt(match: re.Match[str]) -> str:
        if match["share"]:
            return _number(match["share"])
        return _number(match["first"]) + match["link"] + _number(match["second"])

    return _CHANCE.sub(spelt, text) if _ANY_NUMBER_WORD.search(text) else text
