"""Build the store from its sources, with the user's edits laid over them."""

from pathlib import Path
from typing import Any, NamedTuple

from graphsim.io.errors import InputError
from graphsim.io.progress import say
from graphsim.io.settings import PathLike
from graphsim.loader import migration, sources, storing
from graphsim.loader import taxonomy as taxonomies
from graphsim.loader.sources import DEFAULT_WORDNET
from graphsim.loader.taxonomy import Taxonomy
from graphsim.store.changes import described, listed
from graphsim.store.facts import HEADING, Patch, difference
from graphsim.store.graph import Store
from graphsim.store.layers import Layers, Recipe
from graphsim.store.rebasing import rebase
from graphsim.store.schema import Source

DISCARDS = CONFLICTS, ALL = ("conflicts", "all")


class Request(NamedTuple):
    """What a build was asked for. Sources that it does not name stay those of the store."""

    wordnet: PathLike | None = None
    taxonomy: PathLike | Taxonomy | None = None
    table: dict[str, Any] | None = None
    fresh: bool = False  # leave out the store's taxonomy and edits
    discard: str | None = None  # which edits may go
    replace: bool = True  # whether the new sources may lack something of the old


class _Chosen(NamedTuple):
    lexicon: Source | None
    taxonomy: Taxonomy | Source | None  # a Source is the store's own copy
    recipe: Recipe
    lexicon_was_read: bool
    replaced: list[str]  # the titles of old sources that exist nowhere else, and are not among these


def check_discard(discard: str | None) -> None:
    if discard not in (None, *DISCARDS):
        raise InputError(f"discard must be {CONFLICTS!r} or {ALL!r}, not {discard!r}.")


def _say_stored(source: Source, location: str | None, option: str) -> None:
    if location:
        say(f"{location} is not there any more, so the store's own copy of {source.title} is used.")
    else:
        say(f"Using the store's own copy of {source.title}. To read it from a file, name that with {option}.")


def _taxonomy(
    request: Request, recipe: Recipe, stored: Source | None
) -> tuple[Taxonomy | Source | None, Recipe]:
    if isinstance(request.taxonomy, Taxonomy):
        return request.taxonomy, recipe._replace(taxonomy=None, table=None)
    if request.taxonomy:
        location = sources.location_of(request.taxonomy)
        read = taxonomies.read(request.taxonomy, **request.table or {})
        return read, recipe._replace(taxonomy=location, table=request.table)
    if request.fresh or stored is None:
        return None, recipe._replace(taxonomy=None, table=None)
    if recipe.taxonomy and sources.is_at_hand(recipe.taxonomy):
        table = (recipe.table or {}) | (request.table or {})
        say(f"Reading {recipe.taxonomy}.")
        return taxonomies.read(recipe.taxonomy, **table), recipe._replace(table=table)
    _say_stored(stored, recipe.taxonomy, "--taxonomy")
    return stored, recipe


def _choose(request: Request, old: Layers | None) -> _Chosen:
    """A taxonomy that is named stands alone, unless it names WordNet senses or a wordnet is named too."""
    old_recipe = old.recipe if old else Recipe()
    stored_lexicon, stored_taxonomy = sources.split(old.sources) if old else (None, None)
    taxonomy, recipe = _taxonomy(request, old_recipe, stored_taxonomy)

    has_anchors = isinstance(taxonomy, Taxonomy) and bool(taxonomy.anchors())
    keeps_lexicon = stored_lexicon is not None and not request.taxonomy
    lexicon, location = None, request.wordnet
    if not location and (has_anchors or keeps_lexicon or taxonomy is None):
        if stored_lexicon is None or (request.fresh and not sources.is_at_hand(recipe.wordnet)):
            location = DEFAULT_WORDNET
        elif sources.is_at_hand(recipe.wordnet):
            location = recipe.wordnet
        else:
            _say_stored(stored_lexicon, recipe.wordnet, "--wordnet")
            lexicon = stored_lexicon
    if location:
        lexicon = sources.read_wordnet(location)
        recipe = recipe._replace(wordnet=sources.location_of(location))

    parts = (stored_lexicon, lexicon, old_recipe.wordnet), (stored_taxonomy, taxonomy, old_recipe.taxonomy)
    replaced = [
        was.title for was, now, place in parts if was and was is not now and not sources.is_at_hand(place)
    ]
    return _Chosen(lexicon, taxonomy, recipe, bool(location), replaced)


def _refuse_losses(home: Path, old: Layers, new: Layers) -> None:
    was = old.sources
    lost: Patch = {key: record for key, record in difference(was, new.facts).items() if key in was}
    lost = {
        key: record for key, record in lost.items() if record is None or _gloss(record) != _gloss(was[key])
    }
    lost.pop(HEADING, None)
    if lost:
        raise InputError(
            f"{home} holds the store of {old.graph.meta['title']}, so nothing was changed. Give another "
            f"folder, or pass replace=True. This graph would have:{listed(described(was, lost), 5)}"
        )


def _gloss(record: object) -> str:
    return getattr(record, "gloss", "")


def _with_edits(old: Layers, new: Layers, discard: str | None) -> tuple[Layers, list[str]]:
    """The new sources with the old edits, and a line for each edit that is left out."""
    if not old.unedited:
        return new, []
    if discard == ALL:
        return new, [f"you {line}" for line in described(old.sources, old.edits)]
    rebased = rebase(old.sources, old.edits, new.facts)
    if rebased.misfits and discard != CONFLICTS:
        raise InputError(
            f"Some of your edits do not fit {new.graph.meta['title']}, so nothing was changed. Build it in "
            "another folder (--home), or pass --discard conflicts to leave these out:"
            + listed(rebased.misfits)
        )
    if rebased.notes:
        say(f"The sources have changed under some of your edits:{listed(rebased.notes)}")
    return new.edited_to(rebased.facts), rebased.misfits


def _with_format_1_edits(old: Layers, chosen: _Chosen) -> Layers:
    lexicon = chosen.lexicon if chosen.lexicon_was_read else None
    taxonomy = chosen.taxonomy if isinstance(chosen.taxonomy, Taxonomy) else None
    found = migration.with_edits_found(old, lexicon, taxonomy, chosen.recipe.taxonomy)
    if edits := {key: record for key, record in found.edits.items() if key not in old.unedited}:
        say(
            "The store differs from its sources in these ways, which are kept as your edits "
            f"(--discard all leaves every edit out):{listed(described(found.sources, edits))}"
        )
    return found


def _build(home: Path, request: Request, old: Layers | None) -> Store:
    chosen = _choose(request, old)
    say(f"Building the store in {home}.")
    new = Layers.over(sources.assembled(chosen.lexicon, chosen.taxonomy, old.sources if old else None))
    if old is None:
        return storing.save(home, new.changed(recipe=chosen.recipe))
    if request.replace:
        going = [f"the stored copy of {title}" for title in chosen.replaced]
    else:
        _refuse_losses(home, old, new)
        going = []
    if request.fresh:
        new, dropped = _with_edits(old, new, ALL)
        if old.recipe.taxonomy not in (None, chosen.recipe.taxonomy):
            going.append(f"the taxonomy {old.recipe.taxonomy}")
        new = new.changed(shared_corpora=old.shared_corpora)
    else:
        edited = _with_format_1_edits(old, chosen)
        new, dropped = _with_edits(edited, new, request.discard)
        new = new.succeeding(old).changed(unsorted=edited.unsorted)
    if (going or dropped) and new.graph.fingerprint != old.graph.fingerprint:
        storing.back_up(home, old, f"This build takes from {old.graph.meta['title']}:", going + dropped)
    return storing.save(home, new.changed(recipe=chosen.recipe))


def build(home: Path, request: Request) -> Store:
    check_discard(request.discard)
    with storing.changing(home):
        can_start_again = request.replace and (request.wordnet or request.taxonomy or request.fresh)
        return _build(
            home, request, storing.current_if_whole(home) if can_start_again else storing.current(home)
        )


def build_if_missing(home: Path) -> Store:
    with storing.changing(home):
        old = storing.current(home)
        return storing.save(home, old) if old else _build(home, Request(), None)


def in_memory(taxonomy: Taxonomy, wordnet: PathLike | None) -> Store:
    chosen = _choose(Request(wordnet, taxonomy), None)
    return sources.assembled(chosen.lexicon, chosen.taxonomy)
