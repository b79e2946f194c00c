# Runs a script as Rscript would, and spools its calls to ported functions. Base R only.

state <- new.env()

run_audit <- function(plan) {
  force(plan)
  rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  list2env(plan, state)
  state$process <- Sys.getpid()
  state$home <- sub("/?$", "/", normalizePath(".", "/"))
  start_retaining()
  options(keep.source = TRUE)
  if (is.null(get_random_seed())) set.seed(NULL)
  for (name in c("quit", "q")) {
    rebind(name, baseenv(), function(save, status = 0, ...) invokeRestart("rparity_quit", status))
  }
  watch_packages()
  stopped <- withRestarts(run_script(plan$path), rparity_quit = function(status) {
    if (status != 0) list(message = paste("it quit with status", status), line = get_current_line())
  })
  state$active <- new.env()
  list(stopped = stopped, sites = lapply(state$site_list, summarise_site), unported = unported(),
       rested = state$rested, versions = get_package_versions())
}

run_script <- function(path) {
  statements <- NULL
  tryCatch({
    lines <- sub("^\ufeff", "", readLines(path, warn = FALSE, encoding = "UTF-8"), useBytes = TRUE)
    statements <- parse(text = lines, srcfile = srcfilecopy(path, lines, isFile = TRUE),
                        keep.source = TRUE)
    for (i in seq_along(statements)) {
      state$statement <- attr(statements, "srcref")[[i]]
      state$entered <- new.env()
      shown <- withVisible(eval(evaluate_at_top_level(statements[[i]]), globalenv()))
      # Printing can draw, as a jittered ggplot does.
      if (shown$visible) eval(quote(print(x)), list(x = shown$value), globalenv())
    }
    NULL
  }, error = function(e) list(message = get_message(e), line = get_current_line()))
}

# `if (sys.nframe() == 0) main()` is how a script asks whether Rscript runs it.
evaluate_at_top_level <- function(statement) {
  if (is.call(statement) && identical(statement[[1]], quote(`if`))) {
    statement[[2]] <- rewrite(statement[[2]], "sys.nframe", function(call) 0L)
  }
  statement
}

get_current_line <- function() state$statement[1]
get_random_seed <- function() globalenv()$.Random.seed
get_message <- function(condition) paste(conditionMessage(condition), collapse = "\n")
get_call_head <- function(call) {
  head <- call[[1]]
  if (is.call(head) && is.symbol(head[[1]]) && as.character(head[[1]]) %in% c("::", ":::")) {
    head <- head[[3]]
  }
  if (is.symbol(head)) as.character(head) else ""
}

# The package whose code an environment belongs to, or "" for the script's own.
get_package <- function(env) {
  top <- topenv(env)
  if (isNamespace(top)) unname(getNamespaceName(top)) else ""
}

get_package_versions <- function() {
  loaded <- intersect(state$ports$package, loadedNamespaces())
  version <- paste(R.version$major, R.version$minor, sep = ".")
  matched <- vapply(loaded, function(name) unname(getNamespaceVersion(name)), "")
  c(R = version, platform = R.version$platform, matched[matched != version])
}
