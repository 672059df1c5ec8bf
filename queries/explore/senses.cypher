// A word's senses, with their glosses. Takes $word.
MATCH (:Word {text: $word})-[has:HAS_SENSE]->(synset:Synset)
RETURN synset.name AS sense, synset.lemmas AS lemmas, synset.gloss AS gloss, has.uses AS uses
ORDER BY synset.pos = 'n' DESC, synset.pos = 'v' DESC, synset.pos = 'r', has.rank
