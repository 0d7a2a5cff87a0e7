"""Simulated tables and the models fitted to them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Workload:
    name: str
    rows: int
    numeric: int
    levels: tuple = ()
    text: bool = False
    interaction: bool = False
    weights: bool = False
    missing: bool = False
    family: str = "binomial"
    off_centre: bool = False
    integers: bool = False

    @property
    def numbers(self):
        return [f"x{place}" for place in range(self.numeric)]

    @property
    def factors(self):
        return [f"f{place}" for place in range(len(self.levels))]

    @property
    def formula(self):
        return "y ~ " + " + ".join([*self.numbers, *self.factors, *["x0:f0"] * self.interaction])

    def table(self, seed=1):
        rng = np.random.default_rng(seed)
        columns = {name: rng.normal(size=self.rows) for name in self.numbers}
        eta = sum(column * rng.normal(scale=0.3) for column in columns.values()) - 0.5
        for name, count in zip(self.factors, self.levels, strict=True):
            codes = rng.integers(count, size=self.rows)
            eta += rng.normal(scale=0.3, size=count)[codes]
            factor = pd.Categorical.from_codes(codes, [f"level{place:03}" for place in range(count)])
            columns[name] = factor.astype(str) if self.text else factor
        counted = self.family == "poisson"
        columns["y"] = (
            rng.poisson(np.exp(eta / 2)) if counted else (rng.logistic(size=self.rows) < eta).astype(int)
        )
        if self.off_centre:
            for place, name in enumerate(self.numbers):
                columns[name] = (columns[name] + place - 1) * 10.0 ** (place % 5 - 1)
        if self.integers:
            columns |= {name: np.rint(10 * columns[name]).astype(np.int64) for name in self.numbers}
        if self.weights:
            columns["w"] = rng.integers(1, 4, size=self.rows).astype(float)
        if self.missing:
            for name in self.numbers[:5]:
                columns[name][rng.random(self.rows) < 0.01] = np.nan
        return pd.DataFrame(columns)


NUMERIC = Workload("1,000,000 rows, 20 numeric", 1_000_000, 20)
SMALL = Workload("500 rows, 3 numeric", 500, 3)
WORKLOADS = [
    NUMERIC,
    Workload("the same, weights", 1_000_000, 20, weights=True),
    Workload("the same, 5 % incomplete", 1_000_000, 20, missing=True),
    Workload("the same, integers", 1_000_000, 20, integers=True),
    Workload("the same, Poisson", 1_000_000, 20, family="poisson"),
    Workload("1,300,000 rows, 13 numeric, off-centre, unlike scales", 1_300_000, 13, off_centre=True),
    Workload("150,000 rows, 70 numeric", 150_000, 70),
    Workload("300,000 rows, 5 numeric, factors of 7, 30 and 80", 300_000, 5, (7, 30, 80)),
    Workload("200,000 rows, 5 numeric, factors of 50 and 100", 200_000, 5, (50, 100)),
    Workload("the same, as text", 200_000, 5, (50, 100), text=True),
    Workload("the same, with `x0:f0`", 200_000, 5, (50, 100), interaction=True),
    SMALL,
]
