// xsim: 1 for a shared lemma, else the best Jaccard overlap of definitions, is-a lemmas or part-of lemmas.
MATCH (graph:Graphsim {part: 'graph', complete: true})
MATCH (:Graphsim {part: 'xsim', complete: true, graph: graph.fingerprint})
WITH graph,
<<senses>>
UNWIND [0, 1] AS side
UNWIND [xs, ys][side] AS sense
MATCH (definition:GraphsimIndex {key: 'xsim ' + sense.id})
CALL (sense) {
  MATCH (sense)-[:IS_A*0..]->(above)
  WITH DISTINCT above
  MATCH (word:Word)-[:HAS_SENSE]->(above)
  RETURN collect(DISTINCT word) AS kinds
}
CALL (sense) {
  MATCH (sense)<-[:HAS_PART*0..]-(whole)
  WITH DISTINCT whole
  MATCH (word:Word)-[:HAS_SENSE]->(whole)
  RETURN collect(DISTINCT word) AS wholes
}
WITH side, [COLLECT { MATCH (word:Word)-[:HAS_SENSE]->(sense) RETURN word }, definition.stems, kinds, wholes] AS sets
WITH collect(CASE side WHEN 0 THEN sets END) AS from_a, collect(CASE side WHEN 1 THEN sets END) AS from_b
UNWIND from_a AS x
UNWIND from_b AS y
UNWIND range(0, 3) AS kind
WITH kind, size([word IN x[kind] WHERE word IN y[kind]]) AS shared, size(x[kind]) + size(y[kind]) AS total
RETURN max(CASE WHEN shared = 0 THEN 0.0 WHEN kind = 0 THEN 1.0 ELSE 1.0 * shared / (total - shared) END) AS score
