"""The survey in plain words."""

from intently.records.events import Factor, QueryKind
from intently.records.surveys import FACTORS, NEEDED, Question

_TEXTS: dict[Factor, str] = {
    "F1": "How quickly did the results come?",
    "F2": "How well did the links work?",
    "F3": "How clearly were the results laid out?",
    "F4": "How good was this search overall?",
    "F5": "How well did it handle specifics, such as a place or a technical term?",
    "F6": "How well did the results match what you wanted?",
    "F7": "How clear was it why each result was there?",
    "F8": "How well did the descriptions match the sites?",
    "F9": "How up to date were the results?",
    "F10": "How far could you trust the sites?",
}
_ALSO: dict[QueryKind | None, tuple[Factor, ...]] = {
    "navigational": ("F8", "F9"),
    "transactional": ("F10",),
}


def questions_for(kind: QueryKind | None) -> list[Question]:
    return [Question(f, FACTORS[f], _TEXTS[f]) for f in (*NEEDED, *_ALSO.get(kind, ()))]
