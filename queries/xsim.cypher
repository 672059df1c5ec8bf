// xsim: 1 for a shared lemma, else the best Jaccard overlap of definitions, is-a lemmas or part-of lemmas.
MATCH (graph:Graphsim {part: 'graph', complete: true})
MATCH (:Graphsim {part: 'xsim', complete: true, graph: graph.fingerprint})
WITH graph,
  COLLECT {
    MATCH (:Word {text: $a})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $a RETURN s
  } AS xs,
  COLLECT {
    MATCH (:Word {text: $b})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $b RETURN s
  } AS ys
WITH [side IN [xs, ys] | COLLECT {
  UNWIND side AS sense
  MATCH (definition:GraphsimIndex {key: 'xsim ' + sense.id})
  RETURN [
    COLLECT { MATCH (word:Word)-[:HAS_SENSE]->(sense) RETURN word },
    definition.stems,
    COLLECT { MATCH (sense)-[:IS_A*0..]->(above) WITH DISTINCT above MATCH (word:Word)-[:HAS_SENSE]->(above) RETURN DISTINCT word },
    COLLECT { MATCH (sense)<-[:HAS_PART*0..]-(whole) WITH DISTINCT whole MATCH (word:Word)-[:HAS_SENSE]->(whole) RETURN DISTINCT word }
  ]
}] AS sides
UNWIND sides[0] AS x
UNWIND sides[1] AS y
UNWIND range(0, 3) AS kind
WITH kind, size([word IN x[kind] WHERE word IN y[kind]]) AS shared, size(x[kind]) + size(y[kind]) AS total
RETURN max(CASE WHEN shared = 0 THEN 0.0 WHEN kind = 0 THEN 1.0 ELSE 1.0 * shared / (total - shared) END) AS score
