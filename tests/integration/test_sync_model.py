"""Random runs of builds, edits, loads, pulls and kills, with two stores and a real server.

The model knows only each edit that a user made and which places have it. GRAPHSIM_SYNC_RUNS sets how many
runs there are.
"""

import io
import os
import tempfile
from contextlib import redirect_stderr, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from editing import Killed, everything, killed_after, wipe
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import graphsim
from graphsim.loader.neo4j import sync
from graphsim.loader.neo4j.status import status

SERVER, STORES = "server", ("first", "second")
STEPS = 30
SHELVES = [f"shelf{number}" for number in range(STEPS + 4)]  # each is moved to once, so that moves differ
stores, picks = st.sampled_from(STORES), st.integers(0, 50)
THE_SYNSET = "MATCH (s:Synset)<-[:HAS_SENSE]-(:Word {text: $concept})"


@dataclass
class Edit:
    concept: str
    aspect: str  # gloss, parents, exists, or a word
    value: object
    author: str
    holders: set
    may_go: bool = False  # it was listed as discarded, and a backup has it

    def is_in(self, view):
        if self.concept not in view:
            return self.value is False
        found = view[self.concept]
        return found.get(self.aspect, self.aspect == "exists" or self.aspect in found["words"]) == self.value


def view_of(concepts):
    """Concepts go by their first word, which is never edited. Each is (words, gloss, parents' words)."""
    return {
        min(words): {"words": set(words), "gloss": gloss, "parents": sorted(map(min, parents))}
        for words, gloss, parents in concepts
    }


def view_of_store(home):
    graph = graphsim.open(home).to_networkx()
    return view_of(
        (data["lemmas"], data["gloss"], [graph.nodes[parent]["lemmas"] for parent in graph.successors(name)])
        for name, data in graph.nodes(data=True)
    )


class Syncing(RuleBasedStateMachine):
    def __init__(self, client):
        super().__init__()
        self.client, self.scratch = client, tempfile.TemporaryDirectory()
        self.numbers, self.shelves = count(), iter(SHELVES)
        self.edits, self.notes = [], set()
        rows = {f"item{letter}": [next(self.shelves), "plain"] for letter in "abc"}
        self.rows = {store: {name: row.copy() for name, row in rows.items()} for store in STORES}
        wipe(client)
        for store in STORES:
            graphsim.build(self.home(store), taxonomy=self.write_file(store))
            sync.load(client, self.home(store), ["graph"])

    def teardown(self):
        self.scratch.cleanup()

    def home(self, store):
        return Path(self.scratch.name, store)

    def write_file(self, store):
        lines = [f"{shelf},top," for shelf in SHELVES]
        lines += [f"{name},{parent},{gloss}" for name, (parent, gloss) in self.rows[store].items()]
        (folder := Path(self.scratch.name, f"{store}-files")).mkdir(exist_ok=True)
        (folder / "shop.csv").write_text("\n".join(["child,parent,definition", *lines]))
        return folder / "shop.csv"

    def view(self, place):
        if place != SERVER:
            return view_of_store(self.home(place))
        return view_of(
            self.client.read(
                """MATCH (s:Synset) RETURN [(w)-[:HAS_SENSE]->(s) | w.text], s.gloss,
                   [(s)-[:IS_A]->(p) | [(w)-[:HAS_SENSE]->(p) | w.text]]"""
            )
        )

    def fresh(self, start):
        return f"{start}{next(self.numbers):02}"

    def items(self, place):
        return sorted(concept for concept in self.view(place) if concept.startswith("item"))

    def record(self, place, view, concept, aspect, value):
        """A user who changes something where it can be seen takes back the edits that made it so."""

        def is_taken_back(edit):
            overwritten = edit.concept == concept and aspect in ("exists", edit.aspect)
            return overwritten and edit.is_in(view) and place in (SERVER, edit.author)

        self.edits = [edit for edit in self.edits if not is_taken_back(edit)]
        self.edits.append(Edit(concept, aspect, value, place, {place}))

    def allow_discards(self, store, old_backups):
        for backup in set(graphsim.backups(self.home(store))) - old_backups:
            folder = self.home(store) / "backups" / backup.name
            listing, copy = (folder / "why.txt").read_text(), view_of_store(folder)
            for edit in self.edits:
                edit.may_go |= edit.concept in listing and edit.is_in(copy)

    @rule()
    def add_a_term(self):
        concept, view = self.fresh("item"), self.view(SERVER)
        self.client.write(
            """MATCH (:Word {text: $shelf})-[:HAS_SENSE]->(parent)
               CREATE (:Word {text: $concept})-[:HAS_SENSE]->(s:Synset {pos: 'n', gloss: $concept})
               CREATE (s)-[:IS_A]->(parent)""",
            concept=concept,
            shelf=SHELVES[0],
        )
        self.record(SERVER, view, concept, "exists", True)

    @precondition(lambda self: self.items(SERVER))
    @rule(pick=picks, kind=st.sampled_from(["gloss", "move", "add word", "delete word", "delete", "note"]))
    def edit_in_neo4j(self, pick, kind):
        view, items = self.view(SERVER), self.items(SERVER)
        concept = items[pick % len(items)]

        def write(clause, value=None):
            self.client.write(f"{THE_SYNSET} {clause}", concept=concept, value=value)

        if kind == "gloss":
            write("SET s.gloss = $value", gloss := self.fresh("gloss"))
            self.record(SERVER, view, concept, "gloss", gloss)
        elif kind == "move":
            write(
                """CALL (s) { MATCH (s)-[old:IS_A]->() DELETE old }
                   MATCH (:Word {text: $value})-[:HAS_SENSE]->(parent) CREATE (s)-[:IS_A]->(parent)""",
                shelf := next(self.shelves),
            )
            self.record(SERVER, view, concept, "parents", [shelf])
            self.notes.discard(concept)
        elif kind == "add word":
            write("CREATE (:Word {text: $value})-[:HAS_SENSE]->(s)", word := self.fresh("word"))
            self.record(SERVER, view, concept, word, True)
        elif kind == "delete word" and (word := max(view[concept]["words"])) != concept:
            write("MATCH (w:Word {text: $value}) DETACH DELETE w", word)
            self.record(SERVER, view, concept, word, False)
        elif kind == "delete":
            write("DETACH DELETE s")
            self.record(SERVER, view, concept, "exists", False)
            self.notes.discard(concept)
        elif kind == "note" and view[concept]["parents"]:
            write("MATCH (s)-[up:IS_A]->() SET s.note = $concept, up.note = $concept")
            self.notes.add(concept)

    @precondition(lambda self: self.notes)
    @rule()
    def remove_the_notes(self):
        self.client.write("MATCH (s:Synset) OPTIONAL MATCH (s)-[up:IS_A]->() REMOVE s.note, up.note")
        self.notes.clear()

    @rule(
        store=stores,
        pick=picks,
        kind=st.sampled_from(["none", "add", "gloss", "move", "remove"]),
        kill=st.booleans(),
    )
    def change_the_file_and_build(self, store, pick, kind, kill):
        rows, view, change = self.rows[store], self.view(store), None
        known = sorted(rows.keys() & view.keys())
        concept = known[pick % len(known)] if known else None
        if kind == "add":
            rows[concept := self.fresh("item")] = [SHELVES[0], "plain"]
            change = "exists", True
        elif concept and kind == "gloss":
            rows[concept][1] = self.fresh("gloss")
            change = "gloss", rows[concept][1]
        elif concept and kind == "move":
            rows[concept][0] = next(self.shelves)
            change = "parents", [rows[concept][0]]
        elif concept and kind == "remove":
            del rows[concept]
            change = "exists", False
        self.write_file(store)
        backups, messages = set(graphsim.backups(self.home(store))), io.StringIO()
        with redirect_stderr(messages):
            try:
                with suppress(Killed), killed_after(1 if kill else 9):
                    graphsim.build(self.home(store))
                if kill:
                    assert self.view(store) == view
                    graphsim.build(self.home(store))
            except graphsim.InputError as error:
                assert kind == "remove" and concept in str(error) and self.view(store) == view
                graphsim.build(self.home(store), discard="conflicts")
        self.allow_discards(store, backups)
        if change and Edit(concept, *change, store, set()).is_in(self.view(store)):
            self.record(store, view, concept, *change)
        elif change:  # an edit overrules the file, which the build must say
            assert concept in messages.getvalue()

    @rule(
        store=stores,
        command=st.sampled_from(["load", "pull"]),
        discard=st.sampled_from([None, None, None, "conflicts", "conflicts", "all"]),
        writes=st.sampled_from([999, 999]) | st.integers(0, 24),
    )
    def load_or_pull(self, store, command, discard, writes):
        home = self.home(store)
        foretold, backups = status(self.client, home), set(graphsim.backups(home))
        before = everything(self.client), self.view(store)
        try:
            with killed_after(writes):
                if command == "load":
                    sync.load(self.client, home, ["graph"], discard)
                else:
                    sync.pull(self.client, home, discard)
        except graphsim.GraphsimError as error:
            assert (everything(self.client), self.view(store)) == before
            assert discard or not (foretold.command or foretold.same), (error, str(foretold))
        except Killed:
            pass
        else:
            assert discard or foretold.command or foretold.same, str(foretold)
            assert self.view(store) == self.view(SERVER)
            assert (now := status(self.client, home)).same and not now.command, str(now)
            for edit in self.edits:
                if edit.holders & {store, SERVER}:
                    edit.holders |= {store, SERVER}
        if discard:
            self.allow_discards(store, backups)

    @invariant()
    def no_edit_is_lost_and_status_tells_the_truth(self):
        views = {place: self.view(place) for place in (SERVER, *STORES)}
        for edit in list(self.edits):
            if not all(edit.is_in(views[place]) for place in edit.holders):
                assert edit.may_go, (edit, [views[place].get(edit.concept) for place in views])
                self.edits.remove(edit)
        noted = self.client.read("MATCH (s:Synset)-[up:IS_A]->() WHERE s.note = up.note RETURN s.note")
        assert {note for (note,) in noted} == self.notes

        for store in STORES:
            found = status(self.client, self.home(store))
            assert not found.same or views[store] == views[SERVER]
            if views[store] != views[SERVER] and "another store" not in str(found):
                assert found.in_store or found.in_neo4j, str(found)


def test_nothing_is_lost_in_any_order_of_builds_edits_loads_pulls_and_kills(empty):
    runs = int(os.environ.get("GRAPHSIM_SYNC_RUNS", "6"))
    limits = settings(
        max_examples=runs,
        stateful_step_count=STEPS,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(lambda: Syncing(empty), settings=limits)
