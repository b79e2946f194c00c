# Whose call it is, and where in the script it stands.

# These call whatever function they are handed.
GO_BETWEENS <- c("base", "stats", "parallel", "purrr", "plyr", "dplyr", "magrittr", "rlang",
                 "foreach", "future.apply")

is_script_call <- function(number, caller, watched) {
  # Dispatch puts the method's name in the call; the generic's frame has what was written.
  if (watched$name != watched$generic && is_generic(sys.function(number - 1))) number <- number - 1
  if (get_package(caller) == "") return(!is_refit(number))
  head <- get_call_head(sys.call(number))
  if (nzchar(head) && !exists(head, caller, inherits = FALSE)) return(FALSE)
  parents <- sys.parents()
  while (parents[number] > 0 && parents[number] < number) {
    number <- parents[number]
    package <- get_package(sys.frame(number))
    if (package == "") return(TRUE)
    if (!package %in% GO_BETWEENS) return(FALSE)
  }
  TRUE
}

is_generic <- function(definition) "UseMethod" %in% all.names(body(definition))

# A package may evaluate a model's call again in the script's environment. Only update() does so
# on the script's behalf.
is_refit <- function(number) {
  below <- number - 1
  while (below > 0 && get_call_head(sys.call(below)) %in% c("eval", "eval.parent")) below <- below - 1
  if (below == number - 1 || below == 0 || is.primitive(sys.function(below))) return(FALSE)
  package <- get_package(environment(sys.function(below)))
  on_behalf <- c("", setdiff(GO_BETWEENS, "stats"))
  !package %in% on_behalf && !startsWith(get_call_head(sys.call(below)), "update")
}

get_call_site <- function(number, watched) {
  index <- get_location(number, watched)
  key <- paste(index$file, index$line, index$column, watched$name)
  site <- state$sites[[key]]
  if (is.null(site)) {
    site <- list2env(c(index[c("file", "line", "text")], list(
      id = length(state$site_list) + 1L, watched = watched, calls = 0, makes_models = TRUE
    )))
    state$sites[[key]] <- state$site_list[[site$id]] <- site
  }
  site
}

summarise_site <- function(site) {
  c(mget(c("id", "file", "line", "text", "calls"), site), site$watched[c("package", "name", "generic")],
    list(port = site$watched$port$name, role = site$watched$port$role))
}

# R knows only the statements that are running. The call is looked for in each, innermost first.
get_location <- function(number, watched) {
  calls <- sys.calls()
  given <- as.list(calls[[number]])[-1]
  fallback <- NULL
  for (level in number:0) {
    statement <- if (level) attr(calls[[level]], "srcref") else state$statement
    if (is.null(statement) || !isTRUE(attr(statement, "srcfile")$isFile)) next
    written <- is_written_in(statement, watched)
    for (index in written$places) if (identical(index$given, given)) return(index)
    if (is.null(fallback)) fallback <- c(written$places, list(written$whole))[[1]]
  }
  fallback
}

is_written_in <- function(statement, watched) {
  source <- get_source(attr(statement, "srcfile"))
  key <- paste(statement[1], statement[5], statement[3], statement[6], watched$name)
  if (is.null(source$written[[key]])) {
    tokens <- source$tokens
    start <- tokens$line1 * 1e6 + tokens$col1
    inside <- start >= statement[1] * 1e6 + statement[5] & start <= statement[3] * 1e6 + statement[6]
    named <- which(inside & tokens$text %in% c(watched$generic, watched$name))
    updates <- which(inside & tokens$text == "update")
    places <- lapply(c(named, updates), function(i) {
      text <- utils::getParseText(source$parsed, source$parsed[as.character(tokens$parent[i]), "parent"])
      code <- tryCatch(str2lang(text), error = function(e) NULL)
      list(file = source$file, line = tokens$line1[i], column = tokens$col1[i], text = text,
           given = as.list(code)[-1])
    })
    text <- paste(as.character(statement), collapse = "\n")
    whole <- list(file = source$file, line = statement[1], column = 0, text = text)
    source$written[[key]] <- list(places = places, whole = whole)
  }
  source$written[[key]]
}

get_source <- function(srcfile) {
  file <- srcfile$filename
  if (is.null(state$sources[[file]])) {
    parsed <- utils::getParseData(srcfile)
    state$sources[[file]] <- list2env(list(
      file = file, parsed = parsed, written = new.env(),
      tokens = parsed[parsed$token == "SYMBOL_FUNCTION_CALL", ]
    ))
  }
  state$sources[[file]]
}

# The names and strings that are direct arguments of a higher-order function such as sapply().
find_passed_functions <- function(parsed) {
  get_parent <- function(ids) parsed$parent[match(ids, parsed$id)]
  pattern <- "apply$|^(do.call|match.fun|Map|Reduce|Filter|by|aggregate|outer|across|p?map2?(_.+)?)$"
  callers <- parsed$token == "SYMBOL_FUNCTION_CALL" & grepl(pattern, parsed$text)
  tokens <- parsed[parsed$token %in% c("SYMBOL", "STR_CONST"), ]
  tokens <- tokens[get_parent(tokens$parent) %in% get_parent(parsed$parent[callers]), ]
  tokens$text <- gsub("^[\"']|[\"']$", "", tokens$text)
  is_data <- function(name) !nzchar(name) || !is.function(get0(name, globalenv(), ifnotfound = c))
  tokens[!vapply(tokens$text, is_data, NA), ]
}

# The packages' functions that the script names, in the statements that it reached.
unported <- function() {
  if (is.null(state$statement)) return(NULL)
  get_source(attr(state$statement, "srcfile"))
  matched <- list()
  for (source in as.list(state$sources)) {
    tokens <- rbind(source$tokens, find_passed_functions(source$parsed))
    if (source$file == state$path) tokens <- tokens[tokens$line1 <= state$statement[3], ]
    prefixes <- source$parsed[source$parsed$token == "SYMBOL_PACKAGE", ]
    prefixes <- prefixes$text[match(tokens$parent, prefixes$parent)]
    for (i in which(!duplicated(paste(prefixes, tokens$text)))) {
      if (!is.na(prefixes[i]) && !isNamespaceLoaded(prefixes[i])) next
      home <- if (is.na(prefixes[i])) globalenv() else asNamespace(prefixes[i])
      definition <- get0(tokens$text[i], home, "function")
      if (typeof(definition) != "closure") next
      package <- get_package(environment(definition))
      if (package %in% c("", "base")) next
      if (package != "stats" && !"stats" %in% names(getNamespaceImports(package))) next
      matched[[length(matched) + 1]] <- list(package = package, name = tokens$text[i],
                                         is_generic = is_generic(definition),
                                         file = source$file, line = tokens$line1[i])
    }
  }
  matched
}
