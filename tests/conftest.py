import os

import hypothesis
import pytest
import tiny as tiny_wordnet
from click.testing import CliRunner
from helpers import ROOT, launch

import graphsim
from graphsim.cli import cli
from graphsim.engines.neo4j.client import Client, find_address
from graphsim.engines.server.process import LocalServer
from graphsim.io import progress

UNIT_TESTS = ROOT / "tests" / "unit"
WORDNET_AND_SERVER_FIXTURES = {"home", "g", "loading", "served", "either", "second_server", "empty"}

hypothesis.settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
hypothesis.settings.load_profile("quick")


def is_late(item):
    return "served" in item.fixturenames or item.get_closest_marker("late") is not None


def check_unit_test(item):
    if forbidden := WORDNET_AND_SERVER_FIXTURES.intersection(item.fixturenames):
        raise pytest.UsageError(
            f"{item.nodeid} needs WordNet or a server ({', '.join(sorted(forbidden))}). "
            "Move it to tests/integration."
        )


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(UNIT_TESTS):
            check_unit_test(item)
    items.sort(key=is_late)


@pytest.fixture(scope="session", autouse=True)
def head_start(request, isolated):
    """Loading all of WordNet takes minutes, so it goes on behind the tests that do not need it."""
    if any(map(is_late, request.session.items)):
        request.getfixturevalue("loading")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """No test can reach the user's own store or server."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("GRAPHSIM_HOME", str(tmp_path_factory.mktemp("unused-home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def messages_on_standard_error():
    """As for a user who has not set logging up. pytest's own handlers would otherwise take them."""
    with progress.on_standard_error():
        yield


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def g(home):
    """All of WordNet 3.0, embedded."""
    return graphsim.open(home)


@pytest.fixture(scope="session")
def loading(g, home):
    server = LocalServer(home)
    server.start(0, 0)
    process = launch(home, "db", "load")
    yield process
    process.kill()
    server.stop()


@pytest.fixture(scope="session")
def served(loading, home):
    """The same, in a Neo4j that the tests own."""
    messages = loading.communicate(timeout=1800)[1]
    assert loading.returncode == 0, messages
    with graphsim.connect(home=home) as graph:
        yield graph


@pytest.fixture(params=["embedded", pytest.param("neo4j", marks=pytest.mark.late)])
def either(request):
    return request.getfixturevalue("g" if request.param == "embedded" else "served")


@pytest.fixture
def tiny_folder(tmp_path):
    return tiny_wordnet.write(tmp_path / "dict")


@pytest.fixture
def tiny(tmp_path, tiny_folder):
    return graphsim.build(tmp_path / "home", wordnet=tiny_folder)


@pytest.fixture
def call(tiny, tmp_path, monkeypatch):
    """Runs the command line in this process, on the tiny graph."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHSIM_HOME", str(tmp_path / "home"))

    def invoke(*arguments, ok=True, input=None):
        result = CliRunner().invoke(cli, arguments, input=input, catch_exceptions=False)
        assert (result.exit_code == 0) == ok, result.output
        return result

    return invoke


@pytest.fixture(scope="session")
def second_server(tmp_path_factory):
    server = LocalServer(tmp_path_factory.mktemp("second-server"))
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture
def empty(second_server, monkeypatch):
    """A client of an empty database, which NEO4J_URI names as a user's own server."""
    running = second_server.running() or second_server.start(0, 0)
    monkeypatch.setenv("NEO4J_URI", running.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", second_server.password())
    client = Client(find_address(None, None, None, second_server.folder / "no-home"))
    client.write("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS")
    for kind, things in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
        for (name,) in client.write(
            f"SHOW {things} YIELD name WHERE name STARTS WITH 'graphsim' RETURN name"
        ):
            client.write(f"DROP {kind} {name} IF EXISTS")
    yield client
    client.close()
