// The words nearest to a word's first sense, from the vector index ('graphsim_meaning' for likeness). Takes $word.
MATCH (word:Word {text: $word})-[sense:HAS_SENSE]->(synset:Synset)
WITH word, synset ORDER BY sense.uses DESC, sense.rank, synset.pos LIMIT 1
CALL db.index.vector.queryNodes('graphsim_topic', 50, synset.topic) YIELD node, score
MATCH (other:Word)-[sense:HAS_SENSE]->(node) WHERE other <> word
WITH other.text AS word, 2 * max(score) - 1 AS cosine, max(sense.uses) AS uses
RETURN word, cosine ORDER BY cosine DESC, uses DESC, word LIMIT 10
