// jaccard: the documents that hold both words, over those that hold either.
WITH {corpus: 'glosses'} AS options
MATCH (corpus:Graphsim {part: 'corpus ' + options.corpus, complete: true})
MATCH (a:Word {text: $a})-[in_a:OCCURS_IN]->(corpus)
MATCH (b:Word {text: $b})-[in_b:OCCURS_IN]->(corpus)
WITH corpus, 1.0 * size(in_a.documents) AS x, 1.0 * size(in_b.documents) AS y,
  COUNT { UNWIND in_a.documents + in_b.documents AS document RETURN DISTINCT document } AS either
WITH corpus, x, y, either, x + y - either AS both
RETURN max(both / either) AS score
