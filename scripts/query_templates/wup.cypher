// wup: 2k / (2k + links), through the deepest common ancestor, which is k nodes from the top.
MATCH (graph:Graphsim {part: 'graph', complete: true})
WITH graph, {virtual_root: <<default.virtual_root>>} AS options,
<<senses>>
<<climb>>
WITH x[0] AS a, y[0] AS b, min([CASE ancestor WHEN graph THEN 0 ELSE -1 - ancestor.depth END, x[1] + y[1]]) AS best
WITH CASE best[0] WHEN 0 THEN 1 ELSE -best[0] END AS k, best[1] AS links
RETURN max(2.0 * k / (2.0 * k + links)) AS score
