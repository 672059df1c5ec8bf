// context-narrow: the mean of two cosines, of the words directly before each word and of those directly after.
WITH {corpus: 'glosses'} AS options
MATCH (corpus:Graphsim {part: 'corpus ' + options.corpus, complete: true})
MATCH (a:Word {text: $a})-[in_a:OCCURS_IN]->(corpus)
MATCH (b:Word {text: $b})-[in_b:OCCURS_IN]->(corpus)
UNWIND [0, 1] AS side
WITH options, side, [a, b][side] AS word
MATCH (word)-[together:CO_OCCURS {corpus: options.corpus}]-(other)
WITH side, other, together.within[0] AS adjacent,
  CASE startNode(together) WHEN word THEN together.after ELSE together.within[0] - together.after END AS after
WHERE adjacent > 0
UNWIND [['before', adjacent - after], ['after', after]] AS place
WITH place[0] AS position, other, sum(1.0 * (1 - side) * place[1]) AS x, sum(1.0 * side * place[1]) AS y
WITH position, sum(x * y) AS product, sum(x * x) AS xx, sum(y * y) AS yy
WITH sum(CASE WHEN product > 0 THEN product / sqrt(xx * yy) ELSE 0.0 END) / 2 AS mean, sum(xx) * sum(yy) > 0 AS known
RETURN CASE WHEN known THEN mean END AS score
