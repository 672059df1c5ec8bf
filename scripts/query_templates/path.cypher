// path: 1 / (1 + the links on the shortest way up and then down).
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>} AS options,
<<senses>>
<<climb>>
RETURN 1.0 / (1 + min(x[1] + y[1])) AS score
