"""The look that every figure in the book and the notebooks shares."""

# Okabe and Ito's palette, which readers with any common color blindness can tell apart.
BLUE = "#0072b2"  # data
RED = "#d55e00"  # the model or the fit
GREEN = "#009e73"  # the truth or the optimum
ORANGE = "#e69f00"  # residuals and errors
PURPLE = "#cc79a7"
SKY = "#56b4e9"
GRAY = "#777777"  # guides and contours


def use_style() -> None:
    """Give the course's look to every Matplotlib figure made from now on."""
    import matplotlib as mpl  # slow to import, and not needed for the colors
    from cycler import cycler

    mpl.rcParams["axes.prop_cycle"] = cycler(color=[BLUE, RED, GREEN, ORANGE, PURPLE, SKY])
    mpl.rc("figure", figsize=(6.4, 3.6), dpi=120)
    mpl.rc("figure.constrained_layout", use=True)
    mpl.rc("font", size=11)
    mpl.rc("axes", titlesize=11, axisbelow=True)
    mpl.rc("axes.spines", top=False, right=False)
    mpl.rc("legend", frameon=False, fontsize=10)
    mpl.rc("lines", linewidth=2, markersize=5)
