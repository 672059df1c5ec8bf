// A text is a word, a sense name, or a list of {name, weight, word}, which is what the client sends.
// The weights of the model are on the graph.
MATCH (graph:Graphsim {part: 'graph', complete: true})
MATCH (model:Graphsim {part: 'fitted', complete: true, graph: graph.fingerprint})
UNWIND [0, 1] AS side
WITH model, side, [$a, $b][side] AS text
CALL (text) {
  MATCH (:Word {text: text})-[sense:HAS_SENSE|INFLECTS]->(s:Synset)
  WITH s, (sense.uses + 1.0 / sense.rank) ^ <<uses_power>> * CASE type(sense) WHEN 'INFLECTS' THEN <<inflected_weight>> ELSE 1 END AS weight
  WITH collect([s, weight]) AS senses, sum(weight) AS total
  UNWIND senses AS sense
  RETURN sense[0] AS s, sense[1] / total AS weight
  UNION ALL
  UNWIND CASE WHEN text IS :: STRING THEN [{name: text, weight: 1.0}] ELSE text END AS given
  MATCH (s:Synset {name: given.name})
  RETURN s, given.weight AS weight
}
WITH model, side, {sense: s, weight: weight, vector: s.<<vector>>} AS entry WHERE entry.vector IS NOT NULL
WITH model, $a = $b AS identical,
  [collect(CASE side WHEN 0 THEN entry END), collect(CASE side WHEN 1 THEN entry END)] AS bags
WHERE bags[0] <> [] AND bags[1] <> []
// A word's vector is the weighted sum of its senses' unit vectors. These are a.b, a.a and b.b.
WITH model, identical, bags, [sides IN [[0, 1], [0, 0], [1, 1]] |
  reduce(total = 0.0, x IN bags[sides[0]] | reduce(sum = total, y IN bags[sides[1]] |
    sum + x.weight * y.weight * (2 * vector.similarity.cosine(x.vector, y.vector) - 1)))
] AS products
// Each other feature is the best over the couples of senses, with rare senses counting less.
