import json
import os
import stat
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest
from helpers import ROOT, program, run

import graphsim
from graphsim.engines.server import jars, layout
from graphsim.engines.server.process import LocalServer


def test_it_is_private(served, home):
    server = LocalServer(home)
    process = psutil.Process(server.running().pid)
    listening = {
        link.laddr.ip.removeprefix("::ffff:")
        for link in process.net_connections("inet")
        if not link.raddr and link.laddr
    }
    assert listening == {"127.0.0.1"}
    assert [stat.S_IMODE(path.stat().st_mode) for path in (server.folder, server.folder / "password")] == [
        0o700,
        0o600,
    ]
    assert server.password() == run(home, "db", "password").stdout.strip() not in " ".join(process.cmdline())
    settings = {row["name"]: row["value"] for row in served.query("SHOW SETTINGS YIELD name, value")}
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_a_second_start_finds_the_first(served, home):
    before = LocalServer(home).running()
    assert "already running" in run(home, "db", "start").stderr and LocalServer(home).running() == before
    status = run(home, "db", "status").stdout
    assert "117,659 synsets" in status and "the same as the store" in status


def test_a_jar_with_the_wrong_checksum_is_refused(tmp_path, monkeypatch):
    path = next(path for path in jars.pinned() if path.startswith("org/neo4j/neo4j/"))
    (tmp_path / "jars.txt").write_text(f"{path} {'0' * 64}\n")
    monkeypatch.setenv("GRAPHSIM_NEO4J_JARS", str(tmp_path / "jars.txt"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "mirror" / path).parent.mkdir(parents=True)
    (tmp_path / "mirror" / path).write_bytes(b"not the jar")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("GRAPHSIM_MAVEN_URL", f"http://127.0.0.1:{mirror.server_port}")
        with pytest.raises(graphsim.ServerError, match="SHA256"):
            jars.fetch()
        mirror.shutdown()
    assert not list((tmp_path / "graphsim").rglob("*.jar"))


def test_compose_gives_the_same_server():
    command = [program("docker-compose"), "-f", ROOT / "docker-compose.yml", "config", "--format", "json"]
    assert subprocess.run(command, capture_output=True).returncode != 0  # there is no default password
    service = json.loads(
        subprocess.check_output(command, env=os.environ | {"NEO4J_PASSWORD": "a-long-secret"})
    )["services"]["neo4j"]
    assert (
        f"org/neo4j/neo4j/{service['image'].removeprefix('neo4j:')}/"
        in (ROOT / "graphsim/engines/server/jars.txt").read_text()
    )
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
    for name, value in layout.default_settings().items():
        assert service["environment"]["NEO4J_" + name.replace("_", "__").replace(".", "_")] == value
