"""Lesson 5: seven classifiers, on a problem with no signal and on one with plenty."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

import pystats as ps

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures")
options = parser.parse_args()
options.out.mkdir(parents=True, exist_ok=True)


def contest(name, formula, train, test, k):
    ps.set_seed(5)
    fits = {
        "Logistic": ps.glm(formula, train, "binomial"),
        "LDA": ps.lda(formula, train),
        "QDA": ps.qda(formula, train),
        "Naive Bayes": ps.naive_bayes(formula, train),
        f"{k} neighbours": ps.knn3(formula, train, k=k),
        "Tree": ps.rpart(formula, train),
        "Lasso": ps.cv_glmnet(formula, train, "binomial"),
    }
    truth, rows = test[formula.split()[0]], {}
    for title, fit in fits.items():
        counts = ps.table(truth, ps.predict(fit, test, type="class")).to_numpy()
        rows[title] = {
            "accuracy": counts.trace() / counts.sum(),
            "sensitivity": counts[1, 1] / counts[1].sum(),
        }
    print(f"== {name} ==", pd.DataFrame(rows).T.round(3), sep="\n", end="\n\n")

    figure, axes = plt.subplots(2, 4, figsize=(19, 10.5), layout="constrained")
    for ax, (title, fit) in zip(axes.flat, fits.items(), strict=False):
        ps.plot_decision_regions(fit, test, title=title, resolution=200, ax=ax)
    axes.flat[-1].remove()
    figure.savefig(options.out / f"{name.lower()}-regions.png", dpi=80)
    return fits


# Do two days' returns foretell the third? Learn from 2001 to 2004, and test on 2005.
market = ps.data("Smarket")
contest(
    "Smarket", "Direction ~ Lag1 + Lag2", market[market["Year"] < 2005], market[market["Year"] == 2005], 3
)

# Simulated customers. Neighbours are found by distance, so both columns go on one scale.
cards = ps.data("Default")
cards[["balance", "income"]] = ps.scale(cards[["balance", "income"]])
ps.set_seed(5)
rows = ps.sample(range(len(cards)), 7000)
fits = contest(
    "Default", "default ~ balance + income", cards.iloc[rows], cards.iloc[ps.complement(rows, cards)], 15
)
ps.plot(fits["Tree"]).figure.savefig(options.out / "default-tree.png")
print(fits["Tree"], fits["Lasso"], ps.coef(fits["Lasso"]), sep="\n")

print("\n== Does R agree? ==")
try:
    for title, fit in fits.items():
        print(title, ps.compare(fit).verdict, sep="\n")
except ps.PystatsError:
    print("This step needs R. To get it, run: pystats install-r --with MASS e1071 caret rpart glmnet")

print(f"\nThe pictures are in {options.out.resolve()}")
