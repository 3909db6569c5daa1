"""What a child needs imported. A library that it holds and never uses makes it slower to fork."""

import re

ALWAYS_IMPORTED = ["numpy.ma", "numpy.polynomial", "numpy.random", "linreg.datasets"]
# Each takes longer to import than a notebook takes to score, so a server does it once.
SLOW_IMPORTS = """
    IPython.core.inputtransformer2 IPython.display matplotlib matplotlib.pyplot
    pandas seaborn statsmodels.api sympy torch torch.optim
    scipy.integrate scipy.interpolate scipy.linalg scipy.optimize scipy.signal scipy.sparse
    scipy.spatial scipy.special scipy.stats
    sklearn.ensemble sklearn.linear_model sklearn.metrics sklearn.model_selection
    sklearn.neighbors sklearn.pipeline sklearn.preprocessing
"""
IMPORT_OF_ONE_NAME = re.compile(r"^(?:import [\w.]+ as|from [\w.]+ import) (\w+)$", re.MULTILINE)


def without_unused_imports(setup: str, code: str) -> str:
    words = set(re.findall(r"\w+", f"{IMPORT_OF_ONE_NAME.sub('', setup)}\n{code}"))
    return IMPORT_OF_ONE_NAME.sub(lambda line: line[0] * (line[1] in words), setup)


def slow_imports(code: str) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [name for name in SLOW_IMPORTS.split() if words >= {*name.split(".")}]
