// sr: the best path's product of link weights and depth factors, exact, from hub labels.
MATCH (graph:Graphsim {part: 'graph', complete: true})
MATCH (:Graphsim {part: 'sr', complete: true, graph: graph.fingerprint})
WITH graph, {synonyms_score_one: <<default.synonyms_score_one>>} AS options,
<<senses>>
CALL (graph, options, xs, ys) {
  // A synset that both words have scores by its depth.
  UNWIND [x IN xs WHERE x IN ys] AS both
  RETURN CASE WHEN options.synonyms_score_one THEN 1.0 ELSE (both.depth + 1.0) / (graph.deepest + 1) END AS value
  UNION ALL
  // Any two others have a hub in common on their best path. A cost is -ln of a path's value.
  UNWIND [[[x IN xs WHERE NOT x IN ys], ys]] + [x IN xs WHERE x IN ys | [[x], [y IN ys WHERE y <> x]]] AS ends
  CALL (ends) {
    UNWIND [0, 1] AS side
    UNWIND ends[side] AS sense
    MATCH (labels:GraphsimIndex {key: 'sr ' + sense.id})
    WITH side, labels.hubs AS hubs, labels.costs AS costs
    UNWIND range(0, size(hubs) - 1) AS at
    WITH hubs[at] AS hub, min(CASE side WHEN 0 THEN costs[at] END) AS from_a, min(CASE side WHEN 1 THEN costs[at] END) AS from_b
    RETURN min(from_a + from_b) AS cost
  }
  RETURN coalesce(exp(-cost), CASE WHEN all(side IN ends WHERE any(s IN side WHERE s.depth >= 0)) THEN 0.0 END) AS value
}
RETURN max(value) AS score
