# The state that every request starts from.

LOCALE_CATEGORIES <- c("LC_COLLATE", "LC_CTYPE", "LC_TIME", "LC_MONETARY", "LC_NUMERIC")

prepare_session <- function() {
  if (!l10n_info()[["UTF-8"]]) {
    for (locale in c("C.UTF-8", "en_US.UTF-8")) {
      if (nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale)))) break
    }
  }
  libraries <- strsplit(Sys.getenv("RPARITY_LIBRARIES"), "\n", fixed = TRUE)[[1]]
  if (length(libraries)) .libPaths(libraries)
  # Otherwise a plot leaves Rplots.pdf among the user's files.
  options(device = function(...) grDevices::pdf(NULL))
}

# Sys.getenv() would split and sort them, which takes longer than a small request.
get_environment_variables <- function() .Internal(Sys.getenv(character(), ""))

# Returns the function that undoes what a request does to the session.
remember_state <- function() {
  saved <- list(options = options(), search = search(), variables = get_environment_variables(),
                namespaces = loadedNamespaces(), libraries = .libPaths(),
                locale = vapply(LOCALE_CATEGORIES, Sys.getlocale, ""))
  function() {
    while (sink.number() > 0) sink()
    grDevices::graphics.off()
    for (name in setdiff(search(), saved$search)) {
      suppressWarnings(detach(name, character.only = TRUE, force = TRUE))
    }
    if (!identical(options(), saved$options)) {
      # A package sets its options once, as it loads, so they must outlive the request.
      if (all(loadedNamespaces() %in% saved$namespaces)) {
        added <- setdiff(names(options()), names(saved$options))
        options(structure(vector("list", length(added)), names = added))
      }
      options(saved$options)
    }
    if (!identical(get_environment_variables(), saved$variables)) {
      names <- sub("=.*", "", saved$variables)
      Sys.unsetenv(setdiff(names(Sys.getenv()), names))
      values <- structure(as.list(substring(saved$variables, nchar(names) + 2)), names = names)
      do.call(Sys.setenv, values[nzchar(names)])
    }
    if (!identical(.libPaths(), saved$libraries)) .libPaths(saved$libraries)
    Sys.setlocale("LC_COLLATE", saved$locale[["LC_COLLATE"]])
    for (category in LOCALE_CATEGORIES) {
      if (Sys.getlocale(category) != saved$locale[[category]]) {
        suppressWarnings(Sys.setlocale(category, saved$locale[[category]]))
      }
    }
    RNGkind("default", "default", "default")
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
  }
}

# Makes a script see what `Rscript path args` would show it. Its R is not used again.
imitate_rscript <- function(script) {
  if (length(script$env)) do.call(Sys.setenv, script$env)
  rebind("commandArgs", baseenv(), function(trailingOnly = FALSE) {
    start <- c("R", paste0("--file=", script$path), if (length(script$args)) "--args")
    c(if (!trailingOnly) start, script$args)
  })
}
