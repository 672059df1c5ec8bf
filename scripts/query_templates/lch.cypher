// lch: -ln((links + 1) / 2D), where D is the depth of the part of speech's hierarchy.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>} AS options,
<<senses>>
<<climb>>
WITH x[1] + y[1] AS links,
  graph['deepest_' + x[0].pos] + CASE WHEN options.virtual_root AND x[0].pos = 'v' THEN 1 ELSE 0 END AS deepest
RETURN max(log(2.0 * CASE deepest WHEN 0 THEN 1 ELSE deepest END) - log(links + 1)) AS score
