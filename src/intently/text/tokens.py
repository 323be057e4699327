"""Text to tokens, and tokens to terms.

A token is a word or a full stop, which stands for any punctuation. A word that follows the one
before without a space starts with its joiner, so a run of tokens can be spelled as it was written.
Scripts without spaces give overlapping pairs of characters.
"""

import re
import string
import unicodedata
from collections.abc import Sequence
from itertools import compress, count
from operator import not_

import numpy as np
import Stemmer

from intently.bounded_cache import remembering
from intently.text import stopwords

MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_HIRAGANA, _KATAKANA = "\u3041-\u309f", "\u30a1-\u30fa\u30fc-\u30ff"
_HAN, _HANGUL, _THAI_LAO = "\u3005\u3400-\u9fff\uf900-\ufaff", "\uac00-\ud7af", "\u0e01-\u0edf"
_UNSPACED_SCRIPTS = (_HIRAGANA, _KATAKANA, _HAN, _HANGUL, _THAI_LAO)
UNSPACED = "".join(_UNSPACED_SCRIPTS)
SOFT_HYPHEN = "\u00ad"

_OVERLAP = "<"  # this pair starts with the last character of the pair before
_TOUCH = "+"  # a change of script with no space between
_JOINERS = "-'&"
UNSPACED_JOINERS = _OVERLAP + _TOUCH
_PREFIXES = _JOINERS + UNSPACED_JOINERS
_NO_WORD = _PREFIXES + "."
_STOPS = "".join(set(string.punctuation) - set(_JOINERS + "_"))
_BLANKS = "".join(chr(code) for code in [*range(32), 127] if code != 10) + "_"
_PLAIN = bytes.maketrans((_STOPS + _BLANKS).encode(), b"." * len(_STOPS) + b" " * len(_BLANKS))
_LETTER, _JOINER, _SPACE, _BREAK = range(4)
_KINDS = bytes(
    _JOINER if c in _JOINERS else _SPACE if c == " " else _BREAK if c in ".\n" else _LETTER
    for c in map(chr, range(256))
)
_OTHER_PUNCTUATION = re.compile(rf"[^\x00-\x7f\w{MARKS}{_THAI_LAO}]")
_UNSPACED_RUN = re.compile("|".join(f"[{script}]+" for script in _UNSPACED_SCRIPTS))
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_JOINED = re.compile(rf" (?:{_OVERLAP}.|\{_TOUCH}|(?=[-']|&\S))")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ENGLISH = Stemmer.Stemmer("english", 0)
_STEMMERS = (
    ("\u036f", _ENGLISH),
    ("\u03ff", Stemmer.Stemmer("greek", 0)),
    ("\u052f", Stemmer.Stemmer("russian", 0)),
    ("\u06ff", Stemmer.Stemmer("arabic", 0)),
    ("\u097f", Stemmer.Stemmer("hindi", 0)),
)


def beyond_ascii(texts: Sequence[str]) -> list[int]:
    """Their places. Most lists have few, and a loop in Python over all would cost more than those do."""
    return list(compress(count(), map(not_, map(str.isascii, texts))))


def spaced(texts: Sequence[str]) -> list[str]:
    """Each text with spaces between its tokens. A few passes over them all beat a regex on each."""
    lines, unspaced = list(texts), []
    for n in beyond_ascii(texts):
        lines[n] = _simplified(lines[n])
        unspaced += [n] * has_unspaced(lines[n])
    if (text := "\n".join(lines)).count("\n") >= len(lines):
        text = "\n".join([line.replace("\n", " ") for line in lines])
    whole = text.encode().translate(_PLAIN)
    if b"-" in whole or b"'" in whole or b"&" in whole:
        whole = _without_loose_joiners(whole)
    for joiner in (b"-", b"'", b"&"):
        whole = whole.replace(joiner, b" " + joiner)
    lines = whole.replace(b".", b" . ").decode().split("\n")
    for n in unspaced:
        lines[n] = _UNSPACED_RUN.sub(_pairs, lines[n])
    return lines


def _without_loose_joiners(text: bytes) -> bytes:
    """One that does not stand between two words is punctuation, but for the `&` in "A & B"."""
    padded = bytearray(b"\n" + text + b"\n")
    data, kinds = np.frombuffer(padded, np.uint8), np.frombuffer(padded.translate(_KINDS), np.uint8)
    at = (kinds == _JOINER).nonzero()[0]
    before, after = kinds[at - 1], kinds[at + 1]
    data[
        at[(before != after) | (before != _LETTER) & ((before != _SPACE) | (data[at] != ord("&")))]
    ] = ord(".")
    return bytes(padded[1:-1])


def _simplified(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.replace(SOFT_HYPHEN, ""))
    text = text.replace("’", "'")
    return _OTHER_PUNCTUATION.sub(".", text)


def _pairs(run: re.Match[str]) -> str:
    characters, line = run[0], run.string
    after = line[run.end() : run.end() + 1]
    pairs = [characters[at : at + 2] for at in range(max(len(characters) - 1, 1))]
    touches = run.start() and line[run.start() - 1] not in " " + _JOINERS
    return (
        (f" {_TOUCH}" if touches else "")
        + f" {_OVERLAP}".join(pairs)
        + (f" {_TOUCH}" if after.strip() and not is_unspaced(after) else "")
    )


def tokenize(text: str) -> list[str]:
    return spaced([text])[0].split()


def spell(tokens: Sequence[str]) -> str:
    """The phrase as it stood in the text."""
    return _JOINED.sub("", " ".join(tokens)).lstrip(_PREFIXES + " ")


def word_of(token: str) -> str:
    """The token's word in lower case; empty for punctuation."""
    return token.lstrip(_NO_WORD).lower()


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_CHARACTER.match(word) is not None


def has_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED_CHARACTER.search(text) is not None


def is_particle(word: str) -> bool:
    """Whether a piece of unspaced text is grammar rather than subject."""
    return "\u3041" <= word[0] <= "\u309f" or not stopwords.CHINESE_PARTICLES.isdisjoint(word)


def folded(word: str) -> str:
    """Without case or accents. The Turkish dotless i joins i, as both may have been a capital I."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    return unicodedata.normalize("NFC", bare).replace("ı", "i")


def stem(word: str) -> str:
    """The stemmer follows the script: a query is too short to tell its language."""
    if word.isascii():
        return str(_ENGLISH.stemWord(word))
    word = folded(word)
    for last_letter, stemmer in _STEMMERS:
        if word[:1] <= last_letter:
            return str(stemmer.stemWord(word))
    return word


def stems(words: list[str]) -> list[str]:
    roots: list[str] = _ENGLISH.stemWords(words)
    for n in beyond_ascii(words):
        roots[n] = stem(words[n])
    return roots


@remembering(50_000)
def term_of(token: str) -> str:
    return stem(word_of(token))


def terms(text: str) -> list[str]:
    """Every word's term in order, stop words too."""
    return list(filter(None, map(term_of, tokenize(text))))


def unspaced_characters(text: str) -> list[str]:
    return [] if text.isascii() else _UNSPACED_CHARACTER.findall(text)
