"""What a child needs imported. A library that it holds and never uses makes it slower to fork."""

import re
import sys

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
NEVER_PLOT = {"linreg", "numpy", "torch", *sys.stdlib_module_names}
IMPORTS = re.compile(r"\bfrom (\w+)[\w.]* import\b|\bimport ([\w., ]+)")


def setup_for(code: str, setup: str) -> str:
    """The setup cell, without pyplot if neither the code nor a library of its own can use it."""
    parts = [part for found in IMPORTS.findall(code) for part in "".join(found).split(",")]
    libraries = {name for part in parts for name in re.findall(r"\w+", part)[:1]}
    if libraries <= NEVER_PLOT and not re.search(r"\b(plt|matplotlib|pylab)\b", code):
        return setup.replace("import matplotlib.pyplot as plt\n", "")
    return setup


def slow_imports(code: str) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [name for name in SLOW_IMPORTS.split() if words >= {*name.split(".")}]
