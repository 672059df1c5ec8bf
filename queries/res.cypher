// res: the information content (IC) of the most informative common ancestor.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: true, ic: 'ic_seco'} AS options,
  COLLECT {
    MATCH (:Word {text: $a})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $a RETURN s
  } AS xs,
  COLLECT {
    MATCH (:Word {text: $b})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $b RETURN s
  } AS ys
// Climb from each side apart. The graph's own node stands in for the virtual root above the verbs.
UNWIND [0, 1] AS side
UNWIND [s IN [xs, ys][side] WHERE s.pos IN ['n', 'v']] AS sense
CALL (sense, graph, options) {
  MATCH climb = (sense)-[:IS_A*0..]->(ancestor)
  RETURN ancestor, min(length(climb)) AS steps
  UNION ALL
  WITH * WHERE options.virtual_root AND sense.pos = 'v'
  RETURN graph AS ancestor, sense.min_depth + 1 AS steps
}
// Join the two sides at their common ancestors.
WITH graph, options, ancestor,
  collect(CASE side WHEN 0 THEN [sense, steps] END) AS from_a,
  collect(CASE side WHEN 1 THEN [sense, steps] END) AS from_b
UNWIND from_a AS x
UNWIND from_b AS y
// The IC is a property of each synset.
WITH graph, options, x[0] AS a,
  x[0][options.ic] AS ic_a,
  y[0][options.ic] AS ic_b,
  CASE ancestor WHEN graph THEN 0.0 ELSE ancestor[options.ic] END AS shared
WHERE ic_a + ic_b IS NOT NULL
RETURN max(shared) AS score
