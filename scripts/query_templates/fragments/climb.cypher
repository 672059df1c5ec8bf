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
