  COLLECT {
    MATCH (:Word {text: $a})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $a RETURN s
  } AS xs,
  COLLECT {
    MATCH (:Word {text: $b})-[:HAS_SENSE|INFLECTS]->(s:Synset) RETURN s
    UNION ALL MATCH (s:Synset) WHERE s.name IN [] + $b RETURN s
  } AS ys
