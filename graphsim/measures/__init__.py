"""The measures, a module or two for each family. `registry` declares them all."""
