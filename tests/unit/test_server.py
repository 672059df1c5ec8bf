import json
import socket
import subprocess
import sys

from helpers import run


def test_a_taken_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"Port {port} is taken" in run(tmp_path, "db", "start", "--bolt-port", port, check=False).stderr
        )


def test_a_stale_process_id_is_never_signalled(tmp_path):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        (tmp_path / "neo4j").mkdir()
        (tmp_path / "neo4j" / "server.json").write_text(
            json.dumps({"pid": bystander.pid, "bolt_port": 1, "http_port": 2})
        )
        assert "No Neo4j server is running" in run(tmp_path, "db", "status", check=False).stderr
        assert "was not running" in run(tmp_path, "db", "stop").stderr
        assert bystander.poll() is None
        bystander.communicate(b"\n")
