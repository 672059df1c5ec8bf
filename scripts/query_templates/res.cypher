// res: the information content (IC) of the most informative common ancestor.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>, ic: 'ic_<<default.ic>>'} AS options,
<<senses>>
<<climb>>
<<information>>
WHERE ic_a + ic_b IS NOT NULL
RETURN max(shared) AS score
