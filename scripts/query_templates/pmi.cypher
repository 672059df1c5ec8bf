// pmi: how many bits more often than by chance the two words are in the same document.
WITH {corpus: '<<default.corpus>>'} AS options
<<corpus_words>>
<<document_counts>>
RETURN max(CASE WHEN both = 0 THEN 0.0 ELSE log(corpus.documents * both / (x * y)) / log(2) END) AS score
