# Putting a watch into a function's own body. A wrapper would change what match.call(),
# substitute() and parent.frame() see, and R's modelling functions depend on all three.

watch_packages <- function() {
  patch("model.frame.default", asNamespace("stats"), function(body) {
    bquote({ if (.(enter_model_frame)()) on.exit(.(leave_model_frame)()); .(body) })
  })
  for (package in unique(state$ports$package)) {
    if (isNamespaceLoaded(package)) watch_package(package)
    setHook(packageEvent(package, "onLoad"), function(package, path) watch_package(package))
  }
}

watch_package <- function(package) {
  outer <- state$active
  state$active <- new.env()
  on.exit(state$active <- outer)
  namespace <- asNamespace(package)
  ports <- lapply(state$ports, `[`, state$ports$package == package)
  methods <- if (package == "base") .S3_methods_table else getNamespaceInfo(package, "S3methods")
  generics <- structure(as.character(methods[, 1]), names = paste(methods[, 1], methods[, 2], sep = "."))
  # A generic never returns to its own body, so its methods are watched in its index.
  for (name in union(ports$name, names(generics)[generics %in% c(ports$name, state$verbs)])) {
    original <- get0(name, namespace, inherits = FALSE)
    if (typeof(original) != "closure" || is_generic(original)) next
    generic <- if (name %in% names(generics)) generics[[name]] else name
    at <- match(TRUE, c(ports$name == name, ports$name == generic))
    port <- if (!is.na(at)) lapply(ports, `[[`, (at - 1) %% length(ports$name) + 1)
    if (identical(port$role, "none")) next
    watched <- list(package = package, name = name, generic = generic, port = port)
    patch(name, namespace, function(body) with_watch(body, watched))
  }
}

# The handlers are added as withCallingHandlers() adds them, but in the function's own frame, so
# that its conditions still name its call.
with_watch <- function(body, watched) {
  leaving <- bquote(on.exit(.(leave)(environment(), returnValue(.(state))), add = TRUE))
  body <- keep_exit_handler(body, leaving)
  bquote({
    if (.(enter)(.(watched))) {
      .(leaving)
      .Internal(.addCondHands(c("warning", "error"), .(list(note_warning, note_error)),
                              environment(), NULL, TRUE))
    }
    .(body)
  })
}
