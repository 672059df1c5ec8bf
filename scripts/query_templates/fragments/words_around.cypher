UNWIND [0, 1] AS side
WITH options, side, [a, b][side] AS word
MATCH (word)-[together:CO_OCCURS {corpus: options.corpus}]-(other)
