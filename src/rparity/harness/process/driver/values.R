# R's values as the harness takes them, and the sizes that a diagnosis needs.

opaque <- function(x) {
  description <- paste0("<", if (is.environment(x)) "environment" else class(x)[1], ">")
  text <- if (is.language(x)) deparse(x, width.cutoff = 500L) else description
  structure(enc2utf8(paste(trimws(text), collapse = " ")), class = "rparity_opaque")
}

# A model that computes its coefficients on request gets them as an element.
add_coefficients <- function(x) {
  if (!is.list(x) || !is.object(x) || is.data.frame(x) || "coefficients" %in% names(x)) return(x)
  if (inherits(x, "listof")) return(x)
  has_method <- function(class) !is.null(utils::getS3method("coef", class, optional = TRUE))
  if (!any(vapply(class(x), has_method, NA))) return(x)
  matched <- tryCatch(suppressWarnings(stats::coef(x)), error = function(e) NULL)
  classes <- class(x)
  x <- unclass(x)
  x$coefficients <- matched
  structure(x, class = classes)
}

# Reduces a value to vectors and lists with attributes of the same kind.
plain <- function(x, depth) {
  if (is.null(x)) return(NULL)
  if (depth < 0) stop("the value nests too deeply to be recorded", call. = FALSE)
  if (is.atomic(x) && is.null(attributes(x)) && (is.numeric(x) || is.logical(x))) return(x)
  if (isS4(x) && typeof(x) == "S4") {
    return(plain(attributes(x)[names(attributes(x)) != "class"], depth))
  }
  if (is.pairlist(x)) x <- as.list(x)
  if (is.complex(x)) return(plain(list(real = Re(x), imaginary = Im(x)), depth))
  if (is.raw(x)) storage.mode(x) <- "integer"
  if (!is.atomic(x) && typeof(x) != "list") return(opaque(x))
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  x <- add_coefficients(x)
  kept <- attributes(x)
  if (is.data.frame(x)) kept$row.names <- .row_names_info(x, 0L)
  if (length(kept[["dim"]]) == 1) kept$names <- NULL
  x <- asS4(x, FALSE, FALSE)
  attributes(x) <- NULL
  if (is.character(x)) x <- enc2utf8(x)
  # Loops, since lapply's frames would use up R's stack before the limit on depth is reached.
  if (is.list(x)) for (i in seq_along(x)) x[i] <- list(plain(x[[i]], depth - 1))
  for (i in seq_along(kept)) kept[i] <- list(plain(kept[[i]], depth - 1))
  attributes(x) <- kept
  x
}

# The rows, complete rows, columns and groups of the vectors and tables among `variables`.
get_sizes <- function(variables) {
  matched <- list(rows = NULL, complete = NULL, columns = NULL, groups = NULL)
  add <- function(name, count) matched[[name]] <<- c(matched[[name]], as.integer(count))
  for (x in variables) {
    if (!(is.atomic(x) || is.data.frame(x)) || NROW(x) < 2 || length(dim(x)) > 2) next
    add("rows", NROW(x))
    add("columns", NCOL(x))
    columns <- if (is.data.frame(x)) Filter(is.atomic, unclass(x)) else list(unclass(x))
    if (any(vapply(columns, anyNA, NA))) {
      add("complete", sum(do.call(stats::complete.cases, unname(columns))))
      for (column in Filter(anyNA, columns)) add("complete", sum(stats::complete.cases(column)))
    }
    for (column in columns) {
      if (is.matrix(column)) next
      attributes(column) <- NULL
      if (length(column) > 1000 && length(unique.default(column[1:200])) > 50) next
      count <- sum(!is.na(unique.default(column)))
      if (count > 1 && count <= min(50, length(column) / 2)) add("groups", count)
    }
  }
  lapply(matched, function(counts) if (length(counts)) utils::head(unique(counts), 40))
}
