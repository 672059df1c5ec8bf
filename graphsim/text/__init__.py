"""English as people type it: spelling, inflection, function words and glosses."""
