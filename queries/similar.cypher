// similar: how alike two words are in meaning, from 0 to 1, by the fitted model.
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
WITH model, side, {sense: s, weight: weight, vector: s.meaning} AS entry WHERE entry.vector IS NOT NULL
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
  UNWIND [0, 1] AS side
  UNWIND [x IN bags[side] WHERE x.weight > 0] AS x
  WITH side, x.sense AS s, x.weight AS weight
  CALL (s) {
    MATCH (s)-[:IS_A*0..]->(ancestor)
    WITH DISTINCT s, ancestor WHERE s.pos IN ['n', 'v']
    RETURN collect(ancestor) AS above
  }
  WITH side, {sense: s, weight: weight, above: above} AS entry
  WITH [collect(CASE side WHEN 0 THEN entry END), collect(CASE side WHEN 1 THEN entry END)] AS sides
  UNWIND sides[0] AS x
  WITH sides, x, x.sense AS a
  WITH sides, x, a,
    COLLECT { MATCH (a)-[:IS_A|SIMILAR_TO|VERB_GROUP|ALSO_SEE]-(other) RETURN other } AS neighbours,
    COLLECT { MATCH (a)-[:HAS_PART|HAS_MEMBER|HAS_SUBSTANCE]-(other) RETURN other } AS parts,
    COLLECT {
      MATCH (a)-[:SIMILAR_TO*0..1]-(:Synset)-[:ANTONYM_OF]-(opposite:Synset)
      MATCH (opposite)-[:SIMILAR_TO*0..1]-(other) RETURN other
    } AS opposites
  UNWIND sides[1] AS y
  WITH a, y.sense AS b, (x.weight * y.weight) ^ 0.25 AS weight, neighbours, parts, opposites,
    reduce(most = 0.0, n IN [n IN x.above WHERE n IN y.above] | CASE WHEN n.ic_seco > most THEN n.ic_seco ELSE most END) AS shared
  RETURN coalesce(max(CASE WHEN a = b THEN weight END), 0.0) AS same,
    coalesce(max(CASE WHEN a = b OR b IN neighbours THEN weight END), 0.0) AS near,
    coalesce(max(CASE WHEN b IN parts THEN weight END), 0.0) AS part,
    coalesce(max(CASE WHEN b IN opposites THEN weight END), 0.0) AS antonym,
    coalesce(max(CASE WHEN a = b THEN weight WHEN shared > 0 THEN weight * 2 * shared / (a.ic_seco + b.ic_seco) END), 0.0) AS lin
}
WITH model, identical, {
  meaning: products[0] / sqrt(products[1] * products[2]),
  meaning_mean: products[0],
  same: same, near: near, part: part, antonym: antonym, lin: lin
} AS features
// The score is a sum of piecewise linear terms.
WITH identical, features, reduce(sum = model.similar_bias, feature IN keys(features) |
  reduce(part = sum, at IN range(0, size(model['similar_' + feature + '_slopes']) - 1) |
    part + model['similar_' + feature + '_slopes'][at] * [knots IN [model['similar_' + feature + '_knots']] |
      CASE WHEN features[feature] < knots[at] THEN 0 WHEN features[feature] > knots[at + 1] THEN knots[at + 1] - knots[at]
        ELSE features[feature] - knots[at] END][0])) AS sum
RETURN max(CASE WHEN identical OR sum > 1 THEN 1.0 WHEN sum < 0 THEN 0.0 ELSE sum END) AS score
