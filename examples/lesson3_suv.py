"""Lesson 3: who buys the SUV? Without a file, it uses the simulated table suv_ads."""

import argparse
from pathlib import Path

import pystats as ps

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", nargs="?", help="a CSV file with Age, EstimatedSalary and Purchased")
parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures")
options = parser.parse_args()

try:
    ads = ps.read_csv(options.file) if options.file else ps.data("suv_ads")
except (ps.PystatsError, OSError) as error:
    parser.error(str(error))
predictors = ["Age", "EstimatedSalary"]
columns = [*predictors, "Purchased"]
if not set(columns) <= set(ads.columns):
    parser.error(f"The file needs the columns {columns}, but has {list(ads.columns)}.")
ads = ads[columns]
options.out.mkdir(parents=True, exist_ok=True)

print(f"== Split {options.file or 'the simulated table'} ==")
ps.set_seed(123)
chosen = ps.sample_split(ads["Purchased"], split_ratio=0.75)
train, test = ads[chosen].copy(), ads[~chosen].copy()
print(len(train), "rows to train on, and", len(test), "to test on")

# The course scales each set by its own means and deviations. In real work, use the training set's for both.
train[predictors] = ps.scale(train[predictors])
test[predictors] = ps.scale(test[predictors])

print("\n== Fit on the training set ==")
fit = ps.glm("Purchased ~ .", data=train, family="binomial")
print(ps.coef(fit))

print("\n== Judge on the test set ==")
p = ps.predict(fit, newdata=test, type="response")
print(ps.error_matrix(test["Purchased"], ps.threshold(p, 0.5)))

# The background is what the model predicts, and the points are what people did.
title = "Who buys the SUV" if options.file else "Who buys the SUV, simulated"
ax = ps.plot_decision_regions(fit, train, title=f"{title} (training set)")
ax.figure.savefig(options.out / "decision-regions.png")
ax = ps.plot_decision_regions(fit, test, title=f"{title} (test set)")
ax.figure.savefig(options.out / "decision-regions-test.png")

print("\n== Does R agree? ==")
try:
    print(ps.compare("Purchased ~ .", train, "binomial", newdata=test))
except ps.RUnavailableError:
    print("This step needs R. To get it, run: pystats install-r")

print(f"\nThe pictures are in {options.out.resolve()}")
