"""Text as the vectors of a pretrained sentence encoder, which are kept on disk."""

import hashlib
import json
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from deeper_insights.core.errors import InputError
from deeper_insights.core.storage import PathLike, load_arrays, save_arrays
from deeper_insights.features.columns.column import Column
from deeper_insights.features.columns.text import are_titles, texts
from deeper_insights.graphs.graph import unit_rows

# A model that has no default prompt gets the first of these that it names.
PROMPTS = ("classification", "clustering", "document", "passage", "query")
SPARE_TOKENS = 8  # of a passage: for the special ones, and as a cut word may take more


@dataclass
class Sentences:
    """A row of length 1 for each cell, and zeros for a gap."""

    model: str  # a folder, or a name on Hugging Face, perhaps followed by @REVISION
    device: str = "cpu"
    version: str = ""  # the revision, or a digest of the folder
    titles: bool = False
    size: int = 0

    def fit_transform(self, column: Column) -> np.ndarray:
        self.version, self.titles = version_of(self.model), are_titles(column)
        # Sorted, since a vector's rounding depends on its batch, and so on the order of rows.
        codes, distinct = texts(column, self.titles).factorize(sort=True)
        vectors = self._cached(list(distinct))
        self.size = vectors.shape[1]
        return self._with_gaps(vectors[codes], column)

    def transform(self, column: Column) -> np.ndarray:
        cells = texts(column, self.titles).tolist()
        return self._with_gaps(self._vectors(cells) if cells else np.empty((0, self.size)), column)

    def _with_gaps(self, vectors: np.ndarray, column: Column) -> np.ndarray:
        rows = np.zeros((len(column.filled), self.size), np.float32)
        rows[column.filled] = vectors
        return rows

    def _cached(self, cells: list[str]) -> np.ndarray:
        key = hashlib.sha256(json.dumps([self.version, cells]).encode()).hexdigest()
        path = user_cache_path("deeper-insights") / "encoded" / f"{key}.npz"
        if path.exists():
            return load_arrays(path)["vectors"]
        vectors = self._vectors(cells)
        try:
            save_arrays(path, vectors=vectors)
        except InputError as error:  # this run can do without
            message = f"The encoded texts are not kept. {error}"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
        return vectors

    def _vectors(self, cells: list[str]) -> np.ndarray:
        """A text that is longer than the model reads gets the mean of its passages."""
        model = _pinned(self.model, self.version, self.device)
        named = (model.prompts.get(name) for name in (model.default_prompt_name, *PROMPTS))
        prompt = next(filter(None, named), "")
        passages = [_passages(model, prompt, cell) for cell in cells]
        vectors = model.encode(
            [passage for parts in passages for passage in parts],
            prompt=prompt,
            normalize_embeddings=True,
            show_progress_bar=len(cells) > 1,
        )
        starts = np.cumsum([0, *map(len, passages[:-1])])
        return unit_rows(np.add.reduceat(vectors, starts))


def download(model: str, folder: PathLike) -> None:
    """Into a folder that can be given in place of the name, where there is no network."""
    _pinned(model, version_of(model), "cpu").save(str(folder), create_model_card=False)


def version_of(model: str) -> str:
    """A digest of a folder's files, or the revision of a model, which is downloaded if need be."""
    if find_spec("sentence_transformers") is None:
        raise InputError("An encoder needs a further package: pip install sentence-transformers")
    if (folder := Path(model)).is_dir():
        digest = hashlib.sha256()
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            with path.open("rb") as file:
                digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()
    name, _, revision = model.partition("@")
    if not _downloaded(name, revision):
        _loaded(name, revision, "cpu")
    return _downloaded(name, revision)


def _downloaded(name: str, revision: str) -> str:
    """The revision that is in Hugging Face's cache, if any. It names the folder of the files."""
    from huggingface_hub import try_to_load_from_cache

    for repository in (name, f"sentence-transformers/{name}"):  # as that library completes a name
        with suppress(ValueError):  # a path that is no folder is no name either
            for file in ("modules.json", "config.json"):
                path = try_to_load_from_cache(repository, file, revision=revision or None)
                if isinstance(path, str):
                    return Path(path).parent.name
    return ""


@lru_cache(maxsize=1)
def _pinned(model: str, version: str, device: str) -> Any:
    if not Path(model).is_dir():
        return _loaded(model.partition("@")[0], version, device)
    if version_of(model) != version:
        raise InputError(f"The encoder in {model} is not the one that the model was fitted with.")
    return _loaded(model, "", device)


def _loaded(name: str, revision: str, device: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(name, device=device, revision=revision or None)
    except Exception as error:  # the hub, the network and each kind of model fail in their own ways
        raise InputError(
            f"The encoder '{name}' is no folder with a model, nor could it be downloaded: "
            f"{' '.join(str(error).split())}"
        ) from error


def _passages(model: Any, prompt: str, text: str) -> list[str]:
    """The text in parts of equal length, each of which the model reads whole."""
    limit = model.max_seq_length
    if not limit or len((prompt + text).encode()) + SPARE_TOKENS <= limit:  # a token takes a byte
        return [text]
    settings = {"add_special_tokens": False, "return_offsets_mapping": True, "verbose": False}
    offsets, prompted = model.tokenizer([text, prompt], **settings)["offset_mapping"]
    count = -(-len(offsets) // max(limit - len(prompted) - SPARE_TOKENS, 1))
    cuts = [offsets[len(offsets) * part // count][0] for part in range(1, count)]
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]
