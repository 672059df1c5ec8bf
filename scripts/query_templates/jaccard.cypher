// jaccard: the documents that hold both words, over those that hold either.
WITH {corpus: '<<default.corpus>>'} AS options
<<corpus_words>>
<<document_counts>>
RETURN max(both / either) AS score
