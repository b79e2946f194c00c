# A reference of our own over MASS and class. It is NOT MorphoTools2, which conda-forge lacks.
# It answers to the same names, and the tests hold it to what MorphoTools2 1.0.2.1 returned for
# the real Centaurea data. It takes a data frame where the package reads a file.

morphodata <- function(table) {
  values <- table[-(1:3)]
  rownames(values) <- table$ID
  structure(c(lapply(table[1:3], factor), list(data = values)), class = "morphodata")
}

take <- function(x, rows) {
  x[1:3] <- lapply(x[1:3], function(labels) factor(labels[rows]))
  x$data <- x$data[rows, , drop = FALSE]
  x
}

located <- function(labels, names) {
  if (!all(names %in% labels)) stop("a name does not exist")
  unlist(lapply(names, function(name) which(labels == name)))
}

whole <- function(x) {
  if (anyNA(x$data)) stop("NA values")
  as.matrix(x$data)
}

# Choosing and preparing

keepTaxon <- function(x, names) take(x, located(x$Taxon, names))
removeTaxon <- function(x, names) take(x, -located(x$Taxon, names))
keepPopulation <- function(x, names) take(x, located(x$Population, names))
removePopulation <- function(x, names) take(x, -located(x$Population, names))
filled <- function(x, share) take(x, rowMeans(is.na(x$data)) <= share)
keepSample <- function(x, names, missingPercentage) {
  if (missing(names)) filled(x, missingPercentage) else take(x, located(x$ID, names))
}
removeSample <- function(x, names, missingPercentage) {
  if (missing(names)) filled(x, missingPercentage) else take(x, -located(x$ID, names))
}
keepCharacter <- function(x, names) `$<-`(x, data, x$data[located(names(x$data), names)])
removeCharacter <- function(x, names) `$<-`(x, data, x$data[-located(names(x$data), names)])

transformCharacter <- function(x, name, f, newName = name) {
  x$data[[name]] <- f(x$data[[name]])
  names(x$data)[names(x$data) == name] <- newName
  x
}

naMeanSubst <- function(x) {
  fill <- function(v) replace(v, is.na(v), mean(v, na.rm = TRUE))
  x$data[] <- lapply(x$data, function(v) round(ave(as.numeric(v), x$Population, FUN = fill), 3))
  if (anyNA(x$data)) warning("Unable to replace NAs in characters")
  x
}

populOTU <- function(x) {
  means <- aggregate(x$data, x[c("Taxon", "Population")], mean, na.rm = TRUE)
  if (anyNA(means)) warning("Unable to calculate the means of characters")
  morphodata(cbind(ID = means$Population, means[2:1], means[-(1:2)]))
}

# Tables, whose rows sort as text

UNITS <- c(indiv = "ID", pop = "Population", taxon = "Taxon")

per_unit <- function(x, level, describe) {
  labels <- as.character(x[[UNITS[level]]])
  do.call(rbind, lapply(sort(unique(labels)), function(unit) describe(which(labels == unit))))
}

gap_table <- function(x, level, labels, by_character) {
  gaps <- is.na(x$data)
  per_unit(x, level, function(rows) {
    own <- gaps[rows, , drop = FALSE]
    data.frame(c(
      lapply(x[labels], `[`, rows[1]), N = length(rows),
      if (by_character) round(colMeans(own), 2),
      missing.percentage = round(mean(rowMeans(own)), 2), missing.values = sum(own)
    ))
  })
}
missingCharactersTable <- function(x, level) {
  gap_table(x, level, unname(UNITS[match(level, names(UNITS)):3]), FALSE)
}
missingSamplesTable <- function(x, level) gap_table(x, level, UNITS[[level]], TRUE)

classif.matrix <- function(result, level = "taxon") {
  if (level == "indiv") {
    prob <- result$prob
    if (attr(result, "method") != "knn") names(prob) <- paste0("as.", names(prob))
    columns <- c(unclass(result)[1:3], list(classification = result$classif), prob, result$correct)
    return(data.frame(columns, check.names = FALSE))
  }
  counted <- function(rows, labels) {
    counts <- c(table(result$classif[rows]))
    names(counts) <- paste0("as.", make.names(names(counts), unique = TRUE))
    data.frame(c(labels, N = sum(counts), counts))
  }
  labels <- lapply(unclass(result)[unique(c(UNITS[[level]], "Taxon"))], as.character)
  total <- setNames(list("Total", "")[seq_along(labels)], names(labels))
  rows <- rbind(
    per_unit(result, level, function(rows) counted(rows, lapply(labels, `[`, rows[1]))),
    counted(seq_along(result$ID), total)
  )
  if (is.null(result$correct)) return(rows)
  # These follow the order of the levels, even where the rows sort otherwise as text.
  right <- vapply(split(result$correct$correct, result[[UNITS[level]]], drop = TRUE), sum, 0L)
  rows$correct <- unname(c(right, sum(right)))
  rows$`correct[%]` <- round(rows$correct / rows$N * 100, 2)
  rows
}

# Classifiers. Each maps training rows, and new rows or NULL, to classes and probabilities.

discriminant <- function(fit) function(train, taxon, new) {
  equal <- rep(1 / nlevels(taxon), nlevels(taxon))
  if (is.null(new)) return(fit(train, taxon, prior = equal, CV = TRUE))
  predict(fit(train, droplevels(taxon), prior = equal), new)
}

neighbours <- function(k) function(train, taxon, new) {
  votes <- if (is.null(new)) knn.cv(train, taxon, k, prob = TRUE) else
    knn(train, new, droplevels(taxon), k, prob = TRUE)
  share <- cbind(Proportion.of.the.votes.for.the.winning.class = attr(votes, "prob"))
  list(class = `attr<-`(votes, "prob", NULL), posterior = share)
}

standard <- function(values, by = values) {
  spreads <- attr(scale(by), "scaled:scale")
  scale(values, colMeans(by), replace(spreads, spreads == 0, 1))
}

classifdata <- function(x, found, method, judged = TRUE) {
  ids <- as.character(x$ID)
  result <- list(ID = ids, Population = x$Population, Taxon = x$Taxon, classif = found$class)
  result$prob <- data.frame(round(found$posterior, 4), row.names = ids, check.names = FALSE)
  right <- as.character(found$class) == as.character(x$Taxon)
  if (judged) result$correct <- data.frame(correct = right, row.names = ids)
  structure(result, class = "classifdata", method = method)
}

cross_validated <- function(x, values, classify, crossval, method) {
  if (crossval == "indiv") return(classifdata(x, classify(values, x$Taxon, NULL), method))
  folds <- split(seq_along(x$ID), x$Population)
  parts <- lapply(unname(folds), function(out) {
    classify(values[-out, , drop = FALSE], x$Taxon[-out], values[out, , drop = FALSE])
  })
  found <- list(
    class = factor(unlist(lapply(parts, function(part) as.character(part$class)))),
    posterior = do.call(rbind, lapply(parts, `[[`, "posterior"))
  )
  x[1:3] <- lapply(x[1:3], function(labels) factor(as.character(labels)[unlist(folds)]))
  classifdata(x, found, method)
}

functions_of <- function(x) {
  # MorphoTools2 cannot do without a second column, and lets a column `i` hide its loop variable.
  if (ncol(x$data) < 2) stop("dim(X) must have a positive length")
  if ("i" %in% names(x$data)) stop("system is exactly singular")
  values <- whole(x)
  model <- lm(values ~ 0 + x$Taxon)
  means <- `colnames<-`(t(coef(model)), levels(x$Taxon))
  weights <- solve(estVar(model), means, tol = 0)
  rbind(constant = -colSums(means * weights) / 2, weights)
}

classif.lda <- function(x, crossval = "indiv") {
  result <- cross_validated(x, whole(x), discriminant(lda), crossval, "lda")
  if (anyDuplicated(as.list(x$data))) stop("system is exactly singular")
  fitted <- if (crossval == "indiv") list(x) else
    lapply(levels(x$Population), removePopulation, x = x)
  result$classif.funs <- Reduce(`+`, lapply(fitted, functions_of)) / length(fitted)
  result
}
classif.qda <- function(x, crossval = "indiv") {
  cross_validated(x, whole(x), discriminant(qda), crossval, "qda")
}
classif.knn <- function(x, k, crossval = "indiv") {
  cross_validated(x, standard(whole(x)), neighbours(k), crossval, "knn")
}

classifSample.lda <- function(new, x) {
  classifdata(new, discriminant(lda)(whole(x), x$Taxon, whole(new)), "lda", FALSE)
}
classifSample.qda <- function(new, x) {
  classifdata(new, discriminant(qda)(whole(x), x$Taxon, whole(new)), "qda", FALSE)
}
classifSample.knn <- function(new, x, k) {
  found <- neighbours(k)(standard(whole(x)), x$Taxon, standard(whole(new), whole(x)))
  classifdata(new, found, "knn", FALSE)
}

# The package plots these counts and prints the best k.
knn.select <- function(x, crossval = "indiv") {
  values <- standard(whole(x))
  folds <- if (crossval == "pop") split(seq_along(x$ID), x$Population)
  hits <- function(k) {
    if (is.null(folds)) return(sum(knn.cv(values, x$Taxon, k) == x$Taxon))
    sum(sapply(folds, function(out) {
      found <- neighbours(k)(values[-out, ], x$Taxon[-out], values[out, , drop = FALSE])
      sum(as.character(found$class) == x$Taxon[out])
    }))
  }
  counts <- t(replicate(10, sapply(setNames(1:30, paste0("k", 1:30)), hits)))
  best <- unname(which(colSums(counts) == max(colSums(counts))))
  list(table = counts, best.k = best[1], best.ks = best)
}

# The package prints this table.
stepdisc.calc <- function(x, FToEnter = 0.15, FToStay = 0.15) {
  values <- varying(x)
  test <- function(name, given) {
    base <- cbind(1, values[, setdiff(given, name), drop = FALSE])
    fits <- anova(lm(values[, name] ~ base), lm(values[, name] ~ base + x$Taxon))
    c(`Partial R-square` = fits$`Sum of Sq`[2] / fits$RSS[1], `F-value` = fits$F[2],
      `Pr > F` = fits$`Pr(>F)`[2])
  }
  model <- steps <- NULL
  note <- function(Entered, Removed, statistics) {
    steps <<- rbind(steps, data.frame(Entered, Removed, t(statistics), check.names = FALSE))
  }
  repeat {
    tests <- sapply(setdiff(colnames(values), model), test, model)
    best <- colnames(tests)[which.min(tests[3, ])]
    # MorphoTools2 fails on a lone character, and never tries the second of two.
    if (length(model) == 1 && tests[3, best] >= FToEnter) stop("only one character is selected")
    if (tests[3, best] >= FToEnter) break
    note(best, "", tests[, best])
    model <- c(model, best)
    complete <- length(model) == ncol(values) || ncol(values) == 2
    while (length(model) > 1 && max((tests <- sapply(model, test, model))[3, ]) > FToStay) {
      worst <- model[which.max(tests[3, ])]
      note("", worst, tests[, worst])
      model <- setdiff(model, worst)
      if (length(model) == 1) stop("only one character is selected")
    }
    if (complete) break
  }
  if (is.null(steps)) stop("Unable to perform required calculations")
  steps
}

# Ordinations

varying <- function(x) {
  if (any(sapply(x$data, sd) == 0, na.rm = TRUE)) stop("Characters are invariant")
  whole(x)
}

ordination <- function(x, scores, eigenvalues, shown, class, ...) {
  shares <- eigenvalues / sum(eigenvalues)
  structure(class = class, list(
    objects = c(x[1:3], list(scores = scores)), eigenvalues = eigenvalues,
    eigenvaluesAsPercentages = shown(shares),
    cumulativePercentageOfEigenvalues = shown(cumsum(shares)),
    groupMeans = aggregate(scores, x["Taxon"], mean), rank = ncol(scores), ...
  ))
}

pca.calc <- function(x) {
  fit <- princomp(varying(x), cor = TRUE)
  named <- function(axes) `colnames<-`(axes, sub("Comp.", "PC", colnames(axes)))
  ordination(x, named(fit$scores), named(t(fit$sdev^2))[1, ], function(v) round(v, 5), "pcadata",
    eigenvectors = named(unclass(fit$loadings)), center = fit$center, scale = fit$scale)
}

cda.calc <- function(x, passiveSamples = NULL) {
  values <- varying(x)
  if (ncol(values) >= nrow(values) - nlevels(x$Taxon)) warning("should hold: 0 < p < (n - g)")
  active <- !(x$Taxon %in% passiveSamples | x$Population %in% passiveSamples)
  centred <- scale(values, colMeans(values[active, ]), FALSE)
  model <- lm(centred[active, ] ~ x$Taxon[active])
  within <- eigen(estVar(model), symmetric = TRUE)
  sphere <- sweep(within$vectors, 2, sqrt(within$values), "/")
  between <- eigen(crossprod(fitted(model) %*% sphere) / model$df.residual, symmetric = TRUE)
  axes <- paste0("Can", seq_len(min(model$rank - 1, ncol(values))))
  raw <- sphere %*% between$vectors[, seq_along(axes), drop = FALSE]
  # The package's signs flip when the data move by one ulp, so the cases fix theirs.
  raw <- sweep(raw, 2, sign(raw[1, ]), "*")
  dimnames(raw) <- list(colnames(values), axes)
  roots <- setNames(between$values[seq_along(axes)], axes)
  scores <- centred %*% raw
  ordination(x, scores, roots, identity, "cdadata",
    coeffs.raw = raw, coeffs.std = raw * sqrt(diag(estVar(model))), canrsq = roots / (1 + roots),
    totalCanonicalStructure = cor(values[active, ], scores[active, , drop = FALSE]))
}
