"""Each is-a measure's costs and tables for the search that `kernels` describes."""

import numpy as np

from graphsim.arrays.rows import Array
from graphsim.measures.engine import Engine
from graphsim.measures.scorer import Options
from graphsim.measures.taxonomy import formulas, information, kernels
from graphsim.measures.taxonomy.kernels import MAJOR, AncestorSearch
from graphsim.store.graph import Store
from graphsim.text.readings import POS


def _has_virtual_root(options: Options) -> Array:
    """For each part of speech."""
    return np.array([pos == "v" and options["virtual_root"] for pos in POS])


def _deepest(store: Store, options: Options) -> Array:
    """The greatest depth in each part of speech, counted from the virtual root where there is one."""
    return np.array([store.deepest[pos] for pos in POS]) + _has_virtual_root(options)


def _possible_lengths(deepest: Array) -> Array:
    return np.arange(2 * deepest.max() + 2)


def _search(
    store: Store, options: Options, formula: int, *, link_cost: float, ancestor_cost: Array
) -> AncestorSearch:
    """A search whose IC and tables are blanks, for a measure to replace those that it reads."""
    links_to_root = store.arrays["min_depth"] + 1
    is_under_root = _has_virtual_root(options)[store.pos]
    return AncestorSearch(
        formula=formula,
        ptr=store.ancestors.ptr,
        ancestors=store.ancestors.items,
        steps=store.arrays["ancestor_steps"],
        pos=store.pos,
        link_cost=link_cost,
        ancestor_cost=ancestor_cost,
        root_cost=np.where(is_under_root, link_cost * links_to_root, np.inf),
        ic=np.zeros(store.size),
        greatest_ic=np.ones(len(POS)),
        lch_scores=np.zeros((1, 1)),
        li_scores=np.zeros((1, 1)),
    )


def path(engine: Engine, options: Options) -> AncestorSearch:
    store = engine.store
    return _search(store, options, kernels.PATH, link_cost=1.0, ancestor_cost=np.zeros(store.size))


def leacock_chodorow(engine: Engine, options: Options) -> AncestorSearch:
    deepest = np.maximum(_deepest(engine.store, options), 1)
    scores = formulas.leacock_chodorow(_possible_lengths(deepest), deepest[:, np.newaxis])
    return path(engine, options)._replace(formula=kernels.LCH, lch_scores=scores)


def wu_palmer(engine: Engine, options: Options) -> AncestorSearch:
    nodes = engine.store.depth + 1
    return _search(engine.store, options, kernels.WUP, link_cost=1.0, ancestor_cost=-MAJOR * nodes)


def li(engine: Engine, options: Options) -> AncestorSearch:
    store = engine.store
    depth = store.depth + _has_virtual_root(options)[store.pos]
    search = _search(store, options, kernels.LI, link_cost=MAJOR, ancestor_cost=-depth.astype(np.float64))
    deepest = _deepest(store, options)
    lengths = _possible_lengths(deepest)[:, np.newaxis]
    depths = np.arange(deepest.max() + 1)
    return search._replace(li_scores=formulas.li(lengths, depths, options["alpha"], options["beta"]))


def _most_informative(engine: Engine, options: Options, formula: int) -> AncestorSearch:
    store = engine.store
    ic = information.values(engine, options["ic"])
    greatest = information.greatest(ic, store.pos)
    ancestor_cost = np.where(np.isnan(ic), np.inf, -ic)
    search = _search(store, options, formula, link_cost=0.0, ancestor_cost=ancestor_cost)
    return search._replace(ic=ic, greatest_ic=np.array([greatest[pos] for pos in POS]))


def resnik(engine: Engine, options: Options) -> AncestorSearch:
    return _most_informative(engine, options, kernels.RES)


def lin(engine: Engine, options: Options) -> AncestorSearch:
    return _most_informative(engine, options, kernels.LIN)


def jiang_conrath(engine: Engine, options: Options) -> AncestorSearch:
    return _most_informative(engine, options, kernels.JCN)


def jiang_conrath_linear(engine: Engine, options: Options) -> AncestorSearch:
    return _most_informative(engine, options, kernels.JCN_LINEAR)
