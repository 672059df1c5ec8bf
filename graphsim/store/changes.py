"""Changes to a graph, in words."""

from collections.abc import Mapping

from graphsim.store.facts import Facts, Key, Patch, Record, synset_at

LONGEST_VALUE = 80  # characters of a gloss that a message shows


def shown(value: object) -> str:
    text = repr(list(value) if isinstance(value, tuple) else value)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."


def changed_fields(before: Record, after: Record) -> list[str]:
    return [field for field, old, new in zip(before._fields, before, after, strict=True) if old != new]


class Namer:
    """Calls records as users know them, by the first of some graphs or patches that names their synsets."""

    def __init__(self, *graphs: Mapping[Key, Record | None]) -> None:
        self.graphs = graphs

    def synset(self, synset_id: str) -> str:
        known = [synset for graph in self.graphs if (synset := synset_at(graph, synset_id))]
        if name := next((synset.name for synset in known if synset.name), None):
            return name
        gloss = next((synset.gloss for synset in known if synset.gloss), None)
        return shown(gloss) if gloss else synset_id

    def record(self, key: Key) -> str:
        match key:
            case (synset_id,):
                return f"the synset {self.synset(synset_id)}"
            case (word, synset_id):
                return f"the word {shown(word)} for {self.synset(synset_id)}"
            case (kind, source, target):
                return f"the link {self.synset(source)} -{kind}-> {self.synset(target)}"
        return "the graph"

    def change(self, key: Key, before: Record | None, after: Record | None) -> str:
        if before is None:
            return f"added {self.record(key)}"
        if after is None:
            return f"deleted {self.record(key)}"
        values = (f"{field} to {shown(getattr(after, field))}" for field in changed_fields(before, after))
        return f"changed {self.record(key)}: {', '.join(values)}"


def described(facts: Facts, patch: Patch, *named_by: Facts) -> list[str]:
    """A line for each thing that `patch` does to `facts`: synsets first, then words, then links."""
    namer = Namer(*named_by, patch, facts)
    keys = sorted(patch, key=lambda key: (len(key), key))
    return [namer.change(key, facts.get(key), patch[key]) for key in keys]


def listed(lines: list[str], most: int = 20) -> str:
    """Indented lines to end a message with."""
    rest = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return "".join(f"\n  {line}" for line in [*lines[:most], *rest])
