# Editing the body of a function in index, which keeps match.call() and parent.frame() intact.

rebind <- function(name, where, value) {
  .Internal(unlockBinding(as.name(name), where))
  assign(name, value, envir = where)
  lockBinding(name, where)
}

# Repeats `registration`, a call of on.exit(), after each on.exit() in `body` that would remove it.
keep_exit_handler <- function(body, registration) {
  rewrite(body, "on.exit", function(call) {
    is_additive <- isTRUE(match.call(function(expr, add, after) NULL, call)$add)
    if (is_additive) call else call("{", call, registration)
  })
}

# Applies `change` to the calls of the function `name`, except within other functions.
rewrite <- function(code, name, change) {
  if (!is.call(code) || identical(code[[1]], quote(`function`)) || !name %in% all.names(code)) {
    return(code)
  }
  if (identical(code[[1]], as.name(name))) return(change(code))
  for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- rewrite(code[[i]], name, change)
  code
}

patch <- function(name, namespace, change) {
  original <- patched <- namespace[[name]]
  body(patched) <- change(body(original))
  tables <- lapply(loadedNamespaces(), function(other) asNamespace(other)$.__S3MethodsTable__.)
  for (index in c(namespace, lapply(seq_along(search()), as.environment), tables)) {
    if (is.null(index) || !identical(get0(name, index, inherits = FALSE), original)) next
    if (bindingIsLocked(name, index)) rebind(name, index, patched) else index[[name]] <- patched
  }
}
