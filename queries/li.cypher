// li: exp(-alpha * links) * tanh(beta * depth), through the ancestor on the shortest way.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: true, alpha: 0.2, beta: 0.6, shared_lemma: false} AS options,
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
WITH options, x[0] AS a, y[0] AS b, min([x[1] + y[1], CASE ancestor WHEN graph THEN 1 ELSE -ancestor.depth END]) AS best
WITH options, -best[1] + CASE WHEN options.virtual_root AND a.pos = 'v' THEN 1 ELSE 0 END AS depth,
  CASE WHEN options.shared_lemma AND best[0] > 1 AND EXISTS { (a)<-[:HAS_SENSE]-(:Word)-[:HAS_SENSE]->(b) }
    THEN 1 ELSE best[0] END AS links
RETURN max(exp(-options.alpha * links) * (1 - 2 / (exp(2 * options.beta * depth) + 1))) AS score
