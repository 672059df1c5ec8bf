"""A wiki's search API as a search engine. Replies are cached; a failure is never taken for a zero."""

import json
import os
import threading
import time
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np

from graphsim.arrays.rows import Array, offsets
from graphsim.corpus.local import LocalCorpus
from graphsim.corpus.usage import GAP, Documents, Search
from graphsim.io.cache import Cache
from graphsim.io.errors import InputError, ServerError
from graphsim.io.progress import say, track
from graphsim.io.settings import offline
from graphsim.text.tokens import tokens

if TYPE_CHECKING:
    from requests import Response

CACHE_SECONDS = 30 * 86400
REQUESTS_A_MINUTE = 180  # Wikimedia allows 200 to a client that says who runs it
MAX_LAG = 5
TRIES = 5
LONGEST_WAIT = 120
LONGEST_QUERY = 300
EXTRACTS_A_REPLY = 20  # the API's limit
PASSING_ERRORS = ("maxlag", "ratelimited", "cirrussearch-too-busy-error", "cirrussearch-backend-error")


class Api:
    """One request at a time, spaced out, retried while the trouble may pass, and cached on disk."""

    def __init__(self, url: str, cache_file: Path) -> None:
        address = urlsplit(url)
        if address.scheme not in ("http", "https") or not address.path.endswith("api.php"):
            raise InputError(
                "search= takes a wiki's API address, such as https://en.wikipedia.org/w/api.php, "
                f"not {url!r}."
            )
        self.url = url
        self.cache = Cache(cache_file)
        self.host = address.hostname
        self.local = self.host in ("localhost", "127.0.0.1", "::1")
        self._turn = threading.Lock()
        self._next_request = 0.0  # the earliest time for it, on the monotonic clock

    def query(self, **parameters: object) -> dict[str, Any]:
        key = json.dumps([self.url, parameters], sort_keys=True)
        with self._turn:
            if kept := self.cache.get([key]):
                fetched, reply = json.loads(kept[key])
                if offline() or fetched > time.time() - CACHE_SECONDS:
                    return reply
            reply = self._fetch(parameters)
            self.cache.put({key: json.dumps([time.time(), reply]).encode()})
            return reply

    def _fetch(self, parameters: dict[str, object]) -> dict[str, Any]:
        import requests

        contact = os.environ.get("GRAPHSIM_CONTACT")
        if offline():
            raise ServerError(
                f"This answer from {self.host} is not cached, and GRAPHSIM_OFFLINE forbids asking."
            )
        if not contact and not self.local:
            raise InputError(
                "Wikis ask who runs a client: set GRAPHSIM_CONTACT to your e-mail address or web page."
            )
        if not self._next_request:
            say(f"Sending search terms to {self.host}.")
        agent = (
            f"graphsim/{version('graphsim')} ({contact or 'local'}) python-requests/{requests.__version__}"
        )
        asked = {"action": "query", "format": "json", "formatversion": 2, "maxlag": MAX_LAG, **parameters}
        for attempt in range(TRIES):
            time.sleep(max(0, self._next_request - time.monotonic()))
            wait = 0.25 * 2**attempt
            try:
                response = requests.get(self.url, asked, headers={"User-Agent": agent}, timeout=(5, 60))
                retry_after = response.headers.get("Retry-After", "")
                if retry_after.isdigit():
                    wait = int(retry_after)
                reply, trouble = self._read(response)
            except requests.RequestException as error:
                reply, trouble = {}, type(error).__name__
            pause = 0 if self.local else 60 / REQUESTS_A_MINUTE
            self._next_request = time.monotonic() + (max(wait, pause) if trouble else pause)
            if not trouble:
                return reply
            if wait > LONGEST_WAIT:
                raise ServerError(
                    f"{self.host} asks for a wait of {wait} s ({trouble}). Answers so far are cached."
                )
        raise ServerError(
            f"{self.url} gave no answer in {TRIES} tries ({trouble}). Answers so far are cached."
        )

    def _read(self, response: "Response") -> tuple[dict[str, Any], str]:
        """The reply, or the trouble if another try may help."""
        if response.status_code == 429 or response.status_code >= 500:
            return {}, f"HTTP {response.status_code}"
        if not response.ok:
            raise ServerError(f"{self.url} refused the request: HTTP {response.status_code}.")
        reply = response.json()
        if error := reply.get("error"):
            if error.get("code") in PASSING_ERRORS:
                return {}, error["code"]
            raise ServerError(f"{self.url} refused the request: {error.get('code')}: {error.get('info')}")
        warnings = json.dumps(reply.get("warnings", "")).lower()
        if "timed out" in warnings or "partial" in warnings:
            return {}, "partial results"
        if reply.get("query", {}).get("searchinfo", {}).get("approximate_totalhits"):
            raise ServerError(f"{self.host} gave only an approximate hit count, which is not used.")
        if "batchcomplete" not in reply and "continue" not in reply:
            return {}, "an incomplete reply"
        return reply, ""


api = cache(Api)  # one rate limit a wiki, however many measures use it


class MediaWiki(Search):
    def __init__(self, client: Api, background: Callable[[], LocalCorpus]) -> None:
        """IDF weights, which would cost a request a word, come from the `background` corpus."""
        self.api = client
        self.background = background

    def size(self) -> int:
        return int(self.api.query(meta="siteinfo", siprop="statistics")["query"]["statistics"]["articles"])

    @staticmethod
    def _quoted(terms: Sequence[str]) -> str:
        """Terms hold only letters, digits and spaces, so nothing in them is search syntax."""
        query = " ".join(f'"{term}"' for term in sorted(set(terms)))
        if len(query) > LONGEST_QUERY:
            raise InputError(f"A wiki takes queries of up to {LONGEST_QUERY} characters, not {query[:60]}...")
        return query

    def _count(self, *terms: str) -> int:
        if not all(terms):
            return 0
        query = self._quoted(terms)
        reply = self.api.query(
            list="search",
            srlimit=1,
            srprop="",
            srsearch=query,
            srwhat="text",
            srnamespace=0,
            srinfo="totalhits",
        )
        info = reply.get("query", {}).get("searchinfo", {})
        if "totalhits" not in info:
            raise ServerError(f"{self.api.host} gave no hit count for {query}.")
        return int(info["totalhits"])

    def hits(
        self, xs: Sequence[str], rows_x: Array, ys: Sequence[str], rows_y: Array
    ) -> tuple[Array, Array, Array]:
        count = cache(self._count)
        with_x, with_y, with_both = np.zeros((3, len(rows_x)))
        for at in track(range(len(rows_x)), "Asking the wiki", len(rows_x)):
            x, y = xs[rows_x[at]], ys[rows_y[at]]
            with_x[at], with_y[at] = count(x), count(y)
            fewer = min(count(x), count(y))
            if fewer:
                with_both[at] = min(fewer, count(x, y))  # counts drift between requests
        return with_x, with_y, with_both

    def _extracts(self, terms: Sequence[str], most: int) -> list[str]:
        """The opening sections of the best pages: whole pages would cost a request each."""
        asked = {
            "generator": "search",
            "gsrsearch": self._quoted(terms),
            "gsrwhat": "text",
            "gsrnamespace": 0,
            "gsrlimit": min(most, EXTRACTS_A_REPLY),
            "prop": "extracts",
            "explaintext": 1,
            "exintro": 1,
            "exlimit": EXTRACTS_A_REPLY,
        }
        texts: dict[int, str] = {}
        onward: dict[str, Any] | None = {}
        while onward is not None and len(texts) < most and all(terms):
            reply = self.api.query(**asked, **onward)
            pages = sorted(reply.get("query", {}).get("pages", []), key=lambda page: page["index"])
            if pages and not any("extract" in page for page in pages):
                raise ServerError(
                    f"{self.api.host} gives no page texts: it needs the TextExtracts extension."
                )
            texts |= {page["pageid"]: page["extract"] for page in pages if "extract" in page}
            onward = reply.get("continue")
        return list(texts.values())[:most]

    def top(self, terms: Sequence[str], most: int) -> Documents:
        numbers: dict[str, int] = {}

        def numbered(text: str) -> list[int]:
            return [numbers.setdefault(token, len(numbers)) for token in tokens(text)]

        documents = [[*numbered(text), GAP] for text in self._extracts(terms, most)]
        # A term without tokens gets a number that no word has yet, so that it is not empty.
        phrases = tuple(np.array(numbered(term) or [len(numbers)], np.int32) for term in terms)
        starts = offsets([len(document) for document in documents]) + 1
        words = list(numbers)

        def idf() -> Array:
            corpus = self.background()
            _, holding = corpus.frequencies(words)
            return np.log((corpus.about.documents + 1) / (holding + 1))

        stream = np.array([GAP, *(token for document in documents for token in document)], np.int32)
        return Documents(stream, starts[:-1], starts[1:] - 1, phrases, idf, words.__getitem__)
