// similar: how alike two words are in meaning, from 0 to 1, by the fitted model.
<<weighted_senses>>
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
    COLLECT { MATCH (a)-[:<<near_links>>]-(other) RETURN other } AS neighbours,
    COLLECT { MATCH (a)-[:<<part_links>>]-(other) RETURN other } AS parts,
    COLLECT {
      MATCH (a)-[:SIMILAR_TO*0..1]-(:Synset)-[:ANTONYM_OF]-(opposite:Synset)
      MATCH (opposite)-[:SIMILAR_TO*0..1]-(other) RETURN other
    } AS opposites
  UNWIND sides[1] AS y
  WITH a, y.sense AS b, (x.weight * y.weight) ^ <<rare_sense_power>> AS weight, neighbours, parts, opposites,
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
<<fitted_sum>>
