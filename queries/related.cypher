// related: how related two words are, from 0 to 1, by the fitted model.
// A text is a word, a sense name, or a list of {name, weight, word}, which is what the client sends.
// The weights of the model are on the graph.
MATCH (graph:Graphsim {part: 'graph', complete: true})
MATCH (model:Graphsim {part: 'fitted', complete: true, graph: graph.fingerprint})
UNWIND [0, 1] AS side
WITH model, side, [$a, $b][side] AS text
CALL (text) {
  MATCH (:Word {text: text})-[sense:HAS_SENSE|INFLECTS]->(s:Synset)
  WITH s, (sense.uses + 1.0 / sense.rank) ^ 0.6 * CASE type(sense) WHEN 'INFLECTS' THEN 0.3 ELSE 1 END AS weight
  WITH collect([s, weight]) AS senses, sum(weight) AS total
  UNWIND senses AS sense
  RETURN sense[0] AS s, sense[1] / total AS weight
  UNION ALL
  UNWIND CASE WHEN text IS :: STRING THEN [{name: text, weight: 1.0}] ELSE text END AS given
  MATCH (s:Synset {name: given.name})
  RETURN s, given.weight AS weight
}
WITH model, side, {sense: s, weight: weight, vector: s.topic} AS entry WHERE entry.vector IS NOT NULL
WITH model, $a = $b AS identical,
  [collect(CASE side WHEN 0 THEN entry END), collect(CASE side WHEN 1 THEN entry END)] AS bags
WHERE bags[0] <> [] AND bags[1] <> []
// A word's vector is the weighted sum of its senses' unit vectors. These are a.b, a.a and b.b.
WITH model, identical, bags, [sides IN [[0, 1], [0, 0], [1, 1]] |
  reduce(total = 0.0, x IN bags[sides[0]] | reduce(sum = total, y IN bags[sides[1]] |
    sum + x.weight * y.weight * (2 * vector.similarity.cosine(x.vector, y.vector) - 1)))
] AS products
// Each other feature is the best over the couples of senses, with rare senses counting less.
CALL (bags) {
  UNWIND [x IN bags[0] WHERE x.weight > 0] AS x
  WITH x, x.sense AS a, bags
  WITH x, bags, [a] + COLLECT {
    MATCH (a)-[:IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE|ENTAILED_BY|CAUSED_BY|ANTONYM_OF|SIMILAR_TO|ATTRIBUTE
      |ALSO_SEE|PERTAINS_TO|RELATED_FORM|VERB_GROUP|PARTICIPLE_OF|IN_TOPIC|IN_REGION|IN_USAGE]-(other) RETURN other
  } AS neighbours
  UNWIND [y IN bags[1] WHERE y.weight > 0 AND y.sense IN neighbours] AS y
  RETURN coalesce(max((x.weight * y.weight) ^ 0.25), 0.0) AS linked
}
WITH model, identical, {
  topic: products[0] / sqrt(products[1] * products[2]),
  linked: linked
} AS features
// The score is a sum of piecewise linear terms.
WITH identical, features, reduce(sum = model.related_bias, feature IN keys(features) |
  reduce(part = sum, at IN range(0, size(model['related_' + feature + '_slopes']) - 1) |
    part + model['related_' + feature + '_slopes'][at] * [knots IN [model['related_' + feature + '_knots']] |
      CASE WHEN features[feature] < knots[at] THEN 0 WHEN features[feature] > knots[at + 1] THEN knots[at + 1] - knots[at]
        ELSE features[feature] - knots[at] END][0])) AS sum
RETURN max(CASE WHEN identical OR sum > 1 THEN 1.0 WHEN sum < 0 THEN 0.0 ELSE sum END) AS score
