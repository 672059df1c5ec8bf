// Everything that a word's senses are a kind of, the nearest first. Takes $word.
MATCH (:Word {text: $word})-[:HAS_SENSE]->(sense:Synset)
MATCH climb = (sense)-[:IS_A*]->(ancestor:Synset)
RETURN sense.name AS sense, ancestor.name AS ancestor, min(length(climb)) AS steps
ORDER BY sense, steps, ancestor
