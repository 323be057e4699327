"""A sentence encoder in ONNX, from a folder or from Hugging Face. It needs the `onnx` extra."""

from collections.abc import Callable, Sequence
from hashlib import file_digest
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from intently.bounded_cache import remembering
from intently.errors import InputError, without_extra
from intently.text.arrays import Floats, unit
from intently.text.describe import Description
from intently.text.tokens import spell

MOST_PIECES, TEXTS_AT_ONCE = 128, 16
_MODEL_FILES = ("onnx/model.onnx", "model.onnx")


def _find(model: str, names: Sequence[str]) -> Path:
    if Path(model).is_dir():
        found = next(filter(Path.exists, (Path(model, name) for name in names)), None)
        if found is None:
            raise InputError(f"`encoder`: the folder {model} holds no {' or '.join(names)}")
        return found
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        # A cached copy is used as it is, so every process of an installation has the same one.
        cached = try_to_load_from_cache(model, names[0])
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, names[0]))
    except (OSError, ValueError) as error:
        raise InputError(
            f"`encoder`: {model} is no folder, and {names[0]} could not be fetched: {error}"
        ) from None


class OnnxEncoder:
    def __init__(self, model: str) -> None:
        try:
            import onnxruntime
        except ImportError:
            raise without_extra("onnx", "`encoder`") from None
        weights, vocabulary = _find(model, _MODEL_FILES), _find(model, ["tokenizer.json"])
        try:
            self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
            self._session = onnxruntime.InferenceSession(
                weights, providers=["CPUExecutionProvider"]
            )
            self._inputs = {needed.name for needed in self._session.get_inputs()}
            self.dimensions = self._run(["a test"]).shape[1]
        except Exception as error:  # neither library has an error class of its own for this
            raise InputError(f"`encoder`: {model} is not a sentence encoder: {error}") from None
        with weights.open("rb") as file:
            self.name = file_digest(file, "blake2b").hexdigest()[:16]
        self._query_vector: Callable[[str], Floats] = remembering(1024)(
            lambda query: self._run([query])
        )

    def encode(self, descriptions: Sequence[Description]) -> list[bytes]:
        texts = [spell(d.tokens()).replace(" .", ".").strip(". ") for d in descriptions]
        vectors = np.zeros((len(texts), self.dimensions), np.float32)
        rows = sorted((n for n, text in enumerate(texts) if text), key=lambda n: len(texts[n]))
        for start in range(0, len(rows), TEXTS_AT_ONCE):
            some = rows[start : start + TEXTS_AT_ONCE]
            vectors[some] = self._run([texts[n] for n in some])
        return [vector.tobytes() for vector in vectors]

    def query_directions(self, query: str) -> Floats:
        return (
            self._query_vector(query)
            if query.strip()
            else np.zeros((0, self.dimensions), np.float32)
        )

    def whitening(self) -> Floats:
        return np.eye(self.dimensions, dtype=np.float32)

    def _run(self, texts: list[str]) -> Floats:
        pieces = [
            self._tokenizer.encode(t, padding=None, truncation=None).ids[:MOST_PIECES]
            for t in texts
        ]
        mask = np.arange(max(map(len, pieces))) < np.array(list(map(len, pieces)))[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(pieces)
        given = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": 0 * ids,
        }
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        return unit(states if states.ndim == 2 else (states * mask[..., None]).sum(axis=1))
