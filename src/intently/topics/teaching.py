"""From a taxonomy and labelled pages to the arrays that the classifier works with."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from intently.records.events import Result
from intently.records.profiles import LabelledPage
from intently.text.arrays import Floats, Ints, from_rows, unit
from intently.text.describe import describe
from intently.text.encoders import Encoder
from intently.topics.centres import branch_centres, hubness
from intently.topics.taxonomy import lineage

SHARPNESS = 14.0  # turns cosines into logits
PAGES_AT_ONCE = 256


class Taught(NamedTuple):
    """Topics are numbered as the taxonomy lists them."""

    centres: Floats
    priors: Floats
    branch: Ints  # of each centre
    top: Ints
    subtrees: Floats  # a row for each topic


def teach(taxonomy: Mapping[str, str], pages: Sequence[LabelledPage], encoder: Encoder) -> Taught:
    row = {path: n for n, path in enumerate(taxonomy)}
    texts = [
        Result(path, title=path.split("/")[-1], snippet=words) for path, words in taxonomy.items()
    ]
    texts += [Result(page.topic, page.url, page.title, page.snippet) for page in pages]
    vectors, to_logits = _whitened(texts, encoder)
    labels = [text.id for text in texts]
    top_of = np.array([row[lineage(path)[-1]] for path in taxonomy])

    branches, centres = branch_centres(labels, vectors)
    branch = np.array([row[path] for path in branches])
    top = top_of[branch]
    pull = hubness(centres, top, vectors, top_of[[row[label] for label in labels]], SHARPNESS)
    # A broad topic is likelier, but not in proportion to its size.
    priors = np.exp(-pull) / np.sqrt(np.bincount(top)[top])

    subtrees = np.zeros((len(row), vectors.shape[1]), np.float32)
    for label, vector in zip(labels, vectors, strict=True):
        subtrees[[row[path] for path in lineage(label)]] += vector
    return Taught(
        (centres @ to_logits.T).astype(np.float32),
        priors.astype(np.float32),
        branch,
        top,
        (unit(subtrees) @ to_logits.T).astype(np.float32),
    )


def _whitened(texts: Sequence[Result], encoder: Encoder) -> tuple[Floats, Floats]:
    """Their unit vectors after whitening, and a map that spares new texts that step."""
    whitening = encoder.whitening()
    batches = (texts[n : n + PAGES_AT_ONCE] for n in range(0, len(texts), PAGES_AT_ONCE))
    vectors = np.concatenate(
        [from_rows(encoder.encode(describe(some, keep=False))) @ whitening for some in batches]
    )
    lengths = np.linalg.norm(vectors, axis=1)
    usual_length = np.median(lengths[lengths > 0]) if lengths.any() else 1
    return unit(vectors), whitening * (SHARPNESS / usual_length)
