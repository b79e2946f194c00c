# Copepod communities: find three groups of stations, test them, and learn to tell them apart.
#
#   Rscript copepod.R [FOLDER]
#
# FOLDER holds the survey of Hsieh, Chen and Chiu (2005); without it, the data are synthetic.
# The variable REPEATS sets the rounds of cross-validation. copepod.py takes the same steps.

suppressPackageStartupMessages({
  library(caret)
  library(cluster)
  library(e1071)
  library(MASS)
  library(nnet)
  library(randomForest)
  library(rpart)
  library(vegan)
})

set.seed(1)
repeats <- as.integer(Sys.getenv("REPEATS", "100"))
.folder <- commandArgs(trailingOnly = TRUE)[1]
.script <- gsub("~+~", " ", sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
                fixed = TRUE)
.bundled <- file.path(dirname(.script), "../../src/rparity/datasets/data")

# 1. The data: taxa that make up 2% of some station's catch

if (is.na(.folder)) {
  percent <- read.csv(file.path(.bundled, "synthetic_copepods.csv"), row.names = 1,
                      check.names = FALSE)
  habitat <- read.csv(file.path(.bundled, "synthetic_stations.csv"), row.names = 1)[-1]
} else {
  percent <- t(read.table(file.path(.folder, "copepod_composition.txt"), header = TRUE))
  habitat <- read.table(file.path(.folder, "enviANDdensity.txt"), header = TRUE, row.names = 1)
  colnames(percent) <- read.table(file.path(.folder, "copepodSPlist.txt"), sep = "\t")$V1
  rownames(percent) <- rownames(habitat)
}
shares <- as.data.frame(percent) / 100
dominant <- shares[sapply(shares, max) >= 0.02]

# 2. Three groups of stations

jaccard <- vegdist(dominant, method = "jaccard")
ward <- agnes(jaccard, method = "ward")
group <- factor(cutree(ward, 3), labels = c("Spring", "Summer", "Winter"))
sizes <- table(group)
tree_quality <- c(agglomerative = ward$ac, cophenetic = cor(jaccard, cophenetic(ward)))
print(sizes)
print(tree_quality)

# 3. Are stations closer within groups than by chance? MRPP from its definition, then vegan's

square <- as.matrix(jaccard)
mean_within <- function(labels) {
  together <- outer(labels, labels, "==")
  mean(rowSums(square * together) / (rowSums(together) - 1))
}
observed <- mean_within(group)
shuffled <- replicate(999, mean_within(sample(group)))
permutation_test <- mrpp(jaccard, group)
mrpp_table <- data.frame(
  delta = c(observed, permutation_test$delta),
  expected = c(mean(shuffled), permutation_test$E.delta),
  A = c(1 - observed / mean(shuffled), permutation_test$A),
  p = c((1 + sum(shuffled <= observed)) / 1000, permutation_test$Pvalue),
  row.names = c("definition", "mrpp")
)
print(permutation_test)
print(mrpp_table)

# 4. Which taxa suit a discriminant analysis? Taxa are numbered from 1

p_values <- data.frame(
  levene = sapply(dominant, function(taxon) car::leveneTest(taxon, group)[1, "Pr(>F)"]),
  shapiro = sapply(dominant, function(taxon) shapiro.test(taxon)$p.value),
  anova = sapply(dominant, function(taxon) summary(aov(taxon ~ group))[[1]][1, "Pr(>F)"])
)
unequal_variance <- which(p_values$levene <= 0.05)
not_normal <- which(p_values$shapiro <= 0.05)
no_group_effect <- which(p_values$anova > 0.05)
correlations <- abs(cor(dominant))
print(p_values)

# The published twelve were picked by eye from the tests and the correlations.
chosen <- c(3, 9, 10, 15, 22, 23, 31, 32, 33, 36, 37, 39)
if (is.na(.folder)) chosen <- sort(order(p_values$anova)[1:12])
selected <- dominant[chosen]

# 5. Linear discriminants

discriminants <- lda(selected, grouping = group)
lda_prediction <- predict(discriminants)
axes <- data.frame(
  percent = 100 * discriminants$svd^2 / sum(discriminants$svd^2),
  adjusted_r2 = apply(lda_prediction$x, 2, function(axis) summary(lm(axis ~ group))$adj.r.squared)
)
group_means <- t(discriminants$means)
lda_table <- table(group, predicted = lda_prediction$class)
print(axes)
print(discriminants$scaling)
print(round(group_means, 4))
print(lda_table)

# 6. A classification tree, which may also use the habitat

everything <- data.frame(dominant, habitat)
tree <- rpart(group ~ ., data = everything, control = rpart.control(minsplit = 5))
tree_table <- table(group, predicted = predict(tree, type = "class"))
print(tree)
print(tree_table)

# 7. Ten-fold cross-validation of both, and guessing

cross_validate <- function(classify, x) {
  replicate(repeats, {
    predicted <- group
    for (out in createFolds(group, k = 10)) {
      predicted[out] <- classify(x[-out, ], group[-out], x[out, ])
    }
    mean(predicted == group)
  })
}
accuracies <- list()
accuracies$lda <- cross_validate(function(x, y, new) predict(lda(x, y), new)$class, selected)
accuracies$rpart <- cross_validate(
  function(x, y, new) predict(rpart(y ~ ., x), new, type = "class"), everything
)
accuracies$guess <- replicate(repeats, mean(sample(group, replace = TRUE) == group))

# 8. Three more classifiers

forest <- randomForest(everything, group, importance = TRUE, proximity = TRUE)
forest_table <- table(group, predicted = predict(forest))
accuracies$forest <- cross_validate(
  function(x, y, new) predict(randomForest(x, y), new), everything
)
print(forest_table)

logit <- multinom(group ~ ., data = everything[chosen], trace = FALSE)
logit_table <- table(group, predicted = predict(logit))
accuracies$multinom <- cross_validate(
  function(x, y, new) predict(multinom(y ~ ., x, trace = FALSE), new), everything[chosen]
)
print(logit_table)

machine <- svm(group ~ ., data = everything, type = "C-classification")
svm_table <- table(group, predicted = predict(machine))
accuracies$svm <- cross_validate(
  function(x, y, new) predict(svm(y ~ ., x, kernel = "linear"), new), everything
)
print(svm_table)

# 9. All of them together

comparison <- t(sapply(accuracies, summary))
print(round(comparison, 4))
