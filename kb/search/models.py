"""The embedding and reranking models. They load when first needed, and a failure to load is kept as its cause."""

import logging
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fabrickb.kb.base import memory
from fabrickb.kb.base.errors import Unavailable
from fabrickb.kb.settings import Settings

Vectors = NDArray[np.float32]
_BATCH = 16


class _Lazy:
    def __init__(self, name: str, load: Callable[[str, bool], Any]) -> None:
        self.name, self._load, self._lock = name, load, threading.Lock()
        self.model: Any = None
        self.failure: str | None = None

    def get(self) -> Any:
        """The model, or None if it cannot be had."""
        with self._lock:
            if self.model is None and self.failure is None:
                try:
                    self.model = self._from_cache_or_hub()
                except Exception as error:  # the hub, the disk and the model's own code each raise their own kinds
                    cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
                    self.failure = f"the model {self.name} could not be loaded ({cause})"
            return self.model

    def _from_cache_or_hub(self) -> Any:
        if Path(self.name).is_absolute() and not Path(self.name).is_dir():  # known without seconds of imports
            raise FileNotFoundError("there is no such folder")
        _import_libraries()
        try:
            return self._load(self.name, True)
        except (OSError, ValueError):
            return self._load(self.name, False)


@cache
def _import_libraries() -> None:
    """Imports them once, and turns off their progress bars and notices."""
    with memory.importing():
        import_module("sentence_transformers")
    from tqdm import tqdm
    from transformers.utils import logging as transformers_logging

    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which Python reports as leaked when a worker ends
    transformers_logging.disable_progress_bar()
    for name in ("sentence_transformers", "transformers", "huggingface_hub"):
        logging.getLogger(name).setLevel(logging.ERROR)


def _embedder(name: str, cached: bool) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(name, device="cpu", local_files_only=cached)


def _reranker(name: str, cached: bool) -> Any:
    from sentence_transformers import CrossEncoder

    return CrossEncoder(name, device="cpu", local_files_only=cached, max_length=256)


def _in_8_bits(model: Any) -> Any:
    """About twice as fast, and ranks alike. A PyTorch build that cannot do it leaves the model as it is."""
    import torch

    with warnings.catch_warnings(action="ignore"), suppress(AttributeError, RuntimeError):
        layers = {name for name, each in model.named_modules() if type(each) is torch.nn.Linear and ".layer." in name}
        torch.ao.quantization.quantize_dynamic(model, layers, torch.qint8, inplace=True)
    return model


def download(settings: Settings, folder: Path | None) -> dict[str, str]:
    """Fetches both models into the Hugging Face cache, and saves them in any folder. Gives the settings to use."""
    places = {}
    for setting, load in (("embedding_model", _embedder), ("reranking_model", _reranker)):
        lazy = _Lazy(getattr(settings, setting), load)
        if lazy.get() is None:
            raise Unavailable(f"Nothing more was done: {lazy.failure}.")
        places[setting] = str(folder.resolve() / Path(lazy.name).name) if folder else lazy.name
        try:
            if folder:
                lazy.model.save(places[setting], create_model_card=False)
        except OSError as error:
            raise Unavailable(f"Cannot write in {folder}: {error.strerror}.") from error
    return places


class Models:
    def __init__(self, settings: Settings) -> None:
        self.embedder = _Lazy(settings.embedding_model, _embedder)
        self.reranker = _Lazy(settings.reranking_model, lambda name, cached: _in_8_bits(_reranker(name, cached)))
        self._running = threading.Lock()  # a tokenizer cannot be shared, and one run at a time leaves a core for checks
        # The E5 family is trained with these prefixes.
        self._prefixes = ("query: ", "passage: ") if "e5-" in settings.embedding_model.lower() else ("", "")

    def embed_query(self, query: str) -> Vectors:
        return self.embed_queries([query])[0]  # type: ignore[no-any-return]

    def embed_queries(self, queries: list[str]) -> Vectors:
        return self._embed([self._prefixes[0] + query for query in queries])

    def embed(self, texts: list[str], as_queries: bool = False) -> Vectors:
        """Unit vectors for many texts. Users' queries get their turn between batches."""
        prefix = self._prefixes[0 if as_queries else 1]
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        batches = [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]
        vectors = np.vstack([self._embed([prefix + texts[index] for index in batch]) for batch in batches])
        memory.return_freed_memory()
        return vectors[np.argsort(order)]

    def relevance(self, query: str, texts: list[str]) -> list[float]:
        """The reranker's log-odds that each text answers the query."""
        with self._running:
            pairs = [(query, text) for text in texts]
            scores = self.reranker.get().predict(
                pairs, batch_size=6, activation_fn=lambda x: x, show_progress_bar=False
            )
        return [float(score) for score in scores]

    def _embed(self, texts: list[str]) -> Vectors:
        with self._running:
            vectors = self.embedder.get().encode(texts, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)
