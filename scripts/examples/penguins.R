# Palmer penguins: logistic models for Gentoo against the rest, then for all three species.
#
#   Rscript penguins.R [FOLDER]
#
# FOLDER holds a penguins.csv; the bundled one is the real data of Gorman, Williams and
# Fraser (2014). penguins.py takes the same steps.

suppressPackageStartupMessages({
  library(broom)
  library(caret)
  library(nnet)
  library(pROC)
})

set.seed(1)
.folder <- commandArgs(trailingOnly = TRUE)[1]
.script <- gsub("~+~", " ", sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
                fixed = TRUE)
if (is.na(.folder)) .folder <- file.path(dirname(.script), "../../src/rparity/datasets/data")

# 1. The data

birds <- read.csv(file.path(.folder, "penguins.csv"), na.strings = c("NA", ""),
                  stringsAsFactors = TRUE)
measures <- c("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")
columns <- data.frame(
  missing = colSums(is.na(birds)),
  distinct = sapply(birds, function(column) length(unique(na.omit(column))))
)
ranges <- t(sapply(birds[c(measures, "year")], quantile, c(0, 1), na.rm = TRUE))
print(columns)
print(ranges)

# 2. Who lives where

adelie <- birds[birds$species == "Adelie", ]
species_shares <- table(birds["species"]) / nrow(birds)
species_by_sex <- table(birds[c("species", "sex")], useNA = "always")
species_by_island <- table(birds[c("species", "island")], useNA = "always")
adelie_by_island <- table(adelie[c("island", "sex")], useNA = "always")
print(species_shares)
print(species_by_sex)
print(species_by_island)
print(adelie_by_island)

# 3. Gentoo or not, from every subset of the four measures

birds$gentoo <- birds$species == "Gentoo"
subsets <- apply(rev(expand.grid(rep(list(c(TRUE, FALSE)), 4))), 1, function(used) {
  if (any(used)) paste(measures[used], collapse = " + ") else "1"
})
# A search that gave up has no deviance worth showing.
scores <- function(converged, deviance, aic) {
  if (!converged) deviance <- aic <- NA_real_
  data.frame(converged, deviance, aic)
}
logistic_search <- do.call(rbind, sapply(subsets, simplify = FALSE, function(terms) {
  fit <- suppressWarnings(glm(paste("gentoo ~", terms), family = binomial, data = birds))
  scores(fit$converged, fit$deviance, fit$aic)
}))
print(logistic_search)

# 4. The two best; the second has gentler slopes

bill_model <- glm(gentoo ~ bill_length_mm + bill_depth_mm, family = binomial, data = birds)
size_model <- glm(gentoo ~ bill_length_mm + flipper_length_mm + body_mass_g,
                  family = binomial, data = birds)
bill_terms <- tidy(bill_model)
size_terms <- tidy(size_model)
intervals <- suppressMessages(suppressWarnings(confint(size_model)))
odds_ratios <- exp(coef(size_model))
print(bill_terms)
print(size_terms)
print(intervals)

# 5. How well it classifies

chance <- predict(size_model, type = "response")
actual <- factor(size_model$y == 1, levels = c(TRUE, FALSE))
predicted <- factor(chance > 0.5, levels = c(TRUE, FALSE))
confusion <- confusionMatrix(predicted, actual, positive = "TRUE")
curve <- roc(actual, chance, quiet = TRUE)
leverage <- hatvalues(size_model)
explained <- size_model$null.deviance - size_model$deviance
quality <- c(
  auc = as.numeric(curve$auc),
  accuracy = confusion$overall[["Accuracy"]],
  sensitivity = confusion$byClass[["Sensitivity"]],
  specificity = confusion$byClass[["Specificity"]],
  false_positive_rate = 1 - confusion$byClass[["Specificity"]],
  false_negative_rate = 1 - confusion$byClass[["Sensitivity"]],
  nagelkerke_r2 = expm1(-explained / length(chance)) /
    expm1(-size_model$null.deviance / length(chance))
)
against_null <- pchisq(explained, size_model$df.null - size_model$df.residual, lower.tail = FALSE)
print(confusion)
print(quality)

# 6. Calibration. The published test took the codes of `actual`, less one, as successes. TRUE is
# its first level, so that counted the other species against the chances of being a Gentoo.

link <- predict(size_model)
buckets <- addNA(cut(link, quantile(link, 0:11 / 11)))
hosmer_lemeshow <- function(success) {
  count <- tabulate(buckets)
  observed <- tapply(actual == success, buckets, sum)
  expected <- tapply(chance, buckets, sum)
  statistic <- sum((observed - expected)^2 / (expected * (1 - expected / count)))
  c(statistic = statistic, p = pchisq(statistic, length(count) - 2, lower.tail = FALSE))
}
counting_gentoo <- hosmer_lemeshow(success = TRUE)
counting_others <- hosmer_lemeshow(success = FALSE)
print(counting_gentoo)
print(counting_others)

# 7. All three species, from every subset again

multinomial_search <- do.call(rbind, sapply(subsets, simplify = FALSE, function(terms) {
  fit <- multinom(as.formula(paste("species ~", terms)), data = birds, trace = FALSE)
  scores(fit$convergence == 0, fit$deviance, fit$AIC)
}))
print(multinomial_search)

shape_multinomial <- multinom(species ~ bill_length_mm + bill_depth_mm + flipper_length_mm,
                              data = birds, trace = FALSE)
size_multinomial <- multinom(species ~ bill_length_mm + flipper_length_mm + body_mass_g,
                             data = birds, trace = FALSE)
shape_coefficients <- coef(shape_multinomial)
species_terms <- tidy(size_multinomial)
species_table <- table(actual = birds$species, predicted = predict(size_multinomial, birds))
print(shape_coefficients)
print(species_terms)
print(species_table)
