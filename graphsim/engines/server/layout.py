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
    settings = {}
    for line in map(str.strip, text.splitlines()):
        if line and not line.startswith("#"):
            name, _, value = line.partition("=")
            settings[name.strip()] = value.strip()
    return settings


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
    """Lay the folder out for a start."""
    for name in ("conf", "data", "logs", "run", "import", "plugins", "web"):
        (folder / name).mkdir(exist_ok=True)
    if not (folder / "password").exists():
        write_private(folder / "password", secrets.token_hex(16))
    settings = _settings(folder, bolt_port, http_port)
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    write_private(folder / "conf" / "neo4j.conf", "".join(lines))
    _unpack_browser(browser_jar, folder / "static")


def _settings(folder: Path, bolt_port: int, http_port: int) -> dict[str, str]:
    """The user's own settings, in conf/extra.conf, override ours."""
    browser = f"http://{HOST}:{http_port}/browser"
    settings = default_settings()
    settings["server.default_listen_address"] = HOST
    settings["browser.post_connect_cmd"] = (
        f"config autoComplete: false; style {browser}/graphsim.grass; play {browser}/guide.html"
    )
    for connector, port in (("bolt", bolt_port), ("http", http_port)):
        settings[f"server.{connector}.listen_address"] = f"{HOST}:{port}"
        settings[f"server.{connector}.advertised_address"] = f"{HOST}:{port}"
    if jars.is_calendar_release():
        settings |= CALENDAR_SETTINGS
    extra = folder / "conf" / "extra.conf"
    if extra.exists():
        settings |= parse_settings(extra.read_text("utf-8"))
    return settings


def _unpack_browser(browser_jar: Path, static: Path) -> None:
    """Neo4j serves Browser's files from one place on the class path, so ours must lie among them."""
    with zipfile.ZipFile(browser_jar) as jar:
        jar.extractall(static, [name for name in jar.namelist() if name.startswith("browser/")])
    for ours in (files("graphsim.queries") / "browser").iterdir():
        (static / "browser" / ours.name).write_bytes(ours.read_bytes())
