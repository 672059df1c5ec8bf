// A path of fewest links between two words, over every kind of link. Takes $a and $b.
MATCH (a:Word {text: $a}), (b:Word {text: $b})
WHERE a <> b
MATCH path = shortestPath((a)-[:HAS_SENSE|<<all_links>>*..30]-(b))
RETURN path, [node IN nodes(path) | coalesce(node.name, node.text)] AS steps
