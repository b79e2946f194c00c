# Calls as people write them. The tag that ends a line names its row in the tests.
library(MASS)
`%>%` <- magrittr::`%>%`
set.seed(1)
d <- tibble::tibble(g = gl(3, 20, labels = c("a", "b", "c")), x = rnorm(60) + as.integer(g),
                    z = runif(60), w = rep(1:3, 20), y = x + rnorm(60), won = y > 2)
fit <- lda(g ~ x + z, data = d) # library
seen <- predict(fit, d[1:9, ]) # method
source("helper.R")
for (i in 1:20) {
  model <- fit_one(d[sample(60, 30), ])
  if (i == 13) best <- model
}
best_summary <- summary(best) # model past the cap
piped <- d %>% glm(won ~ x, fam = binomial(link = probit), data = ., subset = z > 0.1) # magrittr
native <- d |> stats::lm(y ~ x, data = _, weights = w) # native pipe
larger <- update(piped, . ~ . + z, data = d) # update
r <- cor(rnorm(10), runif(10)) # arguments that draw
shuffled <- lda(d[c("x", "z")], sample(d$g))$means # draws among the dots
once <- lm(reformulate(sample(c("x", "z"), 1), "y"), { uses <- get0("uses", ifnotfound = 0) + 1; d }) # evaluated once
group <- d$g
x <- d$x
for (i in 1:3) left_out <- lda(group[-i] ~ x[-i], CV = TRUE) # environment
dollars <- lm(d$y ~ d$x, subset = -(1:3)) # dollars
fits <- lapply(split(d, d$g), lm, formula = y ~ x) # lapply
criteria <- sapply(fits, AIC) # sapply
both <- list(a = lm(y ~ x, d), # first of two
             b = lm(y ~ z, d)) # second of two
contrast <- anova(both$a, lm(y ~ x + z, d))$F # nested
test <- vegan::mrpp(dist(x), sample(group), perm = 19)$Pvalue # draws after its argument
parsed <- eval(parse(text = "aov(y ~ g, d)")) # eval
called <- do.call(lm, list(x ~ group)) # do.call
failed <- try(lm(nothing ~ x), silent = TRUE) # stops
try(lm(y ~ x, d, subset = stop("no rows")), silent = TRUE)
try(lm(y ~ x, data = stop("no data")), silent = TRUE)
separated <- suppressWarnings(glm(I(x > 9) ~ 1, binomial, maxit = 2)) # warns
tryCatch(glm(I(x > 2) ~ x, binomial), warning = function(w) NULL) # left at a warning
old <- options(contrasts = c("contr.sum", "contr.poly"))
summed <- lm(y ~ g, d) # contrasts option
options(old)
saturated <- glm(n ~ f, poisson, data.frame(n = c(3, 8, 5, 9, 14), f = letters[1:5])) # noise
dated <- lm(y ~ day, transform(d, day = as.Date("2020-01-01") + 1:60)) # dates
saveRDS(both$a, "model.rds")
interval <- confint(readRDS("model.rds"), 2) # saved model
spline <- lm(y ~ splines::ns(x, 3), d) # lacking term
spline_summary <- summary(spline) # lacking model
strata <- lm(y ~ x, d, method = "model.frame") # lacking option
rstandard(best, infl = lm.influence(best)) # lacking argument
log <- function(x) x^2
squared <- lm(y ~ log(z), d) # own function
smooth <- predict(loess(y ~ x, d))
t.test(x)
plot(best)
results <- list(seen, best_summary$coefficients, coef(larger), larger$call, r, shuffled, coef(once),
                uses, criteria, contrast, test, failed, interval, .Random.seed)
dput(results, "results.txt", control = "hexNumeric")
