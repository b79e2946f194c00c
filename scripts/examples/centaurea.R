# Centaurea: how well do measurements of a plant tell its taxon?
#
#   Rscript centaurea.R [FOLDER]
#
# FOLDER holds centaurea.txt, the data of Koutecký (2007) and Koutecký, Štěpánek and
# Baďurová (2012); without it, the data are synthetic. centaurea.py takes the same steps.

library(class)
library(MASS)

set.seed(1)
.folder <- commandArgs(trailingOnly = TRUE)[1]
.script <- gsub("~+~", " ", sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE)),
                fixed = TRUE)
.package <- file.path(dirname(.script), "../../src/rparity")

# This is NOT MorphoTools2, which conda-forge lacks. It is our own reference script with the same
# function names, and the tests hold it to what MorphoTools2 1.0.2.1 returned for the real data.
source(file.path(.package, "catalogue/cases/morphotools/reference.R"))

# 1. The data

if (is.na(.folder)) {
  plants <- morphodata(read.csv(file.path(.package, "datasets/data/synthetic_centaurea.csv")))
} else {
  plants <- morphodata(read.delim(file.path(.folder, "centaurea.txt")))
}
gaps <- missingCharactersTable(plants, level = "pop")
print(gaps)

# 2. Fill gaps with the population's mean, and drop populations that lack a character altogether

plants <- suppressWarnings(naMeanSubst(plants))
incomplete <- unique(as.character(plants$Population[!complete.cases(plants$data)]))
plants <- removePopulation(plants, incomplete)
print(incomplete)

# 3. Keep the characters that a stepwise selection takes in at some point

steps <- stepdisc.calc(plants)
informative <- setdiff(steps$Entered, "")
plants <- keepCharacter(plants, informative)
print(steps)

# 4. A quadratic discriminant needs each character to vary within each taxon

constant_in <- c(LM = "hybr", IV = "ph", LBS = "st")
for (.name in intersect(names(constant_in), informative)) {
  .first <- match(constant_in[[.name]], plants$Taxon)
  plants$data[.first, .name] <- plants$data[.first, .name] + 1e-6
}
components <- pca.calc(plants)
variance_shares <- components$eigenvaluesAsPercentages
print(variance_shares)

# 5. Discriminant functions, leaving out one plant at a time

linear <- classif.lda(plants, crossval = "indiv")
quadratic <- classif.qda(plants, crossval = "indiv")
linear_functions <- linear$classif.funs
print(linear_functions)

# 6. Nearest neighbours, leaving out one population at a time. The published analysis takes 12

search <- knn.select(plants, crossval = "pop")
nearest <- classif.knn(plants, k = 12, crossval = "pop")
print(search$best.k)

# 7. The three classifications, by taxon

lda_table <- classif.matrix(linear, level = "taxon")
qda_table <- classif.matrix(quadratic, level = "taxon")
knn_table <- classif.matrix(nearest, level = "taxon")
print(lda_table)
print(qda_table)
print(knn_table)
