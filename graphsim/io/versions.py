"""The version of the code behind a function, so that what other code made is never taken for its work.

Sources are read as text and nothing is imported. Imports inside functions count too.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

PACKAGE = "graphsim"
# Either `from graphsim.a import b, c`, with or without brackets, or `import graphsim.a`.
# An import in a docstring's example, after its prompt, is no part of the code.
_FROM_IMPORT = re.compile(r"from (?<!>>> from )(graphsim[\w.]*) import (\([^)]*\)|.*)")
_PLAIN_IMPORT = re.compile(r"import (?<!>>> import )(graphsim[\w.]*)")
_COMMENT_OR_ALIAS = re.compile(r"#.*| as \w+")


@cache
def _source_file(module: str) -> Path | None:
    top, *rest = module.split(".")
    if top != PACKAGE:
        loaded_from = getattr(sys.modules.get(module), "__file__", None)
        return Path(loaded_from) if loaded_from and Path(loaded_from).is_file() else None
    for root in sys.modules[PACKAGE].__path__:
        place = Path(root, *rest)
        for file in (place / "__init__.py", Path(f"{place}.py")):
            if file.is_file():
                return file
    return None


def _imports(source: str) -> Iterator[str]:
    """The graphsim modules that a source imports, or takes names from."""
    yield from _PLAIN_IMPORT.findall(source)
    for module, names in _FROM_IMPORT.findall(source):
        file = _source_file(module)
        is_package = file is not None and file.name == "__init__.py"
        for name in re.findall(r"\w+", _COMMENT_OR_ALIAS.sub("", names)):
            submodule = f"{module}.{name}"
            yield submodule if is_package and _source_file(submodule) else module


@cache
def _scan(module: str) -> tuple[str, frozenset[str]]:
    """The digest of one module's source, and the modules that it imports."""
    file = _source_file(module)
    source = file.read_text("utf-8", "replace") if file else ""
    return hashlib.sha256(source.encode()).hexdigest(), frozenset(_imports(source))


@cache
def module_version(module: str) -> str:
    """A short digest of a module's source and of every graphsim module that it imports, however remotely."""
    digests: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests:
            digests[name], imported = _scan(name)
            waiting.extend(imported)
    return hashlib.sha256(repr(sorted(digests.items())).encode()).hexdigest()[:12]


def module_of(function: Callable[..., object]) -> str:
    while isinstance(function, partial):
        function = function.func
    return function.__module__


def code_version(function: Callable[..., object]) -> str:
    """The version of the module that defines a function or a class."""
    return module_version(module_of(function))
