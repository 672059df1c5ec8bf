// The synsets whose glosses best match some words. Takes $text, in which nothing is search syntax.
WITH reduce(plain = toLower($text), mark IN split('+ - & | ! ( ) { } [ ] ^ " ~ * ? : \\ /', ' ') | replace(plain, mark, ' ')) AS words
CALL db.index.fulltext.queryNodes('graphsim_glosses', '"" ' + words, {limit: 10}) YIELD node, score
RETURN node.name AS sense, node.gloss AS gloss, score
