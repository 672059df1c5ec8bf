// Rank the nodes that attach.cypher made by how related their senses are to a word's. Takes $word.
MATCH (:Word {text: $word})-[:HAS_SENSE]->(wanted:Synset)
MATCH (item:Item)-[:ABOUT]->(sense:Synset)
RETURN item.title AS item, 2 * max(vector.similarity.cosine(wanted.topic, sense.topic)) - 1 AS cosine
ORDER BY cosine DESC, item
