# The harness's side of R, in base R only. Its value starts a worker, and that returns the function
# that answers one request. A request and its reply are serialized files in `directory`; a line on
# standard output says that R is ready, or that the reply is.
local(envir = new.env(parent = baseenv()), function(driver, directory) {
  for (part in c("values.R", "patching.R", "session.R", "watching.R", "dependencies.R",
                 "evaluate.R")) {
    sys.source(file.path(dirname(driver), part), environment(), keep.source = FALSE)
  }
  signal <- function() {
    cat("\n", basename(directory), "\n", sep = "")
    flush(stdout())
  }
  prepare_session()
  watch_seeding()
  watch_loading()
  watch_persistent_changes()
  signal()
  function() {
    request <- readRDS(file.path(directory, "request"))
    restore <- remember_state()
    reply <- evaluate(request, started = file.mtime(file.path(directory, "request")))
    restore()
    saveRDS(reply, file.path(directory, "reply"), version = 2, compress = FALSE)
    signal()
  }
})
