"""From a syntax tree to a Problem.

Grounding is partial evaluation. `expressions` compiles the tree to closures, which compute with Python
values wherever they can and build Problem expressions (see `symbolic`) wherever a variable is read. A loop
that runs for long is translated into plain Python (see `translation`).
"""

from srch.ground.expectations import Expectation, expectations
from srch.ground.grounder import ground
from srch.ground.parameters import Typed

__all__ = ["Expectation", "Typed", "expectations", "ground"]
