# Detection of random draws without a seed, and of changes that outlast a request.

seen <- list2env(list(loading_depth = 0))

# Makes base's function `name` evaluate `first` before its own body, as trace() would.
prefix <- function(name, first) {
  original <- baseenv()[[name]]
  body(original) <- call("{", first, body(original))
  rebind(name, baseenv(), original)
}

get_stream_state <- function() globalenv()$.Random.seed[-1]

# While no seed has been set, `seen$idle` lists the states that the stream reached without a draw.
# Loading caret changes the kind, and then puts the earlier state back.
note_draws <- function() {
  if (is.null(seen$idle)) return()
  if (!any(vapply(seen$idle, identical, NA, get_stream_state()))) seen$unseeded <- TRUE
}

watch_seeding <- function() {
  seeding <- function(seed) {
    note_draws()
    if (!is.null(seed)) seen$idle <- NULL
  }
  has_changed_kind <- function() {
    if (!is.null(seen$idle)) seen$idle <- c(seen$idle, list(get_stream_state()))
  }
  prefix("set.seed", bquote(.(seeding)(seed)))
  prefix("RNGkind", bquote({ .(note_draws)(); on.exit(.(has_changed_kind)()) }))
}

# Some packages draw as they load. That is no draw of the user's, and in a warm R it must not make
# the answer depend on whether an earlier request loaded the package.
watch_loading <- function() {
  lapply(c("loadNamespace", "attachNamespace"), function(name) {
    original <- baseenv()[[name]]
    rebind(name, baseenv(), function(...) {
      before <- globalenv()$.Random.seed
      if (!is.null(before) && (isTRUE(seen$warm) || !is.null(seen$idle))) {
        idle <- seen$idle
        seen$idle <- NULL
        on.exit({
          assign(".Random.seed", before, globalenv())
          seen$idle <- idle
        })
      }
      seen$loading_depth <- seen$loading_depth + 1
      on.exit(seen$loading_depth <- seen$loading_depth - 1, add = TRUE)
      original(...)
    })
  })
}

# These functions change state that cannot be restored, so the worker is replaced after them.
watch_persistent_changes <- function() {
  note_change <- function() if (!seen$loading_depth) seen$needs_restart <- TRUE
  names <- c("registerS3method", "setHook", "addTaskCallback", "trace", "Sys.setLanguage",
             "makeActiveBinding", "unlockBinding")
  for (name in names) prefix(name, bquote(.(note_change)()))
}

# Moves the fractional columns of each table read by an ulp or so, without the random stream.
# Returns the function that undoes it.
perturb_tables <- function(trial) {
  original <- utils::read.table
  perturb_by_ulp <- function(x) {
    if (!is.double(x) || is.object(x) || all(x == round(x), na.rm = TRUE)) return(x)
    seen$nudged <- TRUE
    x * (1 + sign(sin(match(x, unique(x))^2 * trial)) * .Machine$double.eps)
  }
  replace <- function(reader) {
    for (where in list(asNamespace("utils"), as.environment("package:utils"))) {
      rebind("read.table", where, reader)
    }
  }
  replace(function(...) {
    table <- original(...)
    table[] <- lapply(table, perturb_by_ulp)
    table
  })
  function() replace(original)
}
