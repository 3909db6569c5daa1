"""What a child needs imported. A library that it holds and never uses makes it slower to fork."""

import re

ALWAYS_IMPORTED = ["numpy.ma", "numpy.polynomial", "numpy.random", "linreg.datasets"]
# Each takes longer to import than a notebook takes to score, so a server does it once.
SLOW_IMPORTS = """
    IPython.core.inputtransformer2 IPython.display matplotlib.pyplot
    pandas seaborn statsmodels.api sympy torch torch.optim
    scipy.integrate scipy.interpolate scipy.linalg scipy.optimize scipy.signal scipy.sparse
    scipy.spatial scipy.special scipy.stats
    sklearn.ensemble sklearn.linear_model sklearn.metrics sklearn.model_selection
    sklearn.neighbors sklearn.pipeline sklearn.preprocessing
"""
MAY_PLOT = re.compile(r"\b(plt|matplotlib|pylab|PIL|pandas|seaborn)\b")


def setup_for(code: str, setup: str) -> str:
    """The setup cell, without pyplot where that seems unused. A child can still import it."""
    return setup if MAY_PLOT.search(code) else setup.replace("import matplotlib.pyplot as plt", "")


def slow_imports(code: str) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [name for name in SLOW_IMPORTS.split() if words >= {*name.split(".")}]
