// lin: twice the shared information content (IC), over that of the two senses.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>, ic: 'ic_<<default.ic>>'} AS options,
<<senses>>
<<climb>>
<<information>>
RETURN max(CASE WHEN ic_a + ic_b = 0 THEN 1.0 ELSE 2 * shared / (ic_a + ic_b) END) AS score
