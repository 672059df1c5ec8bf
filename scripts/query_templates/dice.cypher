// dice: the documents that hold both words, over the mean number that hold each.
WITH {corpus: '<<default.corpus>>'} AS options
<<corpus_words>>
<<document_counts>>
RETURN max(2 * both / (x + y)) AS score
