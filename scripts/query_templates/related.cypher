// related: how related two words are, from 0 to 1, by the fitted model.
<<weighted_senses>>
CALL (bags) {
  UNWIND [x IN bags[0] WHERE x.weight > 0] AS x
  WITH x, x.sense AS a, bags
  WITH x, bags, [a] + COLLECT {
    MATCH (a)-[:<<all_links>>]-(other) RETURN other
  } AS neighbours
  UNWIND [y IN bags[1] WHERE y.weight > 0 AND y.sense IN neighbours] AS y
  RETURN coalesce(max((x.weight * y.weight) ^ <<rare_sense_power>>), 0.0) AS linked
}
WITH model, identical, {
  topic: products[0] / sqrt(products[1] * products[2]),
  linked: linked
} AS features
<<fitted_sum>>
