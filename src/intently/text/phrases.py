"""Runs of words that could name something."""

import numpy as np

from intently.text import lexicon
from intently.text.arrays import Flags, Ints, Table, runs

LONGEST_PHRASE = 3  # a label can grow longer when it is completed
TITLE_BONUS = 0.3
WHOLE_BONUS = 0.25  # for each end at which the run of subject words ends too
LENGTH_BONUS = np.array([0, 1.0, 1.6, 1.6], np.float32)
LINK_PENALTY = 0.6

PHRASE = np.dtype(
    [
        ("id", "<u4"),
        ("first", "<u4"),
        ("last", "<u4"),
        ("quality", "<f4"),
        ("at", "<u2"),
        ("length", "u1"),
        ("in_title", "?"),
    ]
)


def find_phrases(
    entries: Table, is_subject: Flags, in_title: Flags, text_of: Ints
) -> tuple[Table, Ints]:
    """Each text's distinct phrases, and where each starts. Texts must end in punctuation."""
    ids, naming = entries["term"].copy(), entries["naming"].copy()
    is_word = entries["role"] != lexicon.BREAK
    starts = is_subject.nonzero()[0]
    mixed = ids[starts]
    found = [(starts, mixed, starts)]
    for extra in range(1, LONGEST_PHRASE):
        goes_on = is_word[starts + extra]
        starts = starts[goes_on]
        mixed = mixed[goes_on] * np.uint32(0x01000193) + ids[starts + extra]
        closes = is_subject[starts + extra]
        found.append((starts[closes], mixed[closes], starts[closes] + extra))
    starts, mixed, ends = map(np.concatenate, zip(*found, strict=True))
    order, heads = runs(text_of[starts] << 32 | mixed)
    first = order[heads]
    starts, ends = starts[first], ends[first]

    links_before = (entries["role"] == lexicon.LINK).cumsum()
    is_linked = links_before[ends] > links_before[starts]
    loose_ends = is_subject[starts - 1].astype(np.float32) + is_subject[ends + 1]
    phrases = np.empty(len(first), PHRASE)
    phrases["id"], phrases["first"], phrases["last"] = mixed[first], ids[starts], ids[ends]
    phrases["length"], phrases["in_title"] = ends - starts + 1, in_title[starts]
    phrases["quality"] = (
        (1 + TITLE_BONUS * in_title[starts] + WHOLE_BONUS * (2 - loose_ends))
        * np.sqrt(naming[starts] * naming[ends])
        * LENGTH_BONUS[ends - starts + 1]
        * np.where(is_linked, LINK_PENALTY, 1)
    )
    return phrases, starts
