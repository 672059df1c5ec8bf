"""The measures written plainly on NetworkX, over NLTK's WordNet. It shares no code with graphsim."""

import math
from collections import Counter
from functools import cache

import networkx as nx
from nltk.corpus import wordnet

ROOT = "*root*"
UP = ("@", "@i", "%m", "%s", "%p")
DOWN = ("~", "~i", "#m", "#s", "#p", "*", ">")
SIDEWAYS = ("^", "!", "=", "\\", "&")
SHAPES = ("U", "D", "H", "UD", "UH", "DH", "HD", "UHD")
INVERSE = {
    "~": "@",
    "~i": "@",
    "@i": "@",
    "#m": "%m",
    "#s": "%s",
    "#p": "%p",
    "-c": ";c",
    "-r": ";r",
    "-u": ";u",
}


@cache
def synsets():
    return {synset.name(): synset for synset in wordnet.all_synsets()}


@cache
def pointers():
    """Every (source, symbol, target), once for each pointer in the files."""
    names = {(s.pos().replace("s", "a"), s.offset()): name for name, s in synsets().items()}
    found = []
    for pos, suffix in zip("nvar", ("noun", "verb", "adj", "adv"), strict=True):
        for line in wordnet.open(f"data.{suffix}").read().splitlines():
            if line[0] != " ":
                fields = line.split("|")[0].split()
                at = 5 + 2 * int(fields[3], 16)
                for start in range(at, at + 4 * int(fields[at - 1]), 4):
                    symbol, offset, target_pos = fields[start : start + 3]
                    found.append(
                        (names[pos, int(fields[0])], symbol, names[target_pos.replace("s", "a"), int(offset)])
                    )
    return found


@cache
def hierarchy():
    graph = nx.DiGraph((a, b) for a, symbol, b in pointers() if symbol in ("@", "@i"))
    graph.add_nodes_from(synsets())
    if graph.has_edge("inhibit.v.04", "restrain.v.01"):
        graph.remove_edge("inhibit.v.04", "restrain.v.01")
    return graph


@cache
def depth(name):
    return max((depth(parent) + 1 for parent in hierarchy().successors(name)), default=0)


def pos_of(name):
    return synsets()[name].pos()


@cache
def sizes(pos):
    members = [name for name in synsets() if pos_of(name) == pos]
    return len(members), sum(hierarchy().in_degree(name) == 0 for name in members), max(map(depth, members))


@cache
def ic(name, kind):
    if name == ROOT:
        return 0.0
    below, (total, all_leaves, _) = nx.ancestors(hierarchy(), name), sizes(pos_of(name))
    if kind == "seco":
        return 1 - math.log(len(below) + 1) / math.log(total)
    leaves = sum(hierarchy().in_degree(other) == 0 for other in below)
    return -math.log((leaves / (len(nx.descendants(hierarchy(), name)) + 1) + 1) / (all_leaves + 1))


def climbs(name):
    steps = nx.single_source_shortest_path_length(hierarchy(), name)
    if pos_of(name) == "v":
        steps[ROOT] = 1 + min(count for other, count in steps.items() if depth(other) == 0)
    return steps


def is_a(measure, a, b, kind="seco"):
    if pos_of(a) != pos_of(b) or pos_of(a) not in "nv":
        return math.nan
    up_a, up_b, verb = climbs(a), climbs(b), pos_of(a) == "v"
    lengths = {x: up_a[x] + up_b[x] for x in up_a.keys() & up_b.keys()}
    level = {x: -1 if x == ROOT else depth(x) for x in lengths}
    shortest = min(lengths.values())
    if measure == "path":
        return 1 / (shortest + 1)
    if measure == "lch":
        return -math.log((shortest + 1) / (2 * (sizes(pos_of(a))[2] + verb)))
    if measure == "wup":
        k = max(1, max(level.values()) + 1)
        return max(2 * k / (2 * k + lengths[x]) for x in lengths if level[x] == max(level.values()))
    if measure == "li":
        return math.exp(-0.2 * shortest) * math.tanh(
            0.6 * max(level[x] + verb for x in lengths if lengths[x] == shortest)
        )
    shared, own = max(ic(x, kind) for x in lengths), ic(a, kind) + ic(b, kind)
    top = 1 if kind == "seco" else math.log(sizes(pos_of(a))[1] + 1)
    return {
        "res": shared,
        "lin": 2 * shared / own if own else 1.0,
        "jcn": 1 / max(own - 2 * shared, 1e-7),
        "jcn-linear": 1 - (own - 2 * shared) / (2 * top),
    }[measure]


@cache
def weighted_graph():
    shares = Counter(INVERSE.get(symbol, symbol) for _, symbol, _ in pointers())
    graph = nx.Graph()
    graph.add_nodes_from(synsets())
    for a, symbol, b in pointers():
        if symbol not in ("~", "~i"):
            x, y = depth(a) + 1, depth(b) + 1
            cost = -math.log(shares[INVERSE.get(symbol, symbol)] / len(pointers()) * 2 * x * y / (x + y) / 20)
            graph.add_edge(a, b, weight=min(cost, graph.get_edge_data(a, b, {"weight": math.inf})["weight"]))
    return graph


def sr_from(a):
    costs = nx.single_source_dijkstra_path_length(weighted_graph(), a)
    return {name: math.exp(-cost) for name, cost in costs.items()} | {a: (depth(a) + 1) / 20}


@cache
def moves():
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(synsets())
    for a, symbol, b in pointers():
        if symbol in UP:
            graph.add_edges_from([(a, b, "U"), (b, a, "D")])
        elif symbol in ("*", ">"):
            graph.add_edge(a, b, "D")
        elif symbol in SIDEWAYS:
            graph.add_edges_from([(a, b, "H"), (b, a, "H")][: 2 if symbol in "!=&" else 1])
    return graph


@cache
def hso_from(a):
    """The best allowed path to everything, by a plain search over (synset, shape)."""
    best, level, seen = {}, {(a, "")}, set()
    for length in range(1, 6):
        steps = (
            (there, shape if shape.endswith(move) else shape + move)
            for here, shape in level
            for _, there, move in moves().out_edges(here, keys=True)
        )
        level = {state for state in steps if state[1] in SHAPES} - seen
        seen |= level
        for there, shape in level:
            best[there] = max(best.get(there, 0), 8 - length - (len(shape) - 1))
    return best


def hso(a, b):
    kinds = {*(moves().get_edge_data(a, b) or ()), *(moves().get_edge_data(b, a) or ())}
    words = [
        [f" {lemma.lower().replace('_', ' ').replace('-', ' ')} " for lemma in synsets()[name].lemma_names()]
        for name in (a, b)
    ]
    if (
        a == b
        or "H" in kinds
        or (kinds and any(x != y and (x in y or y in x) for x in words[0] for y in words[1]))
    ):
        return 16
    return max(hso_from(a).get(b, 0), hso_from(b).get(a, 0))


def wander(name, steps, random, graph=None):
    for _ in range(steps):
        name = random.choice(sorted((graph or weighted_graph())[name]) or [name])
    return name
