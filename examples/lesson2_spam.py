"""Lesson 2: a spam filter, judged on mail that it has not seen, in the style of tidymodels."""

import argparse
from pathlib import Path

import numpy as np

import pystats as ps

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures")
out = parser.parse_args().out
out.mkdir(parents=True, exist_ok=True)

# The logit stretches a probability over the whole number line, where a straight line can model it.
print("== The logit and its inverse ==")
print("qlogis(0.8) =", ps.qlogis(0.8))
print("plogis(-2)  =", ps.plogis(-2))

# Bent back into probabilities, that line is an S.
email = ps.data("email")
email["log_length"] = np.log(email["num_char"])
by_length = ps.glm("spam ~ log_length", data=email, family="binomial")
ax = ps.plot_logistic(by_length, "log_length")
ax.figure.savefig(out / "spam-curve.png")

print("\n== Hold back a fifth of the mail ==")
ps.set_seed(123)
split = ps.initial_split(email, prop=0.80, strata="spam")
train, test = ps.training(split), ps.testing(split)
print(len(train), "rows to train on, and", len(test), "to test on")

print("\n== Fit on the training set ==")
formula = "spam ~ num_char + to_multiple + winner + format + re_subj"
fit = ps.logistic_reg().fit(formula, train)
print(ps.tidy(fit))

# yardstick takes the first level as the event. Spam is the second, so we must say so.
print("\n== Judge on the test set ==")
scored = ps.augment(fit, test)
print(ps.conf_mat(scored, "spam", ".pred_class"))
print(ps.sens(scored, "spam", ".pred_class", event_level="second"))
print(ps.spec(scored, "spam", ".pred_class", event_level="second"))

# At 0.5 the filter flags nothing: spam is rare, so no test message is judged more likely spam than not.
print("\n== A lower cutoff catches spam, at the cost of some real mail ==")
p = scored[".pred_1"]
print(ps.error_matrix(test["spam"], ps.threshold(p, 0.25)))
ax = ps.plot_thresholds(test["spam"], p, cutoff=0.25)
ax.figure.savefig(out / "spam-cutoffs.png")

print("\n== Every cutoff at once ==")
curve = ps.roc(test["spam"], p)
print(curve)
curve.plot().figure.savefig(out / "spam-roc.png")

# The recipe learns its means and levels anew in each fold, so the rows held out teach it nothing.
print("\n== A recipe and a workflow, with more predictors ==")
steps = (
    ps.recipe(f"{formula} + line_breaks + number", train)
    .step_log("num_char", "line_breaks")
    .step_dummy(ps.all_nominal_predictors())
    .step_normalize(ps.all_numeric_predictors())
)
flow = ps.workflow().add_recipe(steps).add_model(ps.logistic_reg())
print(ps.collect_metrics(ps.fit_resamples(flow, ps.vfold_cv(train, v=5))))
print(ps.conf_mat(ps.augment(flow.fit(train), test), "spam", ".pred_class"))
print(ps.collect_metrics(ps.last_fit(flow, split)))

# A number is not simply right or wrong, so the measure is how far off it is on average.
print("\n== The same steps for a number: how many line breaks? ==")
line = ps.linear_reg().fit("line_breaks ~ num_char", train)
print(ps.tidy(line))
print(ps.mae(ps.augment(line, test), "line_breaks", ".pred"))
axes = ps.plot(line)
axes[0].figure.savefig(out / "lm-diagnostics.png")

print("\n== Does R agree? ==")
try:
    print(ps.compare(formula, train, "binomial", newdata=test, cutoff=0.25))
except ps.RUnavailableError:
    print("This step needs R. To get it, run: pystats install-r")

print(f"\nThe pictures are in {out.resolve()}")
