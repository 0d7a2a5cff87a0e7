"""Lesson 1: odds, the error matrix, and more than two classes. The clocks and commutes are simulated."""

import argparse
from pathlib import Path

import pystats as ps

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--out", type=Path, default=Path(), help="the folder for the pictures")
out = parser.parse_args().out
out.mkdir(parents=True, exist_ok=True)

print("== Will the bid win? (simulated auctions) ==")
clocks = ps.data("clock_auctions")
fit = ps.glm("won ~ price + serviced", data=clocks, family="binomial")
print(ps.summary(fit))

# A coefficient adds to the log-odds, so its exponential multiplies the odds.
print("\n== From coefficients to odds ==")
print(ps.odds_ratios(fit))

print("\n== How many dollars make up for a serviced clock? ==")
print(ps.tradeoff(fit, "serviced", "price"))

ax = ps.plot_logistic(fit, "price", by="serviced")
ax.set_title("Winning a clock auction, simulated")
ax.figure.savefig(out / "clock-curves.png")

# predict gives log-odds unless asked for the response. A model is worth having only if it beats
# the base case, which always guesses the commoner class.
print("\n== How often is the model right? ==")
p = ps.predict(fit, type="response")
print(ps.error_matrix(clocks["won"], ps.threshold(p, 0.5)))

print("\n== Exercise: does a Boston tract border the Charles River? ==")
boston = ps.data("Boston")
river = ps.glm("chas ~ medv + indus", data=boston, family="binomial")
p = ps.predict(river, type="response")
print(ps.error_matrix(boston["chas"], ps.threshold(p, 0.5)))

# Each class gets its own row of coefficients, for its log-odds against the first class.
print("\n== More than two classes: bike, bus or car? (simulated journeys) ==")
commutes = ps.data("commutes")
modes = ps.multinom("mode ~ distance + income", data=commutes)
print(ps.summary(modes))
print(ps.predict(modes, type="probs").head(), end="\n\n")
print(ps.error_matrix(commutes["mode"], ps.predict(modes, type="class")))

ax = ps.plot_decision_regions(modes, commutes, title="Journeys to work, simulated")
ax.figure.savefig(out / "commute-regions.png")

print("\n== Does R agree? ==")
try:
    print(ps.compare("won ~ price + serviced", clocks, "binomial"), end="\n\n")
    print(ps.compare("mode ~ distance + income", commutes, "multinom"))
except ps.RUnavailableError:
    print("This step needs R. To get it, run: pystats install-r")

print(f"\nThe pictures are in {out.resolve()}")
