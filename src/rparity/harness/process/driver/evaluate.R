# Running one request.

versions <- function(request) {
  words <- unlist(strsplit(c(request$code, request$setup), "[^[:alnum:].]+"))
  used <- sort(intersect(c(request$packages, words), loadedNamespaces()), method = "radix")
  matched <- vapply(used, function(name) unname(getNamespaceVersion(name)), "")
  version <- paste(R.version$major, R.version$minor, sep = ".")
  c(R = version, platform = R.version$platform, matched[matched != version])
}

get_data_variables <- function() {
  variables <- mget(sort(ls(globalenv()), method = "radix"), globalenv())
  Filter(function(x) !is.function(x) && !is.language(x), variables)
}

evaluate <- function(request, started) {
  reply <- list(warnings = character())
  line <- NULL
  note_warning <- function(w) {
    reply$warnings <<- union(reply$warnings, conditionMessage(w))
    tryInvokeRestart("muffleWarning")
  }
  seen$idle <- seen$unseeded <- seen$nudged <- seen$tables <- NULL
  seen$started <- started
  seen$warm <- request$detailed && is.null(request[["script"]])
  if (request$detailed && is.null(seen$watching)) {
    seen$watching <- TRUE
    seen$resolved_directories <- normalizePath(c(R.home(), .libPaths(), dirname(tempdir())), "/")
    watch_table_readers()
    watch_files()
  }
  seen$modes <- character()
  seen$listings <- list()
  seen$needs_restart <- NULL
  if (request$nudge) {
    undo <- perturb_tables(request$nudge)
    on.exit(undo())
  }
  tryCatch({
    setwd(request$folder)
    if (!is.null(request[["script"]])) imitate_rscript(request$script)
    for (name in request$packages) {
      suppressWarnings(suppressPackageStartupMessages(library(name, character.only = TRUE)))
    }
    list2env(request$inputs, globalenv())
    eval(parse(text = request$setup, encoding = "UTF-8"), globalenv())
    lines <- parse(text = request$code, keep.source = TRUE, encoding = "UTF-8")
    statements <- parse(text = request$code, keep.source = FALSE, encoding = "UTF-8")
    if (!is.null(request$seed)) {
      set.seed(request$seed)
    } else if (request$detailed) {
      set.seed(NULL)
      seen$idle <- list(get_stream_state())
    }
    value <- NULL
    for (i in seq_along(statements)) {
      line <- attr(lines, "srcref")[[i]][1]
      value <- withCallingHandlers(eval(statements[[i]], globalenv()), warning = note_warning)
    }
    line <- NULL
    if (request$detailed || !is.null(request[["script"]])) variables <- get_data_variables()
    if (!is.null(request[["script"]])) {
      keep <- request$script$keep
      reply$defined <- names(variables)
      value <- if (is.null(keep)) variables else variables[intersect(keep, names(variables))]
    }
    reply$value <- plain(value, request$depth)
    if (request$detailed) {
      # Odd data must not cost the answer for the sake of a hint.
      data <- c(request$inputs, variables[!names(variables) %in% names(request$inputs)])
      reply$sizes <- tryCatch(get_sizes(data), error = function(e) NULL)
      reply$read <- enc2utf8(get_read_files())
      reply$listings <- unname(seen$listings)
      reply$tables <- plain(seen$tables, request$depth)
    }
  }, error = function(e) {
    reply$error <<- enc2utf8(paste(conditionMessage(e), collapse = "\n"))
    reply$line <<- line
    if (inherits(e, "packageNotFoundError")) reply$missing_package <<- e$package
  })
  note_draws()
  if (is.null(seen$idle)) reply$random_seed <- globalenv()$.Random.seed
  reply$warnings <- enc2utf8(as.character(reply$warnings))
  # S4 classes and methods leave metadata here, and entries in tables that are shared.
  if (any(startsWith(names(globalenv()), ".__"))) seen$needs_restart <- TRUE
  c(reply, list(versions = versions(request)), unseeded = seen$unseeded, nudged = seen$nudged,
    needs_restart = seen$needs_restart)
}
