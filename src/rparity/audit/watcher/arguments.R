# A call's arguments. They are evaluated when the function asks for them and no sooner, since the
# order of evaluation decides which argument gets which random draws.

# Swaps each argument in `frame` for a promise with the same code that reports when it is forced.
relay_arguments <- function(definition, frame, record) {
  arguments <- list()
  for (name in names(formals(definition))) {
    if (name == "...") {
      arguments <- c(arguments, relay_dots(frame, record))
    } else if (!eval(call("missing", as.name(name)), frame)) {
      argument <- make_argument(name, do.call(substitute, list(as.name(name), frame)), frame, name)
      if (!is.null(relay <- make_relay(argument, record))) {
        do.call(delayedAssign, list(name, argument$code, relay, frame))
      }
      arguments <- c(arguments, argument)
    }
  }
  arguments
}

relay_dots <- function(frame, record) {
  codes <- as.list(substitute(list(...), frame))[-1]
  if (!length(codes) || any(vapply(codes, identical, NA, quote(expr = )))) return(list())
  dots <- call_with_dots()
  arguments <- lapply(seq_along(codes), function(i) {
    argument <- make_argument(c(names(codes)[i], "")[1], codes[[i]], frame, "...", paste0("..", i))
    relay <- make_relay(argument, record)
    if (is.null(relay)) relay <- call_with_dots()
    copy_promise("...", dots, relay)
    dots <<- eval(as.call(c(call_with_dots, quote(...), codes[i])), relay)
    argument
  })
  copy_promise("...", dots, frame)
  arguments
}

call_with_dots <- function(...) environment()

# Nothing else in base R copies a promise without forcing it.
copy_promise <- function(name, from, to) .Internal(importIntoEnv(to, name, from, name))

make_argument <- function(name, code, frame, binding, symbol = binding) {
  argument <- new.env()
  argument$name <- name
  argument$code <- code
  argument$symbol <- as.name(symbol)
  argument$holder <- new.env(parent = emptyenv())
  copy_promise(binding, frame, argument$holder)
  argument
}

# An environment in which the argument's code, whatever it is, forces the original promise.
make_relay <- function(argument, record) {
  start <- argument$code
  depth <- 0
  while (is.call(start)) {
    start <- start[[1]]
    depth <- depth + 1
  }
  if (!is.language(argument$code)) return(NULL)
  answer <- function(depth) {
    if (depth > 0) return(function(...) answer(depth - 1))
    argument$value <- attribute_to_script(record, eval(argument$symbol, argument$holder))
    argument$known <- TRUE
    argument$value
  }
  relay <- call_with_dots()
  if (!is.symbol(start) || startsWith(as.character(start), "..")) {
    answer(0)
    argument$code <- argument$value
  } else {
    delayedAssign(as.character(start), answer(depth), environment(), relay)
  }
  relay
}

# Gives every argument its value, and notes what else the result depended on.
force_arguments <- function(record) {
  frame <- record$model_frame
  record$arguments <- lapply(record$arguments, settled, frame)
  values <- lapply(record$arguments, `[[`, "value")
  names(values) <- vapply(record$arguments, `[[`, "", "name")
  formulas <- Filter(function(x) inherits(x, "formula"), c(values, values[["scope"]]))
  if (is.character(values[["formula"]])) formulas <- c(formulas, frame$terms)
  record$count <- NROW(c(frame$variables, values, list(NULL))[[1]])
  if (!length(formulas)) return()
  data <- values[["data"]]
  record$env <- list()
  for (formula in formulas) {
    note_variables(record, formula, if (is.environment(data)) data else environment(formula), data)
  }
  for (argument in record$arguments) {
    if (argument$name == "offset") note_variables(record, argument$code, environment(formula), data)
  }
  record$contrasts <- find_nondefault_contrasts(frame$variables, attr(frame$terms, "response"))
  record$na_action <- getOption("na.action")
}

settled <- function(argument, frame) {
  matched <- list(name = argument$name, code = argument$code)
  same <- vapply(frame$codes, identical, NA, argument$code) & names(frame$codes) %in% names(frame$values)
  if (any(same) && is.language(argument$code)) {
    return(c(matched, list(value = frame$values[[names(frame$codes)[same][1]]])))
  }
  if (isTRUE(argument$known)) return(c(matched, list(value = argument$value)))
  # What R never evaluated is a word, as in binomial(link = logit).
  value <- tryCatch(suppressWarnings(eval(argument$symbol, argument$holder)),
                    error = function(e) deparse1(argument$code))
  c(matched, list(value = value))
}

note_variables <- function(record, code, env, data) {
  if (is.null(env)) env <- globalenv()
  columns <- if (!is.environment(data)) c(names(data), colnames(data))
  variables <- find_variables(code)
  for (name in variables[!variables %in% c(columns, ".")]) {
    value <- tryCatch(get0(name, env), error = function(e) NULL)
    if (is.null(value) || is.function(value) || identical(value, baseenv()[[name]])) next
    record$env[[name]] <- value
  }
  names <- all.names(code, unique = TRUE)
  for (name in names[!names %in% all.vars(code)]) {
    own <- get0(name, env, "function")
    if (typeof(own) == "closure" && get_package(environment(own)) == "") {
      record$own_functions <- c(record$own_functions, name)
    }
  }
}

find_variables <- function(code) {
  if (!"$" %in% all.names(code)) return(all.vars(code))
  drop_fields <- function(call) rewrite(call[[2]], "$", drop_fields)
  all.vars(rewrite(code, "$", drop_fields))
}

# The contrasts that factors get from their own attribute, or from options().
find_nondefault_contrasts <- function(variables, response) {
  usual <- c("contr.treatment", "contr.poly")
  chosen <- unname(getOption("contrasts"))
  matched <- list()
  for (name in names(variables)[seq_along(variables) > c(response, 0)[1]]) {
    x <- variables[[name]]
    if (!is.factor(x) && !is.character(x) && !is.logical(x) || startsWith(name, "C(")) next
    kind <- 1 + is.ordered(x)
    matched[[name]] <- if (!is.null(attr(x, "contrasts"))) attr(x, "contrasts")
                     else if (chosen[kind] != usual[kind]) chosen[kind]
  }
  matched
}
