// jcn: 1 over the distance in information content (IC), and at most <<jcn_top>>.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>, ic: 'ic_<<default.ic>>'} AS options,
<<senses>>
<<climb>>
<<information>>
WITH min(ic_a + ic_b - 2 * shared) AS distance
RETURN CASE WHEN distance <= <<jcn_least_distance>> THEN <<jcn_top>> ELSE 1 / distance END AS score
