// vector: the cosine of the two senses' gloss vectors.
MATCH (graph:Graphsim {part: 'graph', complete: true})
MATCH (:Graphsim {part: 'vector', complete: true, graph: graph.fingerprint})
WITH graph,
<<senses>>
WITH [side IN [xs, ys] | COLLECT {
  UNWIND side AS sense
  MATCH (gloss:GraphsimIndex {key: 'vector ' + sense.id})
  RETURN {sense: sense, vector: gloss.vector}
}] AS sides
UNWIND sides[0] AS x
UNWIND sides[1] AS y
// Neo4j's cosine runs from 0 to 1. A synset whose text has no known word has no vector.
WITH CASE x.sense WHEN y.sense THEN 1.0 ELSE coalesce(2 * vector.similarity.cosine(x.vector, y.vector) - 1, 0.0) END AS cosine
RETURN max(CASE WHEN cosine < 0 THEN 0.0 WHEN cosine > 1 THEN 1.0 ELSE cosine END) AS score
