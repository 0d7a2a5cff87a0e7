"""Time a fit, from a frame in memory to coefficients, beside each peer. Ours includes standard errors.

Needs the `benchmarks` extra and `pystats install-r --with fastglm`.
"""

import timeit
import tracemalloc
import warnings
from functools import partial

import glum
import numpy as np
import polars
import rustystats
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression, PoissonRegressor
from sklearn.preprocessing import OneHotEncoder
from timing import best, best_in_r, best_in_turns, heading, milliseconds, row
from workloads import NUMERIC, SMALL, WORKLOADS

import pystats as ps
import rbridge
from pystats.base.gram import gram
from pystats.base.threads import even_slices, sum_over


def ours(load, data, engine="auto"):
    fit = ps.glm(load.formula, data, load.family, weights="w" if load.weights else None, engine=engine)
    ps.vcov(fit)
    return fit


def by_statsmodels(load, data):
    family = sm.families.Poisson() if load.family == "poisson" else sm.families.Binomial()
    return smf.glm(load.formula, data, family=family, var_weights=data.get("w")).fit().params["x1"]


def by_sklearn(load, data):
    data = data.dropna() if load.missing else data
    x = data[load.numbers].to_numpy()
    if load.factors:
        from scipy import sparse

        dummies = OneHotEncoder(drop="first").fit_transform(data[load.factors])
        slopes = [dummies[:, : load.levels[0] - 1].multiply(x[:, :1])] if load.interaction else []
        x = sparse.hstack([x, dummies, *slopes], format="csr")
    make = (
        partial(PoissonRegressor, alpha=0)
        if load.family == "poisson"
        else partial(LogisticRegression, C=np.inf)
    )
    return make(solver="newton-cholesky").fit(x, data["y"], sample_weight=data.get("w")).coef_.ravel()[1]


def by_glum(load, data):
    data = data.dropna() if load.missing else data
    options = {"family": load.family, "alpha": 0, "drop_first": True}
    if load.interaction:
        return glum.GeneralizedLinearRegressor(formula=load.formula, **options).fit(data).coef_[1]
    x = data[load.numbers + load.factors].astype(dict.fromkeys(load.factors, "category"))
    return glum.GeneralizedLinearRegressor(**options).fit(x, data["y"], sample_weight=data.get("w")).coef_[1]


def by_rustystats(load, data):
    terms = {name: {"type": "linear"} for name in load.numbers} | {
        f: {"type": "categorical"} for f in load.factors
    }
    pairs = [{"x0": terms["x0"], "f0": terms["f0"], "include_main": False}] if load.interaction else None
    data = data.drop_nulls() if load.missing else data
    weights = "w" if load.weights else None
    fit = rustystats.glm_dict("y", terms, data, interactions=pairs, family=load.family, weights=weights).fit()
    return fit.params[list(fit.feature_names).index("x1")]


PEERS = {
    "statsmodels": by_statsmodels,
    "scikit-learn": by_sklearn,
    "glum": by_glum,
    "rustystats": by_rustystats,
}


def limit(load, data, iterations):
    """R's iterations times one bare pass, on two threads: `exp` and the cross-products of the numeric columns."""
    x = np.vstack([np.ones(len(data)), data[load.numbers].fillna(0).to_numpy().T, data["y"]])
    beta = np.zeros(len(x))

    def one_block(rows):
        return gram(x[:, rows] * np.exp(beta @ x[:, rows]))

    return iterations * min(
        best(partial(sum_over, even_slices(len(data), count), one_block)) for count in (8, 16, 32, 64) * 2
    )


def peak_memory(load, data):
    """Beyond the frame, as a share of it."""
    tracemalloc.start()
    ours(load, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.0f} MB, {peak / data.memory_usage(deep=True).sum():.0%}"


def r_timers(load, data):
    weights = ", weights = w" if load.weights else ""
    plain = f"glm({load.formula}, {load.family}, data{weights})"
    fastglm = f"""{{
        frame <- model.frame({load.formula}, data{weights})
        fastglm::fastglm(model.matrix(terms(frame), frame), model.response(frame), {load.family}(),
                         weights = model.weights(frame), method = 2)
    }}"""
    return {"R": partial(best_in_r, plain, data=data), "fastglm": partial(best_in_r, fastglm, data=data)}


def checked_fit(peer, load, data, expected):
    assert abs(peer(load, data) - expected) < 5e-3, f"{peer.__name__} fitted another model"


def time_workload(load):
    data = load.table()
    fit = ours(load, data)
    expected = ps.coef(fit)["x1"]
    timers = r_timers(load, data)
    for name, peer in PEERS.items():
        table = polars.from_pandas(data) if name == "rustystats" else data
        timers[name] = partial(best, partial(checked_fit, peer, load, table, expected))
    own, *found = best_in_turns(partial(best, partial(ours, load, data)), *timers.values())
    times = dict(zip(timers, found, strict=True))
    ratios = f"{min(times.values()) / own:.1f}×", f"{times['R'] / own:.1f}×"
    least, memory = (None, "") if load is SMALL else (limit(load, data, fit.iter), peak_memory(load, data))
    row(load.name, *map(milliseconds, [own, least, *times.values()]), *ratios, memory)
    if load is SMALL:
        fast = best(partial(ours, load, data, "fast"))
        ratios = f"{min(times.values()) / fast:.1f}×", f"{times['R'] / fast:.1f}×"
        row('the same, `engine="fast"`', milliseconds(fast), "", *[""] * len(times), *ratios, "")


def main():
    warnings.simplefilter("ignore")
    heading("Workload (ms)", "pystats", "limit", "R", "fastglm", *PEERS, "vs fastest", "vs R", "memory")
    for load in WORKLOADS:
        time_workload(load)

    data = NUMERIC.table()
    # R's own time swings with its garbage collector, so the two take turns and each keeps its best.
    in_r = partial(
        rbridge.run, f"system.time(glm({NUMERIC.formula}, binomial, data), gcFirst = FALSE)[[3]]", data=data
    )
    turns = [(in_r(), timeit.timeit(partial(ours, NUMERIC, data, "r"), number=1)) for _ in range(8)]
    plain, bridged = map(min, zip(*turns, strict=True))
    print(
        f'\nengine="r": {milliseconds(bridged)} ms, against {milliseconds(plain)} ms in R ({bridged / plain - 1:+.0%})'
    )


if __name__ == "__main__":
    main()
