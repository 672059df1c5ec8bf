// socpmi: how strongly each word goes with the other's best neighbours.
WITH {corpus: '<<default.corpus>>', delta: <<default.delta>>, gamma: <<default.gamma>>, scale: <<default.scale>>} AS options
<<corpus_words>>
CALL (options, corpus, a, b, in_a, in_b) {
  UNWIND [[a, in_a.count], [b, in_b.count]] AS side
  WITH side[0] AS word, log(side[1]) ^ 2 * log(corpus.types) / log(2) / options.delta AS beta
  WITH word, beta, COLLECT {
    MATCH (word)-[together:CO_OCCURS {corpus: options.corpus}]-(other) WHERE together.pmi > 0
    RETURN [other, together.pmi] ORDER BY together.pmi DESC, other.text
  } AS neighbours
  UNWIND range(0, size(neighbours) - 1) AS rank
  WITH neighbours[rank][0] AS other,
    collect([CASE WHEN rank + 1 <= beta THEN 1 / beta ELSE 0.0 END, neighbours[rank][1] ^ options.gamma]) AS seen
  WHERE size(seen) = 2
  RETURN sum((seen[0][0] * seen[1][1] + seen[1][0] * seen[0][1]) / options.scale) AS share
}
RETURN max(CASE WHEN share > 1 THEN 1.0 ELSE toFloat(share) END) AS score
