"""Time the other classifiers beside R and scikit-learn, on simulated tables of 20 numeric columns."""

import warnings
from functools import partial

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from timing import best, best_in_r, best_in_turns, heading, milliseconds, row
from workloads import Workload

import pystats as ps


def simulated(rows, columns=20):
    table = Workload("", rows, columns, ()).table()
    return table.assign(y=ps.factor(table["y"])), table.drop(columns="y")


def show(title, ours, in_r, theirs=None, **variables):
    timers = [partial(best, ours), partial(best_in_r, in_r, **variables)]
    if theirs:
        timers.append(partial(best, theirs))
    own, *peers = best_in_turns(*timers)
    row(
        title,
        *map(milliseconds, [own, peers[0], peers[1] if theirs else None]),
        f"{min(peers) / own:.1f}×",
        f"{peers[0] / own:.1f}×",
    )


def fit_and_predict(name, function, estimator, rows):
    d, x = simulated(rows)
    show(
        f"`{name}`, fit and predict {rows:,} rows",
        lambda: ps.predict(getattr(ps, name)("y ~ .", d), d, type="class"),
        f"predict({function}(y ~ ., d), d)",
        lambda: estimator.fit(x, d["y"]).predict(x),
        d=d,
    )


def neighbours(rows, columns):
    d, x = simulated(rows + rows // 5, columns)
    train, test, y = x[:rows], x[rows:], d["y"][:rows]
    show(
        f"`knn`, {rows:,} by {len(test):,} rows, {columns} columns",
        lambda: ps.knn(train, test, y, 5),
        "class::knn(train, test, y, 5)",
        lambda: KNeighborsClassifier(5).fit(train, y).predict(test),
        train=train,
        test=test,
        y=y,
    )


def trees(rows):
    d, x = simulated(rows)
    tree = DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7, max_depth=30)
    show(f"`rpart`, {rows:,} rows", lambda: ps.rpart("y ~ .", d), "rpart::rpart(y ~ ., d)", d=d)
    show(
        "the same, `xval=0`",
        lambda: ps.rpart("y ~ .", d, xval=0),
        "rpart::rpart(y ~ ., d, xval = 0)",
        lambda: tree.fit(x, d["y"]),
        d=d,
    )


def penalties(rows, columns=20, alpha=1):
    d, x = simulated(rows, columns)
    show(
        f"`cv_glmnet`, binomial, {rows:,} rows, {columns:,} columns, alpha {alpha}",
        lambda: ps.cv_glmnet(x, d["y"], "binomial", alpha=alpha),
        f'glmnet::cv.glmnet(as.matrix(x), y, family = "binomial", alpha = {alpha})',
        x=x,
        y=d["y"],
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    heading("Work (ms)", "pystats", "R", "scikit-learn", "vs fastest", "vs R")
    for rows in (1_000, 500_000):
        fit_and_predict("lda", "MASS::lda", LinearDiscriminantAnalysis(solver="lsqr"), rows)
        fit_and_predict("qda", "MASS::qda", QuadraticDiscriminantAnalysis(), rows)
        fit_and_predict("naive_bayes", "e1071::naiveBayes", GaussianNB(), min(rows, 50_000))
    for size in ((1_000, 20), (50_000, 4), (50_000, 20)):
        neighbours(*size)
    for rows in (1_000, 100_000):
        trees(rows)
    for size in ((1_000,), (50_000,), (3_000, 300), (100, 2_000), (100, 2_000, 0)):
        penalties(*size)
