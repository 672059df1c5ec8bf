// hso: <<hso_strong_short>> for a strong relation, else c - links - k * turns on the best allowed path of up to <<hso_longest>> links.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {c: <<default.c>>, k: <<default.k>>} AS options,
<<senses>>
WHERE xs <> [] AND ys <> []
CALL (xs, ys, options) {
  RETURN 0.0 AS value
  UNION ALL
  // Strong: the same synset, a sideways link, or any other link between a word and a compound of it.
  WITH * WHERE any(x IN xs WHERE x IN ys)
  RETURN <<hso_strong>> AS value
  UNION ALL
  UNWIND xs AS x
  MATCH (x)-[link:<<hso_down>>|<<hso_sideways>>]-(y) WHERE y IN ys
  WITH x, y, link WHERE type(link) IN <<hso_sideways_list>> OR EXISTS {
    MATCH (p:Word)-[:HAS_SENSE]->(x)
    MATCH (q:Word)-[:HAS_SENSE]->(y)
    WITH ' ' + replace(p.text, '-', ' ') + ' ' AS one, ' ' + replace(q.text, '-', ' ') + ' ' AS other
    WHERE one <> other AND (one CONTAINS other OR other CONTAINS one)
    RETURN one
  }
  RETURN <<hso_strong>> AS value
  UNION ALL
  // Up, sideways, down, or any part of that. The way down is a climb from the far end, so nothing fans out.
  UNWIND [[xs, ys], [ys, xs]] AS ends
  CALL (ends) {
    UNWIND ends[0] AS start
    MATCH up = (start)-[:<<hso_up>>*0..<<hso_longest>>]->(turn) WHERE all(n IN nodes(up) WHERE n:Synset)
    WITH turn, min(length(up)) AS ups
    WITH ups, collect(turn) AS turns
    WITH ups, reduce(levels = [turns], step IN range(1, <<hso_longest>> - ups) | CASE WHEN last(levels) = [] THEN levels ELSE levels + [COLLECT {
      UNWIND last(levels) AS here
      MATCH (here)-[link:<<hso_sideways>>]-(there:Synset)
      WHERE NOT type(link) IN <<hso_one_way_list>> OR startNode(link) = here
      RETURN DISTINCT there
    }] END) AS levels
    UNWIND range(0, size(levels) - 1) AS across
    UNWIND levels[across] AS meeting
    RETURN meeting, [ups + across, sign(ups) + sign(across)] AS near, null AS far
    UNION ALL
    UNWIND ends[1] AS finish
    MATCH down = (finish)-[:<<hso_down>>*0..<<hso_longest>>]->(meeting) WHERE all(n IN nodes(down) WHERE n:Synset)
    RETURN meeting, null AS near, min(length(down)) AS far
  }
  WITH options, ends, meeting, collect(near) AS nears, min(far) AS downs WHERE downs IS NOT NULL
  UNWIND [near IN nears WHERE 0 < near[0] + downs <= <<hso_longest>>] AS near
  RETURN options.c - (near[0] + downs) - options.k * (near[1] + sign(downs) - 1) AS value
  UNION ALL
  // Down, then sideways: walked backwards from the far end.
  UNWIND [[xs, ys], [ys, xs]] AS ends
  WITH options, ends, reduce(levels = [ends[1]], step IN range(1, <<hso_longest_but_one>>) | CASE WHEN last(levels) = [] THEN levels ELSE levels + [COLLECT {
    UNWIND last(levels) AS here
    MATCH (here)-[link:<<hso_sideways>>]-(there:Synset)
    WHERE NOT type(link) IN <<hso_one_way_list>> OR endNode(link) = here
    RETURN DISTINCT there
  }] END) AS levels
  UNWIND range(1, size(levels) - 1) AS across
  UNWIND levels[across] AS turn
  MATCH down = (turn)-[:<<hso_down>>*1..<<hso_longest_but_one>>]->(start)
  WHERE start IN ends[0] AND across + length(down) <= <<hso_longest>> AND all(n IN nodes(down) WHERE n:Synset)
  RETURN options.c - across - length(down) - options.k AS value
}
RETURN max(value) AS score
