// A word's senses, and up to 25 synsets that each is linked to. Takes $word.
MATCH sense = (:Word {text: $word})-[:HAS_SENSE]->(synset:Synset)
RETURN sense, COLLECT {
  MATCH link = (synset)-[kind]-(other:Synset)
  RETURN link ORDER BY type(kind) = 'IS_A' AND endNode(kind) = synset, other.name LIMIT 25
} AS links
