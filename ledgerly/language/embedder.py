"""Turns text into unit vectors with a small ONNX model, on the CPU."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer

from ledgerly.errors import ModelError
from ledgerly.values import Json

Vectors = NDArray[np.float32]

TOKENIZER, MODEL = "tokenizer.json", "onnx/model_quantized.onnx"
WINDOW = 254
"""The model reads 256 tokens, two of which mark the start and the end."""
MOST_WINDOWS = 8
"""Of a longer text, this many evenly spaced windows are read. Keyword search still sees all of it."""
MANY, MOST_CORES = 16, 4
"""From `MANY` texts on, as in an import, embedding runs on up to `MOST_CORES` threads."""


class Embedder:
    """`name` is a Hugging Face model or a folder with the same layout. It is loaded on first use."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.embed = lru_cache(maxsize=8192)(self._embed)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the model's files. A name says neither that two models differ nor that they are the same."""
        files = (Path(self._file(name)).read_bytes() for name in (TOKENIZER, MODEL))
        return hashlib.sha256(b"".join(files)).hexdigest()[:16]

    def identity(self) -> Json:
        """What is stored to say which model made an index."""
        return {"name": self.name, "fingerprint": self.fingerprint}

    def has_identity(self, stored: Json) -> bool:
        return bool(stored["fingerprint"] == self.fingerprint)

    def forget_texts(self) -> None:
        """Empty the cache, which holds customers' words."""
        self.embed.cache_clear()

    def embed_query(self, text: str) -> Vectors:
        return self.embed(text)

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        """A row for each text. Each is read alone, since a quantised model's output depends on its batch."""
        if len(texts) < MANY:
            return np.array([self.embed(text) for text in texts], dtype=np.float32)
        self.embed(texts[0])  # loads the model, once
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_CORES)) as cores:
            return np.array(list(cores.map(self.embed, texts)), dtype=np.float32)

    def _embed(self, text: str) -> Vectors:
        """The mean over all tokens. Longer text is read window by window, so its end counts too."""
        first, *tokens, last = self._tokenizer.encode(text).ids
        windows = [tokens[start : start + WINDOW] for start in range(0, max(len(tokens), 1), WINDOW)]
        windows = windows[:: -(-len(windows) // MOST_WINDOWS)]
        total: Vectors = np.sum([self._read([first, *window, last]) for window in windows], axis=0)
        return total / np.float32(np.linalg.norm(total))

    def _read(self, tokens: list[int]) -> Any:
        ids = np.array([tokens], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        wanted = {entry.name: given[entry.name] for entry in self._session.get_inputs()}
        return self._session.run(None, wanted)[0][0].sum(axis=0)

    @cached_property
    def _tokenizer(self) -> CompiledTokenizer:
        tokenizer = Tokenizer.from_file(self._file(TOKENIZER))
        tokenizer.padding = tokenizer.truncation = None
        return tokenizer.compile()

    @cached_property
    def _session(self) -> Any:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self._file(MODEL), options)

    def _file(self, name: str) -> str:
        if Path(self.name).is_dir():
            if not (path := Path(self.name, name)).is_file():
                raise ModelError(f"The embedder's folder {self.name} has no {name}.")
            return str(path)

        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        try:
            cached = try_to_load_from_cache(self.name, name)
            return cached if isinstance(cached, str) else hf_hub_download(self.name, name)
        except Exception as error:
            raise ModelError(
                f"Cannot download {name} of the embedder {self.name} from Hugging Face ({type(error).__name__})."
                " Check the network, or set LEDGERLY_EMBEDDER to a folder that holds the model."
            ) from error


@cache
def shared_embedder(name: str) -> Embedder:
    """One copy of a model serves the whole process."""
    return Embedder(name)


def unit(vectors: Vectors) -> Vectors:
    """One vector, or each row of many, at length 1."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), dtype=np.float32)
