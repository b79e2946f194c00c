# Making a spooled call again, on inputs that may have moved by an ulp.

# `calls` ends with the call itself; those before it make the models that it needs.
repeat_call <- function(calls, inputs) {
  made <- list()
  for (step in calls) {
    env <- new.env(parent = globalenv())
    get_value <- function(argument) {
      if (!is.null(argument$made_by)) return(made[[argument$made_by]])
      deserialize_value(if (is.null(argument$input)) argument$value else inputs[[argument$input]], env)
    }
    list2env(lapply(step$env, get_value), env)
    # A link is read from the argument's code.
    arguments <- lapply(step$arguments, function(argument) {
      if (inherits(argument$value, "rparity_name")) as.name(argument$value) else get_value(argument)
    })
    assign(".Random.seed", step$before, globalenv())
    made[[step$id]] <- eval(as.call(c(call(":::", as.name(step$package), as.name(step$name)), arguments)), env)
  }
  made[[step$id]]
}

deserialize_value <- function(x, env) {
  if (inherits(x, "rparity_formula")) return(stats::as.formula(unclass(x), env))
  if (inherits(x, "rparity_name")) return(get(x, asNamespace("stats")))
  if (is.list(x) && !is.object(x)) x[] <- lapply(x, deserialize_value, env)
  x
}
