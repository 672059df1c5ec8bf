// hso: 16 for a strong relation, else c - links - k * turns on the best allowed path of up to 5 links.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {c: 8.0, k: 1.0} AS options,
  COLLECT {
    MATCH (:Word {text: $a})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $a RETURN s
  } AS xs,
  COLLECT {
    MATCH (:Word {text: $b})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $b RETURN s
  } AS ys
WHERE xs <> [] AND ys <> []
CALL (xs, ys, options) {
  RETURN 0.0 AS value
  UNION ALL
  // Strong: the same synset, a sideways link, or any other link between a word and a compound of it.
  WITH * WHERE any(x IN xs WHERE x IN ys)
  RETURN 16.0 AS value
  UNION ALL
  UNWIND xs AS x
  MATCH (x)-[link:IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE|ENTAILED_BY|CAUSED_BY|ANTONYM_OF|SIMILAR_TO|ATTRIBUTE|ALSO_SEE|PERTAINS_TO]-(y) WHERE y IN ys
  WITH x, y, link WHERE type(link) IN ['ANTONYM_OF', 'SIMILAR_TO', 'ATTRIBUTE', 'ALSO_SEE', 'PERTAINS_TO'] OR EXISTS {
    MATCH (p:Word)-[:HAS_SENSE]->(x)
    MATCH (q:Word)-[:HAS_SENSE]->(y)
    WITH ' ' + replace(p.text, '-', ' ') + ' ' AS one, ' ' + replace(q.text, '-', ' ') + ' ' AS other
    WHERE one <> other AND (one CONTAINS other OR other CONTAINS one)
    RETURN one
  }
  RETURN 16.0 AS value
  UNION ALL
  // Up, sideways, down, or any part of that. The way down is a climb from the far end, so nothing fans out.
  UNWIND [[xs, ys], [ys, xs]] AS ends
  CALL (ends) {
    UNWIND ends[0] AS start
    MATCH up = (start)-[:IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE*0..5]->(turn) WHERE all(n IN nodes(up) WHERE n:Synset)
    WITH turn, min(length(up)) AS ups
    WITH ups, collect(turn) AS turns
    WITH ups, reduce(levels = [turns], step IN range(1, 5 - ups) | CASE WHEN last(levels) = [] THEN levels ELSE levels + [COLLECT {
      UNWIND last(levels) AS here
      MATCH (here)-[link:ANTONYM_OF|SIMILAR_TO|ATTRIBUTE|ALSO_SEE|PERTAINS_TO]-(there:Synset)
      WHERE NOT type(link) IN ['ALSO_SEE', 'PERTAINS_TO'] OR startNode(link) = here
      RETURN DISTINCT there
    }] END) AS levels
    UNWIND range(0, size(levels) - 1) AS across
    UNWIND levels[across] AS meeting
    RETURN meeting, [ups + across, sign(ups) + sign(across)] AS near, null AS far
    UNION ALL
    UNWIND ends[1] AS finish
    MATCH down = (finish)-[:IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE|ENTAILED_BY|CAUSED_BY*0..5]->(meeting) WHERE all(n IN nodes(down) WHERE n:Synset)
    RETURN meeting, null AS near, min(length(down)) AS far
  }
  WITH options, ends, meeting, collect(near) AS nears, min(far) AS downs WHERE downs IS NOT NULL
  UNWIND [near IN nears WHERE 0 < near[0] + downs <= 5] AS near
  RETURN options.c - (near[0] + downs) - options.k * (near[1] + sign(downs) - 1) AS value
  UNION ALL
  // Down, then sideways: walked backwards from the far end.
  UNWIND [[xs, ys], [ys, xs]] AS ends
  WITH options, ends, reduce(levels = [ends[1]], step IN range(1, 4) | CASE WHEN last(levels) = [] THEN levels ELSE levels + [COLLECT {
    UNWIND last(levels) AS here
    MATCH (here)-[link:ANTONYM_OF|SIMILAR_TO|ATTRIBUTE|ALSO_SEE|PERTAINS_TO]-(there:Synset)
    WHERE NOT type(link) IN ['ALSO_SEE', 'PERTAINS_TO'] OR endNode(link) = here
    RETURN DISTINCT there
  }] END) AS levels
  UNWIND range(1, size(levels) - 1) AS across
  UNWIND levels[across] AS turn
  MATCH down = (turn)-[:IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE|ENTAILED_BY|CAUSED_BY*1..4]->(start)
  WHERE start IN ends[0] AND across + length(down) <= 5 AND all(n IN nodes(down) WHERE n:Synset)
  RETURN options.c - across - length(down) - options.k AS value
}
RETURN max(value) AS score
