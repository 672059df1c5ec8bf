// context-wide: the cosine of the words around each word in the whole corpus (documents=0).
WITH {corpus: '<<default.corpus>>', window: <<default.window>>, weighting: '<<default.weighting>>'} AS options
<<corpus_words>>
<<words_around>>
WITH side, other, together.within[options.window - 1] AS count, options.weighting = 'binary' AS binary
WITH side, other, CASE WHEN binary THEN sign(count) ELSE count END AS weight
WITH other, sum(1.0 * (1 - side) * weight) AS x, sum(1.0 * side * weight) AS y
WITH sum(x * y) AS product, sqrt(sum(x * x) * sum(y * y)) AS lengths
RETURN CASE WHEN lengths > 0 THEN product / lengths END AS score
