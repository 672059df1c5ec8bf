// A path of fewest links between two words, over every kind of link. Takes $a and $b.
MATCH (a:Word {text: $a}), (b:Word {text: $b})
WHERE a <> b
MATCH path = shortestPath((a)-[:HAS_SENSE|IS_A|HAS_PART|HAS_MEMBER|HAS_SUBSTANCE|ENTAILED_BY|CAUSED_BY|ANTONYM_OF|SIMILAR_TO|ATTRIBUTE
      |ALSO_SEE|PERTAINS_TO|RELATED_FORM|VERB_GROUP|PARTICIPLE_OF|IN_TOPIC|IN_REGION|IN_USAGE*..30]-(b))
RETURN path, [node IN nodes(path) | coalesce(node.name, node.text)] AS steps
