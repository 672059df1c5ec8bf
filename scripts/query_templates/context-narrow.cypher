// context-narrow: the mean of two cosines, of the words directly before each word and of those directly after.
WITH {corpus: '<<default.corpus>>'} AS options
<<corpus_words>>
<<words_around>>
WITH side, other, together.within[0] AS adjacent,
  CASE startNode(together) WHEN word THEN together.after ELSE together.within[0] - together.after END AS after
WHERE adjacent > 0
UNWIND [['before', adjacent - after], ['after', after]] AS place
WITH place[0] AS position, other, sum(1.0 * (1 - side) * place[1]) AS x, sum(1.0 * side * place[1]) AS y
WITH position, sum(x * y) AS product, sum(x * x) AS xx, sum(y * y) AS yy
WITH sum(CASE WHEN product > 0 THEN product / sqrt(xx * yy) ELSE 0.0 END) / 2 AS mean, sum(xx) * sum(yy) > 0 AS known
RETURN CASE WHEN known THEN mean END AS score
