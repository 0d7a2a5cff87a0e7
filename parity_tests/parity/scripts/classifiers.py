"""The port of classifiers.R."""

import pystats as ps

d = ps.data("Default").iloc[:2000]
iris = ps.data("iris")
cars = ps.data("mtcars")
ps.set_seed(1)
train = ps.sample(range(2000), 1500)
test = ps.complement(train, d)
te = d.iloc[test]
tr = d.iloc[train]
linear = ps.lda("default ~ balance + student", d, subset=train)
ps.table(ps.predict(linear, te)["class"], te["default"])
q = ps.qda(tr.iloc[:, 2:], tr["default"], prior=[0.5, 0.5])
p = ps.predict(q, te.iloc[:, 2:])
p = ps.predict(linear)
n = ps.naive_bayes("default ~ .", tr, laplace=1)
ps.table(ps.predict(n, te), te["default"])
x = ps.scale(d.iloc[:, 2:])
k = ps.knn(x.iloc[train], x.iloc[test], tr["default"], k=4)
ps.table(k, te["default"])
k3 = ps.knn3("Species ~ .", iris, k=3)
p = ps.predict(k3, iris[:70])
t = ps.rpart("default ~ .", d, subset=train, cp=0.001)
t2 = ps.prune(t, cp=0.05)
ps.table(ps.predict(t2, te, type="class"), te["default"])
players = ps.data("Hitters").assign(Runs=lambda d: d["Runs"].mask(d["Runs"] > 60))
a = ps.rpart("Salary ~ Years + Hits + Runs + League", players)
p = ps.predict(a, players)
X = ps.model_matrix("default ~ .", d).iloc[:, 1:]
cv = ps.cv_glmnet(X.iloc[train], tr["default"], family="binomial", alpha=0.5)
p = ps.predict(cv, X.iloc[test], s="lambda.min", type="response")
g = ps.glmnet(cars.iloc[:, 1:].to_numpy(), cars["mpg"])
p = ps.predict(g, newx=cars.iloc[:5, 1:].to_numpy(), s=0.5)
b = ps.predict(g, type="coefficients", s=1)
n2 = ps.naive_bayes(iris.iloc[:, :4], iris["Species"])
p = ps.predict(n2, iris[4:60])
