WITH corpus, 1.0 * size(in_a.documents) AS x, 1.0 * size(in_b.documents) AS y,
  COUNT { UNWIND in_a.documents + in_b.documents AS document RETURN DISTINCT document } AS either
WITH corpus, x, y, either, x + y - either AS both
