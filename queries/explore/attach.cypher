// Attach a node of your own to a sense. Takes $title and $sense (such as 'bicycle.n.01').
MATCH (sense:Synset {name: $sense})
MERGE (item:Item {title: $title})
MERGE (item)-[:ABOUT]->(sense)
RETURN item.title AS item, sense.name AS sense
