"""An explanation as users get it."""

from dataclasses import dataclass

from graphsim.io.settings import PathLike
from graphsim.io.tables.writing import printable
from graphsim.measures.evidence import Evidence


@dataclass
class Explanation(Evidence):
    """A score and why: `.score`, `.reason`, `.guesses`, `.details`, `.graph` (NetworkX), and a `str()`."""

    def __str__(self) -> str:
        score = "no score" if self.score is None else f"{self.score:.4g}"
        lines = [
            f"{self.measure}({self.a!r}, {self.b!r}) = {score}",
            self.reason,
            *(f"  guessed: {text} -> {reading}" for text, reading in self.guesses.items()),
            *(f"  {line}" for line in self.details),
        ]
        return printable("\n".join(lines))

    def save(self, path: PathLike) -> None:
        """Draw the graph as .svg, .png or .pdf, or write it as .graphml."""
        from graphsim.explain.pictures import save_explanation

        save_explanation(self, str(self).partition("\n")[0], path)
