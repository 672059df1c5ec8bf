// li: exp(-alpha * links) * tanh(beta * depth), through the ancestor on the shortest way.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>, alpha: <<default.alpha>>, beta: <<default.beta>>, shared_lemma: <<default.shared_lemma>>} AS options,
<<senses>>
<<climb>>
WITH options, x[0] AS a, y[0] AS b, min([x[1] + y[1], CASE ancestor WHEN graph THEN 1 ELSE -ancestor.depth END]) AS best
WITH options, -best[1] + CASE WHEN options.virtual_root AND a.pos = 'v' THEN 1 ELSE 0 END AS depth,
  CASE WHEN options.shared_lemma AND best[0] > 1 AND EXISTS { (a)<-[:HAS_SENSE]-(:Word)-[:HAS_SENSE]->(b) }
    THEN 1 ELSE best[0] END AS links
RETURN max(exp(-options.alpha * links) * (1 - 2 / (exp(2 * options.beta * depth) + 1))) AS score
