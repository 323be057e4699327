"""Text to tokens, and tokens to terms.

A token is a word with the one character that joins it to the word before, or a mark of
punctuation, so a run of tokens spells a real phrase. Scripts without spaces give overlapping
pairs of characters.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

from intently.text import stopwords

_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_HIRAGANA, _KATAKANA = "\u3041-\u309f", "\u30a1-\u30fa\u30fc-\u30ff"
_HAN, _HANGUL, _THAI_LAO = "\u3005\u3400-\u9fff\uf900-\ufaff", "\uac00-\ud7af", "\u0e01-\u0edf"
UNSPACED = _HIRAGANA + _KATAKANA + _HAN + _HANGUL + _THAI_LAO

_OVERLAP = "\x01"  # this pair starts with the last character of the pair before
_JOINERS = " -'’&"
_TOKEN = re.compile(rf"[{re.escape(_JOINERS)}{_OVERLAP}]?[\w{_MARKS}{_THAI_LAO}]+| &(?= )|\S")
_ASCII_TOKEN = re.compile(_TOKEN.pattern.replace(_MARKS + _THAI_LAO, ""), re.ASCII)  # twice as fast
_UNSPACED_RUN = re.compile(
    "|".join(f"[{script}]+" for script in (_HIRAGANA, _KATAKANA, _HAN, _HANGUL, _THAI_LAO))
)
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
_OVERLAPPED = re.compile(f"{_OVERLAP}.")
_ACCENTS = re.compile("[\u0300-\u036f]")
_ENGLISH = Stemmer.Stemmer("english", 0)
_STEMMERS = (
    ("\u036f", _ENGLISH),
    ("\u03ff", Stemmer.Stemmer("greek", 0)),
    ("\u052f", Stemmer.Stemmer("russian", 0)),
    ("\u06ff", Stemmer.Stemmer("arabic", 0)),
    ("\u097f", Stemmer.Stemmer("hindi", 0)),
)


def tokenize(text: str) -> list[str]:
    text = text.replace("_", " ")
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    text = unicodedata.normalize("NFKC", text)
    tokens: list[str] = []
    end = 0
    for run in _UNSPACED_RUN.finditer(text):
        tokens += _TOKEN.findall(text, end, run.start())
        characters, end = run[0], run.end()
        tokens.append(" " * text.endswith(" ", 0, run.start()) + characters[:2])
        tokens += [_OVERLAP + characters[at : at + 2] for at in range(1, len(characters) - 1)]
    return tokens + _TOKEN.findall(text, end)


def spell(tokens: Sequence[str]) -> str:
    """The phrase as it stood in the text."""
    phrase = "".join(tokens).lstrip(_JOINERS + _OVERLAP)
    return _OVERLAPPED.sub("", phrase) if _OVERLAP in phrase else phrase


def word_of(token: str) -> str:
    """The token's word in lower case; empty for punctuation."""
    word = token.lstrip(_JOINERS + _OVERLAP)
    return word.lower() if word[:1].isalnum() or is_unspaced(word) else ""


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _UNSPACED_CHARACTER.match(word) is not None


def is_particle(word: str) -> bool:
    """Whether a piece of unspaced text is grammar rather than subject."""
    return "\u3041" <= word[0] <= "\u309f" or not stopwords.CHINESE_PARTICLES.isdisjoint(word)


def stem(word: str) -> str:
    """The stemmer follows the script: a query is too short to tell its language."""
    if word.isascii():
        return str(_ENGLISH.stemWord(word))
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))
    word = unicodedata.normalize("NFC", bare)
    for last_letter, stemmer in _STEMMERS:
        if word[:1] <= last_letter:
            return str(stemmer.stemWord(word))
    return word


@lru_cache(maxsize=50_000)
def term_of(token: str) -> str:
    return stem(word_of(token))


def terms(text: str) -> list[str]:
    """Every word's term in order, stop words too."""
    return list(filter(None, map(term_of, tokenize(text))))


def unspaced_characters(text: str) -> list[str]:
    return [] if text.isascii() else _UNSPACED_CHARACTER.findall(text)
