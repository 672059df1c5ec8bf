"""The folder of the local server: its settings, its password, and Browser with our style and guide."""

import secrets
import zipfile
from importlib.resources import files
from pathlib import Path

from graphsim.engines.server import jars
from graphsim.io.errors import ServerError
from graphsim.io.files import replacing

HOST = "127.0.0.1"
# Calendar releases announce themselves on the local network unless told not to.
CALENDAR_SETTINGS = {"dbms.fleet_manager.enabled": "false", "server.fleet_discovery.enabled": "false"}


def parse_settings(text: str) -> dict[str, str]:
    couples = (
        line.partition("=")
        for line in text.splitlines()
        if line.strip() and not line.lstrip().startswith("#")
    )
    return {name.strip(): value.strip() for name, _, value in couples}


def default_settings() -> dict[str, str]:
    return parse_settings((files(__package__) / "neo4j.conf").read_text("utf-8"))


def write_private(path: Path, text: str) -> None:
    with replacing(path, mode=0o600) as file:
        file.write(text.encode())


def password(folder: Path) -> str:
    try:
        return (folder / "password").read_text().strip()
    except FileNotFoundError:
        raise ServerError("The local server has no password yet: `graphsim db start` makes one.") from None


def prepare(folder: Path, browser_jar: Path, bolt_port: int, http_port: int) -> None:
    """Lay the folder out for a start. The user's own settings, in conf/extra.conf, override ours."""
    for name in ("conf", "data", "logs", "run", "import", "plugins", "web"):
        (folder / name).mkdir(exist_ok=True)
    if not (folder / "password").exists():
        write_private(folder / "password", secrets.token_hex(16))
    browser = f"http://{HOST}:{http_port}/browser"
    settings = default_settings() | {
        "server.default_listen_address": HOST,
        "browser.post_connect_cmd": (
            f"config autoComplete: false; style {browser}/graphsim.grass; play {browser}/guide.html"
        ),
    }
    for connector, port in (("bolt", bolt_port), ("http", http_port)):
        settings |= {
            f"server.{connector}.{kind}_address": f"{HOST}:{port}" for kind in ("listen", "advertised")
        }
    if not jars.version().startswith("5."):
        settings |= CALENDAR_SETTINGS
    if (extra := folder / "conf" / "extra.conf").exists():
        settings |= parse_settings(extra.read_text("utf-8"))
    write_private(
        folder / "conf" / "neo4j.conf", "".join(f"{name}={value}\n" for name, value in settings.items())
    )

    with zipfile.ZipFile(browser_jar) as jar:  # Neo4j serves Browser's files from one place on the class path
        jar.extractall(folder / "static", [name for name in jar.namelist() if name.startswith("browser/")])
    for ours in (files("graphsim.queries") / "browser").iterdir():
        (folder / "static" / "browser" / ours.name).write_bytes(ours.read_bytes())
