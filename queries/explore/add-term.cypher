// Add your own word under a sense; then run `graphsim db pull`. Takes $word, $gloss and $parent (such as 'software.n.01').
MATCH (parent:Synset {name: $parent})
MERGE (word:Word {text: toLower($word)})
MERGE (synset:Synset {id: 'user:' + toLower($word) + ':' + parent.name})
SET synset.pos = parent.pos, synset.gloss = $gloss
MERGE (word)-[:HAS_SENSE]->(synset)
MERGE (synset)-[:IS_A]->(parent)
RETURN word.text AS word, parent.name AS parent
