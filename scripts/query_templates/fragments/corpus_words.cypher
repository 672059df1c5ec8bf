MATCH (corpus:Graphsim {part: 'corpus ' + options.corpus, complete: true})
MATCH (a:Word {text: $a})-[in_a:OCCURS_IN]->(corpus)
MATCH (b:Word {text: $b})-[in_b:OCCURS_IN]->(corpus)
