# One watched call, from its entry to its exit. `state$active` is the call whose own code is
# running; whatever that code calls is not the script's call.

MOST_ENTRIES <- 20000

enter <- function(watched) {
  if (!is.null(state$active) || is.null(state$entered)) return(FALSE)
  entries <- state$entered[[watched$name]]
  if (!is.null(entries) && entries > MOST_ENTRIES) return(FALSE)
  # A forked worker would overwrite its parent's files.
  if (Sys.getpid() != state$process) return(FALSE)
  record <- state$active <- new.env()
  on.exit(if (is.null(record$frame)) state$active <- NULL)
  number <- sys.parent()
  site <- if (is_script_call(number, parent.frame(2), watched)) get_call_site(number, watched)
  if (!is.null(site)) site$calls <- site$calls + 1
  requested <- !is.null(site) && !is.null(watched$port)
  record$due <- requested && watched$port$role != "argument" && site$calls <= state$per_line
  if (requested && (record$due || site$makes_models)) {
    record$site <- site
    record$watched <- watched
    record$before <- get_random_seed()
    record$arguments <- relay_arguments(sys.function(number), parent.frame(), record)
  } else {
    count_entry(watched, entries, requested)
    if (!requested) return(FALSE)
  }
  record$frame <- parent.frame()
  record$open <- list(outer = state$open)
  state$open <- record
  TRUE
}

# Counting a million calls of cor() would take far longer than making them.
count_entry <- function(watched, entries, requested) {
  entries <- state$entered[[watched$name]] <- if (is.null(entries)) 1 else entries + 1
  if (entries > MOST_ENTRIES && requested) {
    state$rested <- c(state$rested, sprintf("%s (line %d)", watched$generic, get_current_line()))
  }
}

leave <- function(frame, value) {
  record <- state$open
  if (!identical(record$frame, frame)) return()
  state$open <- record$open$outer
  state$active <- record
  on.exit(state$active <- NULL)
  if (!is.null(record$site)) {
    record$returned <- !identical(value, state)
    if (record$returned) record$value <- value
    if (!record$returned && isTRUE(record$evaluating)) {
      record$site$calls <- record$site$calls - 1
    } else {
      record$after <- get_random_seed()
      with_preserved_seed(finish(record))
    }
  }
  record$frame <- record$open <- record$model_frame <- NULL
}

finish <- function(record) {
  force_arguments(record)
  is_model <- may_be_model(record$value) &&
    (is.object(record$value) || record$watched$port$role == "argument")
  if (record$returned && !is_model) record$site$makes_models <- FALSE
  if (record$due) spool(record)
  if (is_model) keep(record)
}

# Anything else reaches Python whole, whichever call made it.
may_be_model <- function(x) {
  (is.list(x) || is.object(x)) &&
    !inherits(x, c("data.frame", "factor", "table", "dist", "formula", "ts", "AsIs"))
}

with_preserved_seed <- function(work) {
  seed <- get_random_seed()
  on.exit(if (!identical(seed, get_random_seed())) assign(".Random.seed", seed, globalenv()))
  work
}

# Each open call has its own pair of handlers, so one condition may arrive several times.
note_warning <- function(condition) {
  record <- state$active
  if (!is.null(record)) record$warnings <- union(record$warnings, get_message(condition))
}

note_error <- function(condition) {
  record <- state$active
  if (!is.null(record)) record$error <- get_message(condition)
}

# Evaluates an argument of `record`. That is the script's code, and its draws are not the call's.
attribute_to_script <- function(record, argument) {
  if (!identical(state$active, record) || is.null(record$frame)) return(argument)
  start <- get_random_seed()
  state$active <- NULL
  record$evaluating <- TRUE
  on.exit(state$active <- record)
  force(argument)
  record$evaluating <- FALSE
  if (!identical(start, get_random_seed())) {
    if (identical(start, record$before)) record$before <- get_random_seed() else record$entangled <- TRUE
  }
  argument
}

# A model's data, subset and weights are evaluated by model.frame(), so they are taken from there.
enter_model_frame <- function() {
  record <- state$active
  if (is.null(record$site) || !is.null(record$model_frame)) return(FALSE)
  frame <- parent.frame()
  record$model_frame <- list()
  codes <- as.list(substitute(list(formula = formula, data = data, subset = subset, ...), frame))
  values <- list(formula = if (!eval(quote(missing(formula)), frame)) frame$formula)
  if (!eval(quote(missing(data)), frame)) values$data <- attribute_to_script(record, frame$data)
  record$model_frame <- list(codes = codes[-1], values = values)
  TRUE
}

leave_model_frame <- function() {
  record <- state$active
  frame <- parent.frame()
  matched <- record$model_frame
  record$before <- get_random_seed()
  if (!is.null(frame$variables)) {
    matched$variables <- structure(frame$variables, names = frame$varnames)
    matched$terms <- frame$formula
    # Code that is still there is an argument that could not be evaluated.
    record$evaluating <- is.language(frame$extras) ||
      (is.list(frame$extras) && is.language(substitute(subset, frame)))
  }
  if (is.list(frame$extras) && !record$evaluating) {
    matched$values <- c(matched$values, frame$extras)
    matched$values["subset"] <- list(frame$subset)
  }
  record$model_frame <- matched
}
