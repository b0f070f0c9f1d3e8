"""Typed text, made plain enough for the parsers."""

import re
import unicodedata

from core.errors import Refusal

NUMBER = r"(?:[0-9]{1,6}(?:\.[0-9]{1,12})?|\.[0-9]{1,12})(?![0-9])"
_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict.fromkeys("‘’", "'"),
        **dict.fromkeys('`"“”\u200b\u200c\u200d\ufeff', ""),
        "\n": ",",
        "⅓": " 1/3",  # Unicode's own folding would make 6⅓ into 61/3.
        "⅔": " 2/3",
        "½": ".5",
    }
)


def tidy(text: str, *, limit: int, example: str) -> str:
    """Return the text in lower case with plain dashes and single spaces. Refuse it if empty or past the limit."""
    if len(text) > limit:
        raise Refusal(f"That is longer than {limit} characters. Try {example}.")
    plain = " ".join(unicodedata.normalize("NFKC", text.strip().translate(_PLAIN)).lower().split()).rstrip(".!? ")
    if not plain:
        raise Refusal(f"There is nothing to read there. Try {example}.")
    return plain[: 2 * limit]  # Folding can turn one character into eighteen.


def unaccented(text: str) -> str:
    """Return the text without accents or case."""
    plain = text.casefold()
    if plain.isascii():
        return plain
    letters = unicodedata.normalize("NFKD", plain.replace("´", ""))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def quote(text: str, limit: int = 40) -> str:
    """Return somebody's text as a short code span, for a refusal."""
    shown = " ".join("".join(c if c.isprintable() and c != "`" else " " for c in text[: 4 * limit]).split())
    return f"`{shown[: limit - 1]}…`" if len(shown) > limit else f"`{shown or '?'}`"


def without(words: str, text: str) -> str:
    """Blank out each whole word that matches the pattern."""
    return re.sub(rf"(?<![a-z])(?:{words})(?![a-z])", " ", text)


def with_digits(text: str) -> str:
    """Write the numbers below a hundred as digits."""
    units, tens = _NUMBER_WORDS.split(), _TENS.split()

    def digits(found: re.Match[str]) -> str:
        words = filter(None, found.groups())
        return str(sum(units.index(word) if word in units else 20 + 10 * tens.index(word) for word in words))

    return re.sub(rf"\b(?:({'|'.join(tens)})(?:-({'|'.join(units[1:10])}))?|({'|'.join(units)}))\b", digits, text)
