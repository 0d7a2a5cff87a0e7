"""Lesson 4: what goes with a low birth weight? From a first look to a table for a paper."""

import argparse
from pathlib import Path

import pystats as ps

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures and the table")
options = parser.parse_args()
options.out.mkdir(parents=True, exist_ok=True)

births = ps.data("birthwt")
births["race"] = ps.factor(births["race"], labels=["white", "black", "other"])

print("== A first look ==")
print(ps.summary(births[["low", "age", "lwt", "race", "smoke"]]))
counts = ps.table(births["smoke"], births["low"])
print(ps.prop_table(counts, 1), ps.chisq_test(counts), ps.t_test("lwt ~ low", births), sep="\n")

print("== The model ==")
fit = ps.glm("low ~ age + lwt + race + smoke + ht + ui", births, "binomial")
robust = ps.vcov_hc(fit)
odds, terms, slopes = ps.odds_ratios(fit, vcov=robust), ps.Anova(fit), ps.avg_slopes(fit, vcov=robust)
print(odds, terms, ps.lrtest(fit, ps.update(fit, ". ~ . + race:smoke")), slopes, sep="\n\n")

print("== How well does it fit? ==")
pred = ps.prediction(ps.predict(fit, type="response"), births["low"])
print(f"Area under the ROC curve: {float(ps.performance(pred, 'auc')):.3f}")
print(ps.pseudo_r2(fit), ps.hoslem_test(fit), sep="\n")
ps.plot_calibration(fit).figure.savefig(options.out / "birthwt-calibration.png")
ax = ps.plot(ps.performance(pred, "tpr", "fpr"), colorize=True, print_cutoffs_at=[0.2, 0.3, 0.5])
ax.figure.savefig(options.out / "birthwt-roc.png")

print("== The table for the paper ==")
effects = slopes.set_index(slopes["term"] + slopes["contrast"].str.extract(r"^([a-z]+) - ")[0].fillna(""))
paper = odds.iloc[1:, :3].assign(
    **{"effect on the probability": effects["estimate"], "p": effects["p.value"]}
)
paper.round(3).to_csv(options.out / "birthwt-table.csv")
print(paper.round(3))

# Only one mother had three premature labours, so glm has no finite estimate for that level.
print("\n== A level with one mother ==")
firth = ps.logistf("low ~ lwt + smoke + factor(ptl)", births)
print(ps.odds_ratios(firth))

print("\n== Does R agree? ==")
try:
    print(ps.compare(fit).verdict, ps.compare(firth).verdict, sep="\n")
except ps.RUnavailableError:
    print("This step needs R. To get it, run: pystats install-r")

print(f"\nThe pictures and the table are in {options.out.resolve()}")
