// A word's strongest company in a corpus, with what each companion is a kind of. Takes $word and $corpus.
MATCH (word:Word {text: $word})-[together:CO_OCCURS {corpus: $corpus}]-(other:Word)
WHERE other <> word AND together.pmi > 0
WITH other, together ORDER BY together.pmi * log(together.count) DESC, other.text LIMIT 20
RETURN other.text AS word, together.count AS count, together.pmi AS pmi,
  COLLECT { MATCH (other)-[:HAS_SENSE {rank: 1}]->()-[:IS_A]->(kind:Synset) RETURN kind.name } AS kinds
