# rparity's own reference script, not an R package: the checks as an analyst writes them by hand.

hosmer_lemeshow <- function(model, groups = max(nobs(model) %/% 30, 10), wrong = FALSE,
                            lowest = TRUE, df = nlevels(bucket) - 2) {
  used <- model$prior.weights > 0
  trials <- model$prior.weights[used]
  link <- model$linear.predictors[used]
  shares <- if (wrong) 1 - model$y[used] else model$y[used]
  bucket <- cut(link, unique(quantile(link, 0:groups / groups)), include.lowest = lowest)
  bucket <- factor(ifelse(is.na(bucket), "<NA>", as.character(bucket)), c(levels(bucket), "<NA>"))
  bucket <- droplevels(bucket)
  total <- function(values) c(tapply(trials * values, bucket, sum))
  table <- data.frame(count = total(1), observed = total(shares),
                      expected = total(model$fitted.values[used]))
  table$proportion <- table$observed / table$count
  table$predicted <- table$expected / table$count
  table$se <- with(table, sqrt(predicted * (1 - predicted) / count))
  statistic <- with(table, sum((observed - expected)^2 / (expected * (1 - predicted))))
  list(statistic = statistic, df = df, p.value = pchisq(statistic, df, lower.tail = FALSE),
       table = table)
}

# For a model with one row for each trial.
nagelkerke_r2 <- function(model, n = nobs(model)) {
  (1 - exp((model$deviance - model$null.deviance) / n)) / (1 - exp(-model$null.deviance / n))
}

# `answers()` gives one class for each row.
judged <- function(y, repeats, answers) {
  y <- as.factor(y)
  tables <- replicate(repeats, table(y, factor(answers(), levels(y))), simplify = FALSE)
  accuracies <- sapply(tables, function(counts) sum(diag(counts)) / sum(counts))
  shares <- prop.table(table(y))
  confusion <- unclass(Reduce(`+`, tables))
  names(dimnames(confusion)) <- c("actual", "predicted")
  list(accuracies = accuracies, summary = c(summary(accuracies)), baseline = sum(shares^2),
       majority = max(shares), confusion = confusion)
}

# `classify(i)` fits without the rows i, and predicts them.
cross_validate <- function(y, classify, folds = 3, repeats = 2) {
  judged(y, repeats, function() {
    found <- character(length(y))
    for (i in createFolds(y, folds)) found[i] <- as.character(classify(i))
    found
  })
}

guess <- function(y, repeats) judged(y, repeats, function() sample(y, replace = TRUE))
