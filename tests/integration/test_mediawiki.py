"""Against Debian's MediaWiki on loopback. A stand-in gives only the replies that it cannot."""

import json
import math
import os
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from helpers import free_port, missing, program, wait_for
from numpy.testing import assert_allclose

import graphsim
from graphsim.corpus import mediawiki

WIKI = Path("/usr/share/mediawiki")
PAGES = [
    f"The duck {'and the robin ' * (at % 3 == 0)}sat near pond{at % 5} with "
    f"{'ice cream' if at % 4 == 0 else 'cream ice'}."
    for at in range(30)
]
PAGES += ["A robin sang to a hound.", "The hound slept."]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    php, folder, port = program("php"), tmp_path_factory.mktemp("wiki"), free_port()
    if not WIKI.exists():
        missing("Debian's mediawiki package is not installed")
    settings, address = folder / "LocalSettings.php", f"http://127.0.0.1:{port}"

    def maintain(script, *arguments, **more):
        subprocess.run(
            [php, WIKI / "maintenance" / script, *arguments],
            check=True,
            capture_output=True,
            env=os.environ | more,
        )

    place = [
        "--dbtype",
        "sqlite",
        "--dbpath",
        folder,
        "--confpath",
        folder,
        "--server",
        address,
        "--scriptpath",
        "",
    ]
    maintain(
        "install.php", *place, "--pass", os.urandom(12).hex(), "--extensions", "TextExtracts", "Test", "Admin"
    )
    with settings.open("a") as file:
        file.write(
            f"\n$wgArticleCountMethod = 'any'; $wgCacheDirectory = '{folder}'; $wgDBerrorLog = false; "
            "$wgDebugLogGroups = []; $wgPingback = false;\n"
        )
    for at, text in enumerate(PAGES):
        (folder / f"Page{at}.txt").write_text(text)
    configured = {"MW_CONFIG_FILE": str(settings)}
    maintain("importTextFiles.php", *sorted(folder.glob("Page*.txt")), **configured)
    maintain("initSiteStats.php", "--update", **configured)
    server = subprocess.Popen(
        [php, "-S", f"127.0.0.1:{port}", "-t", WIKI], env=os.environ | configured, stderr=subprocess.DEVNULL
    )
    try:
        wait_for(lambda: listening(port))
        yield f"{address}/api.php"
    finally:
        server.kill()
        server.wait()


def test_hit_counts(tiny, wiki):
    assert tiny.pairs(
        ["duck", "ice cream", "duck"], ["robin", "duck", "hound"], "jaccard", search=wiki
    ).tolist() == [10 / 31, 8 / 30, 0]
    assert tiny.similarity("robin", "hound", "pmi", search=wiki) == pytest.approx(
        math.log2(33 / (11 * 2))
    )  # with the main page
    assert tiny.similarity("duck", "absent", "dice", search=wiki) is None
    assert tiny.similarity('-"duck*', "robin\\", "jaccard", search=wiki) == 10 / 31


def test_documents_give_what_a_local_corpus_gives(tiny, wiki):
    tiny.add_corpus("same", texts=PAGES)
    for name, options in (
        ("context-wide", {}),
        ("context-wide", {"query_type": 2, "weighting": "frequency", "window": 4}),
        ("sahami", {}),
    ):
        found, local = (
            tiny.matrix(["duck", "robin", "ice cream"], measure=name, corpus="same", **options, **more)
            for more in ({"search": wiki}, {})
        )
        assert_allclose(found, local, atol=0.01 if name == "sahami" else 1e-12)  # its IDF is smoothed
    assert "sat" in str(tiny.explain("duck", "robin", "sahami", search=wiki, corpus="same"))


def test_answers_are_cached_and_offline_asks_nothing(tiny, wiki, tmp_path, monkeypatch):
    expected = tiny.similarity("duck", "robin", "dice", search=wiki)
    monkeypatch.setenv("GRAPHSIM_OFFLINE", "1")
    again = graphsim.open(tmp_path / "home")
    assert again.similarity("robin", "duck", "dice", search=wiki) == expected
    with pytest.raises(graphsim.ServerError, match="GRAPHSIM_OFFLINE"):
        again.similarity("duck", "hound", "dice", search=wiki)


def test_a_lagging_wiki_is_no_zero(tiny, wiki, monkeypatch):
    monkeypatch.setattr(mediawiki, "MAX_LAG", -2)  # MediaWiki's own way to force the error
    monkeypatch.setattr(mediawiki, "TRIES", 1)
    with pytest.raises(graphsim.ServerError, match="maxlag"):
        tiny.similarity("duck", "robin", "jaccard", search=wiki)


def test_no_wiki_is_no_zero(tiny, monkeypatch):
    monkeypatch.setattr(mediawiki, "TRIES", 2)
    with pytest.raises(graphsim.ServerError, match="no answer in 2 tries"):
        tiny.similarity("duck", "robin", "jaccard", search=f"http://127.0.0.1:{free_port()}/api.php")


@pytest.fixture
def stand_in(tmp_path):
    replies, seen = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((time.monotonic(), self.headers["User-Agent"]))
            status, headers, body = replies.pop(0)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield (
            mediawiki.Api(f"http://127.0.0.1:{server.server_port}/api.php", tmp_path / "cache.sqlite"),
            replies,
            seen,
        )
        server.shutdown()


def hits(count, **more):
    return 200, {}, {"batchcomplete": True, "query": {"searchinfo": {"totalhits": count, **more}}}


def test_passing_troubles_are_waited_out(stand_in):
    api, replies, seen = stand_in
    partial = (
        200,
        {},
        hits(0)[2]
        | {"warnings": {"search": {"warnings": "The search timed out, only partial results are available."}}},
    )
    replies += [
        (429, {"Retry-After": "1"}, "Too many requests"),
        (200, {}, {"error": {"code": "cirrussearch-too-busy-error"}}),
        partial,
        hits(7),
    ]
    assert api.query(list="search")["query"]["searchinfo"]["totalhits"] == 7
    assert seen[1][0] - seen[0][0] >= 1


def test_an_approximate_count_is_neither_used_nor_cached(stand_in):
    api, replies, _ = stand_in
    replies += [hits(5, approximate_totalhits=True), hits(9)]
    with pytest.raises(graphsim.ServerError, match="approximate"):
        api.query(list="search")
    assert api.query(list="search")["query"]["searchinfo"]["totalhits"] == 9


def test_a_public_wiki_is_told_who_asks_and_is_not_hurried(stand_in, monkeypatch):
    api, replies, seen = stand_in
    api.local = False
    replies += [hits(1), hits(2)]
    monkeypatch.delenv("GRAPHSIM_CONTACT", raising=False)
    with pytest.raises(graphsim.InputError, match="GRAPHSIM_CONTACT"):
        api.query(srsearch="a")
    monkeypatch.setenv("GRAPHSIM_CONTACT", "operator@example.org")
    api.query(srsearch="a")
    api.query(srsearch="b")
    assert "(operator@example.org)" in seen[0][1] and seen[1][0] - seen[0][0] >= 60 / 200
