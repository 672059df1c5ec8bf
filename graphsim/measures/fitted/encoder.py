"""A sentence encoder on ONNX Runtime: the default one, or one from a folder."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from graphsim.arrays.jit import slices, spread
from graphsim.arrays.linear import unit_rows
from graphsim.arrays.rows import Array, distinct
from graphsim.io import settings
from graphsim.io.cache import Cache
from graphsim.io.errors import InputError, StoreError
from graphsim.io.progress import track
from graphsim.io.stamps import folder_digest
from graphsim.io.versions import code_version
from graphsim.measures.fitted import mpnet

REPOSITORY, REVISION = "sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130"
MOST_TOKENS, TOKENS_A_BATCH = 256, 512
TEXTS_A_WRITE = 2000


def _default_file(name: str) -> Path:
    hub = settings.require("huggingface_hub", "encoder")
    with suppress(FileNotFoundError):
        return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION, local_files_only=True))
    settings.announce_download(f"{name} of the encoder {REPOSITORY} (Apache-2.0)", "Hugging Face")
    try:
        return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION))
    except OSError as error:
        raise StoreError(
            f"Could not download {REPOSITORY}: {error}. encoder= also takes a folder that holds it."
        ) from error


def files_version(name: str) -> str | None:
    """Something that changes whenever one of the encoder's files does. None if `name` is no encoder."""
    if name == "default":
        return REVISION
    return folder_digest(name) if Path(name, "tokenizer.json").is_file() else None


def _source(name: str) -> tuple[Path | bytes, Path]:
    """The model, and its tokenizer's file."""
    if name == "default":
        return mpnet.model(_default_file("model.safetensors"), MOST_TOKENS), _default_file("tokenizer.json")
    models = [path for path in (Path(name, "model.onnx"), Path(name, "onnx", "model.onnx")) if path.is_file()]
    if not (models and Path(name, "tokenizer.json").is_file()):
        raise InputError(
            "encoder must be 'default' or a folder with tokenizer.json and model.onnx "
            f"(or onnx/model.onnx), not {name!r}."
        )
    return models[0], Path(name, "tokenizer.json")


class Encoder:
    def __init__(self, name: str, version: str | None) -> None:
        # The runtime reports to its makers as it starts, before its own switch can be called.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        runtime, tokenizers = (
            settings.require(module, "encoder") for module in ("onnxruntime", "tokenizers")
        )
        model, vocabulary = _source(name)
        self.version = version
        options = runtime.SessionOptions()
        # `spread` brings the threads; the runtime's own would not survive a fork.
        options.intra_op_num_threads = 1
        runtime.disable_telemetry_events()
        try:
            self.session = runtime.InferenceSession(model, options, ["CPUExecutionProvider"])
            tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f"Cannot load the encoder {name!r}: {error}") from error
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self.width = self._run([self._tokens("")]).shape[1]

    def _tokens(self, text: str) -> list[int]:
        ids = list(self.tokenizer.encode(text.encode(errors="replace").decode()).ids)
        return ids if len(ids) <= MOST_TOKENS else [*ids[: MOST_TOKENS - 1], ids[-1]]

    def _run(self, lines: list[list[int]]) -> Array:
        ids = np.array(lines, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        found = self.session.run(
            None, {wanted.name: inputs[wanted.name] for wanted in self.session.get_inputs()}
        )[0]
        return unit_rows(found.mean(axis=1) if found.ndim == 3 else found)

    def embed(self, texts: Sequence[str]) -> Array:
        """Mean-pooled unit vectors. A batch's texts have one length, so none is padded or sways another."""
        lines, out = [self._tokens(text) for text in texts], np.empty((len(texts), self.width), np.float32)
        lengths = np.array([len(line) for line in lines])
        groups = [(np.flatnonzero(lengths == length), length) for length in distinct(lengths)]
        batches = [
            group[part] for group, length in groups for part in slices(len(group), TOKENS_A_BATCH // length)
        ]

        def run(part: slice) -> None:
            out[batches[part.start]] = self._run([lines[at] for at in batches[part.start]])

        spread(run, len(batches), 1, "Embedding")
        return out

    def embed_and_keep(self, texts: Sequence[str], home: Path) -> Array:
        """For glosses: each is embedded once and kept, where the home can be written."""
        kept = Cache(
            home / "embeddings" / f"{self.version}.sqlite", f"{self.version} {code_version(Encoder)}"
        )
        found = kept.get(texts)
        new = sorted(set(texts) - found.keys(), key=len)
        parts = slices(len(new), TEXTS_A_WRITE)
        for part in track(parts, "Embedding glosses", len(parts)):
            fresh = dict(zip(new[part], map(np.ndarray.tobytes, self.embed(new[part])), strict=True))
            kept.put(fresh)
            found |= fresh
        joined = bytearray().join(found[text] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(-1, self.width)


_loaded = lru_cache(4)(Encoder)


def load(name: str) -> Encoder:
    """The encoder as its files are now. It is loaded once for as long as they stay the same."""
    return _loaded(name, files_version(name))
