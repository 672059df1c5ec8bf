"""An engine's cache of scorers. A scorer is made again when a file that its options name has changed."""

import os
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Any, Generic, TypeVar

from graphsim.measures.fitted import encoder
from graphsim.measures.taxonomy import information

Made = TypeVar("Made")
MOST_SCORERS = 64
NAMING_FILES = frozenset({"corpus", "encoder", "ic"})


class Scorers(Generic[Made]):
    def __init__(
        self, make: Callable[..., Made], corpus_version: Callable[[str], Hashable] = lambda name: None
    ) -> None:
        """`make` takes a measure's name and options. `corpus_version` changes when that corpus does."""
        self._corpus_version = corpus_version
        self._plain = lru_cache(MOST_SCORERS, typed=True)(make)

        @lru_cache(MOST_SCORERS, typed=True)
        def versioned(versions: Hashable, measure: str | None, /, **options: Any) -> Made:
            return make(measure, **options)

        self._versioned = versioned

    def get(self, measure: str | None, options: Mapping[str, Any]) -> Made:
        if NAMING_FILES.isdisjoint(options) or self._only_intrinsic_ic(options):
            return self._plain(measure, **options)
        versions = tuple(self._version(name, options[name]) for name in options if name in NAMING_FILES)
        return self._versioned(versions, measure, **options)

    @staticmethod
    def _only_intrinsic_ic(options: Mapping[str, Any]) -> bool:
        ic = options.get("ic")
        intrinsic = isinstance(ic, str) and ic in information.INTRINSIC
        return intrinsic and "corpus" not in options and "encoder" not in options

    def _version(self, option: str, value: object) -> Hashable:
        if isinstance(value, os.PathLike):
            value = os.path.abspath(value)  # noqa: PTH100
        if not isinstance(value, str):  # the default, or a mistake that making the scorer will name
            return None
        if option == "encoder":
            return encoder.files_version(value)
        if option == "ic" and information.is_file(value):
            return information.file_version(value)
        return self._corpus_version(value)
