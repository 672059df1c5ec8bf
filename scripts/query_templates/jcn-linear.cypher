// jcn-linear: 1 minus the distance in information content (IC), over the greatest possible.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>, ic: 'ic_<<default.ic>>'} AS options,
<<senses>>
<<climb>>
<<information>>
WITH ic_a + ic_b - 2 * shared AS distance, graph['top_' + options.ic + '_' + a.pos] AS top
RETURN max(1 - distance / (2 * top)) AS score
