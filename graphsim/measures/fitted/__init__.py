"""`related` and `similar`: small fitted models over features of the graph, for words and for sentences."""
