"""Look-up in Neo4j: the lexicon's rules over `Word` nodes."""

from collections import defaultdict
from collections.abc import Collection

from graphsim.engines.neo4j.client import Client
from graphsim.text.lexicon import Entries, Lexicon
from graphsim.text.readings import POS, Irregular, Reading, pos_class

_SENSES = """MATCH (w)-[r:HAS_SENSE]->(s:Synset)
    WHERE s.name IS NOT NULL AND s.pos IN ['n', 'v', 'a', 's', 'r']
    RETURN [form, s.name, s.pos, w.text, coalesce(r.rank, 1000), coalesce(r.uses, 0)] AS row"""
_EXACT = f"UNWIND $forms AS form MATCH (w:Word {{text: form}}) {_SENSES}"
_LOOSE = f"{_EXACT} UNION ALL UNWIND $forms AS form MATCH (w:Word {{loose: form}}) {_SENSES}"
_NAMED = """UNWIND $names AS given
    CALL (given) { MATCH (s:Synset {name: given}) RETURN s UNION ALL MATCH (s:Synset {id: given}) RETURN s }
    WITH given, s WHERE s.name IS NOT NULL RETURN [given, s.name, s.pos] AS row"""
_WORDS = (
    "MATCH (w:Word) WHERE w.text STARTS WITH $start AND EXISTS { (w)-[:HAS_SENSE]->(:Synset) } "
    "RETURN w.text AS row"
)


class ServerLexicon(Lexicon):
    def __init__(self, client: Client, irregular: Irregular) -> None:
        super().__init__(irregular)
        self.client = client

    def entries(self, words: Collection[str], loosely: bool = False) -> Entries:
        found = defaultdict(list)
        for form, *reading in (
            self.client.read_rows(_LOOSE if loosely else _EXACT, forms=list(words)) if words else ()
        ):
            found[form].append(Reading(*reading))
        return {
            form: sorted(
                readings,
                key=lambda r: (r.word != form, r.word, POS.index(pos_class(r.pos)), r.rank, r.synset),
            )
            for form, readings in found.items()
        }

    def named(self, names: Collection[str]) -> dict[str, Reading]:
        rows = self.client.read_rows(_NAMED, names=list(names)) if names else ()
        return {given: Reading(name, pos) for given, name, pos in rows}

    def words(self, start: str = "") -> list[str]:
        return sorted(self.client.read_rows(_WORDS, start=start))
