// The IC is a property of each synset.
WITH graph, options, x[0] AS a,
  x[0][options.ic] AS ic_a,
  y[0][options.ic] AS ic_b,
  CASE ancestor WHEN graph THEN 0.0 ELSE ancestor[options.ic] END AS shared
