// A number that changes when a link or a sense is moved, or a gloss is edited.
CALL () {
  MATCH (a:Synset)
  RETURN sum((a.number + 1) * (size(coalesce(a.gloss, '')) + 1) % 1000003) AS synsets
}
CALL () {
  MATCH (a:Synset)-[link:IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE|ENTAILED_BY|CAUSED_BY|ANTONYM_OF|SIMILAR_TO|ATTRIBUTE
    |ALSO_SEE|PERTAINS_TO|RELATED_FORM|VERB_GROUP|PARTICIPLE_OF|IN_TOPIC|IN_REGION|IN_USAGE]->(b:Synset)
  RETURN sum((a.number + size(type(link))) * (3 * b.number + 1) % 1000003) AS links
}
CALL () {
  MATCH (word:Word)-[:HAS_SENSE]->(b:Synset)
  RETURN sum(size(word.text) * (b.number + 1) % 1000003) AS senses
}
RETURN synsets + links + senses AS checksum
