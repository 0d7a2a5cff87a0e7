"""What the other classifiers refuse, and what they draw."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import pystats as ps

IRIS, CARS = ps.data("iris"), ps.data("mtcars")
X, Y = IRIS.iloc[:, :4], IRIS["Species"]
GAP = X.assign(**{"Petal.Width": X["Petal.Width"].mask(X.index == X.index[3])})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ps.lda("Species ~ .", IRIS.assign(one=1.0)), "'one' appears to be constant"),
        (lambda: ps.lda("Species ~ .", IRIS, prior=[0.5, 0.5]), "one probability for each"),
        (lambda: ps.lda("Species ~ .", IRIS, prior=[1, 1, 1]), "add up to 1"),
        (lambda: ps.lda("Species ~ 1", IRIS), "at least one predictor"),
        (lambda: ps.lda("Species ~ .", IRIS[:50]), "two or more classes"),
        (lambda: ps.update(ps.lda("Species ~ .", IRIS), weights="Sepal.Width"), "takes no weights"),
        (lambda: ps.qda("Species ~ .", IRIS[:103]), "'virginica' is too small"),
        (lambda: ps.qda("Species ~ . + I(2 * Sepal.Width)", IRIS), "Rank deficiency in the class 'setosa'"),
        (lambda: ps.naive_bayes("Species ~ .", IRIS[:101]), "'virginica' is too small"),
        (lambda: ps.naive_bayes("am ~ wt * hp", CARS), "wt:hp"),
        (lambda: ps.knn(GAP, X, Y), "'Petal.Width' of train is missing"),
        (lambda: ps.knn(X, GAP, Y), "'Petal.Width' of test is missing"),
        (lambda: ps.knn(IRIS, IRIS, Y), "'Species' of train is not numbers"),
        (lambda: ps.knn(X, X.to_numpy()[:, :3], Y), "test has 3 columns"),
        (lambda: ps.knn(X, X, Y[:10]), "150 rows, but cl has 10"),
        (lambda: ps.knn(X, X, Y[::-1]), "another index"),
        (lambda: ps.knn(X, X, Y, k=151), "only 150"),
        (
            lambda: ps.rpart("Species ~ .", IRIS, parms={"loss": [[0, 1], [1, 0]]}),
            "a row and a column for each",
        ),
        (lambda: ps.rpart("Species ~ .", IRIS, parms={"los": 1}), "loss"),
        (lambda: ps.rpart("Species ~ .", IRIS, minsplt=2), "minsplit"),
        (lambda: ps.rpart("Species ~ factor(Sepal.Length)", IRIS), "35 levels"),
        (lambda: ps.rpart("mpg ~ wt", CARS, weights="am"), "weight is zero"),
        (lambda: ps.predict(ps.rpart("am ~ wt", CARS), CARS, type="class"), 'method="class"'),
        (lambda: ps.plotcp(ps.rpart("am ~ wt", CARS, xval=0)), "not cross-validated"),
        (lambda: ps.prune(ps.lm("mpg ~ wt", CARS), 0.1), "needs a tree"),
        (lambda: ps.glmnet(X, Y), 'family="binomial"'),
        (lambda: ps.glmnet(X, Y, "binomial"), "two classes"),
        (lambda: ps.glmnet(X, np.ones(150)), "constant"),
        (lambda: ps.glmnet(X, np.arange(150), alpha=2), "alpha"),
        (lambda: ps.coef(ps.glmnet(X, np.arange(150)), s="lambda.min"), "cv_glmnet"),
        (lambda: ps.cv_glmnet(X, np.arange(150), type_measure="auc"), "type_measure"),
        (lambda: ps.cv_glmnet(X, np.arange(150), foldid=[1, 2, 3]), "each of the 150 rows"),
        (
            lambda: ps.plot_decision_regions(ps.glmnet("am ~ wt + hp", CARS, "binomial"), CARS),
            "several penalties",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ps.PystatsError, match=message):
        call()


def test_a_frame_s_columns_are_matched_by_name():
    assert ps.knn(X, X.iloc[:, ::-1], Y).equals(ps.knn(X, X, Y))


def test_a_tree_s_boxes_are_apart_and_its_text_is_literal():
    seats = ps.data("Carseats").rename(columns={"Price": "$\\x$"})
    ax = ps.plot(ps.rpart("Sales ~ .", seats, cp=0.001, xval=0))
    ax.figure.canvas.draw()
    boxes = [text.get_bbox_patch().get_window_extent() for text in ax.texts if text.get_gid() == "node"]
    assert 40 < len(boxes) < 64 and all(box.count_overlaps(boxes) == 1 for box in boxes)
    plt.close("all")


def test_the_pictures_of_a_path_hold_its_numbers():
    fit = ps.cv_glmnet("mpg ~ wt + hp", CARS)
    np.testing.assert_array_equal(ps.plot(fit).lines[0].get_ydata(), fit.cvm)
    np.testing.assert_array_equal(
        ps.plot(fit.glmnet_fit).lines[0].get_ydata(), ps.coef(fit.glmnet_fit).loc["wt"]
    )
    plt.close("all")


def test_an_array_and_a_frame_go_together_by_position():
    assert ps.knn(X.to_numpy(), X, Y).equals(ps.knn(X, X, Y))
