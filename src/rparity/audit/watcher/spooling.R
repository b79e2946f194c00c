# Writing calls to files, and finding the call that made a model.
#
# A spooled model is known by the digest of its value. A call past the cap is only held in memory,
# and is spooled if a later call that is replayed turns out to need its model.

MOST_HELD <- 2000
MOST_HELD_BYTES <- 100 * 2^20

start_retaining <- function() {
  for (name in c("sites", "sources", "by_digest")) state[[name]] <- new.env()
  state$site_list <- list()
  state$held <- utils::hashtab("address")
  state$spooled <- state$held_bytes <- state$held_since <- state$kept <- 0
}

keep <- function(record) {
  record$order <- state$kept <- state$kept + 1
  # A loop's calls mostly share their data, which then take no more room.
  values <- lapply(record$arguments, `[[`, "value")
  shared <- vapply(seq_along(values), function(i) identical(values[i], record$site$values[i]), NA)
  record$site$values <- values
  record$bytes <- as.numeric(utils::object.size(list(record$value, values[!shared], record$env)))
  utils::sethash(state$held, record$value, record)
  state$held_bytes <- state$held_bytes + record$bytes
  state$held_since <- state$held_since + 1
  if (state$held_since > MOST_HELD / 2 || state$held_bytes > MOST_HELD_BYTES / 2) release()
}

# Lets go of the calls before the latest batch, but for those whose model the script has kept.
release <- function() {
  held <- utils::hashtab("address")
  hold <- function(x, depth) {
    if (!is.list(x)) return()
    record <- utils::gethash(state$held, x)
    if (!is.null(record)) utils::sethash(held, x, record)
    else if (depth > 0 && !is.object(x)) for (part in x) if (!missing(part)) hold(part, depth - 1)
  }
  for (name in ls(globalenv(), all.names = TRUE)) {
    if (!bindingIsActive(name, globalenv())) hold(globalenv()[[name]], 2)
  }
  utils::maphash(state$held, function(value, record) {
    if (record$order > state$kept - state$held_since) utils::sethash(held, value, record)
  })
  state$held <- held
  state$held_bytes <- state$held_since <- 0
}

# The number of the spooled call that made `x`, or NULL.
find_producer <- function(x) {
  record <- utils::gethash(state$held, x)
  if (!is.null(record)) return(if (is.null(record$id)) spool(record) else record$id)
  if (is.object(x)) state$by_digest[[write_value(x, file.path(state$folder, "probe"))]]
}

write_value <- function(x, path) {
  saveRDS(plain(x, state$depth), path, version = 2, compress = FALSE)
  unname(tools::md5sum(path))
}

spool <- function(record) {
  # A value that cannot be written must not stop the script.
  described <- tryCatch(plain(describe_call(record), state$depth), error = function(e) {
    list(failure = get_message(e))
  })
  record$id <- state$spooled <- state$spooled + 1
  path <- file.path(state$folder, record$id)
  tryCatch(state$by_digest[[write_value(record$value, paste0(path, ".value"))]] <- record$id,
           error = function(e) described$failure <<- get_message(e))
  described <- c(described, list(site = plain(summarise_site(record$site), 2), due = record$due))
  saveRDS(described, paste0(path, ".draft"), version = 2, compress = FALSE)
  file.rename(paste0(path, ".draft"), paste0(path, ".call"))
  record$id
}

describe_call <- function(record) {
  drew <- !identical(record$before, record$after)
  list(
    arguments = lapply(record$arguments, describe_argument),
    env = lapply(record$env, portable), contrasts = record$contrasts, count = record$count,
    na_action = portable(record$na_action), own_functions = record$own_functions,
    before = record$before, drew = drew, after = record$after, entangled = isTRUE(record$entangled),
    warnings = record$warnings, returned = record$returned,
    error = if (!record$returned) record$error, sorts_as_c = sort(c("a", "B"))[1] == "B"
  )
}

describe_argument <- function(argument) {
  value <- argument$value
  matched <- list(name = argument$name)
  if (is.language(argument$code)) {
    matched$code <- deparse1(argument$code, nlines = 5)
    matched$variables <- all.vars(argument$code)
    matched$functions <- setdiff(all.names(argument$code), matched$variables)
  }
  if (may_be_model(value)) matched$made_by <- find_producer(value)
  if (argument$name == "data" && is.environment(value)) value <- NULL
  if (argument$name == "data" && (is.table(value) || stats::is.ts(value))) {
    matched$table <- as.data.frame(value)
  }
  # The script may change or delete a file after reading it.
  if (argument$name == "file" && is.character(value) && isTRUE(utils::file_test("-f", value))) {
    dir.create(copy <- tempfile("file", state$folder))
    file.copy(value, copy)
    matched$copy <- file.path(copy, basename(value))
    # From the directory that the audit began in, so that an emitted test can move with its project.
    value <- normalizePath(value, "/")
    if (startsWith(value, state$home)) value <- substring(value, nchar(state$home) + 1)
  }
  if (is.null(matched$made_by)) matched["value"] <- list(portable(value))
  matched
}

unsupported <- function(what) structure(what, class = "rparity_unsupported")

# Formulas, and the functions that ports take by name, become text with a class.
portable <- function(x) {
  if (is.complex(x)) return(unsupported("complex"))
  if (inherits(x, "connection")) return(unsupported("a connection"))
  if (inherits(x, "terms") && is.unsorted(attr(x, "order"))) {
    return(unsupported("a terms object with keep.order = TRUE"))
  }
  if (inherits(x, "formula")) {
    attributes(x) <- NULL
    return(structure(gsub("\\s*\n\\s*", " ", deparse1(x, "\n")), class = "rparity_formula"))
  }
  if (is.function(x)) {
    for (name in state$function_names) {
      if (identical(x, get0(name, asNamespace("stats")))) return(structure(name, class = "rparity_name"))
    }
  }
  if (is.list(x) && !is.object(x)) x[] <- lapply(x, portable)
  x
}
