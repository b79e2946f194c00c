# The files that the code reads, the directories that it lists, and the tables that it loads.

TABLE_READER_PACKAGES <- c("readr", "readxl", "data.table", "haven", "foreign", "openxlsx",
                           "openxlsx2", "vroom", "arrow", "jsonlite")

get_file_info <- file.info
expand_wildcards <- Sys.glob
list_files <- list.files

is_single_string <- function(x) is.character(x) && length(x) == 1 && !is.na(x) && nzchar(x)

make_absolute <- function(paths) {
  paths <- path.expand(paths)
  ifelse(grepl("^([/\\\\]|[A-Za-z]:)", paths), paths, file.path(getwd(), paths))
}

# Whether each path exists and was not written during this request. An mtime in the future is no
# sign of writing, and on POSIX systems neither is one that the ctime does not confirm.
predates_request <- function(paths) {
  info <- get_file_info(paths, extra_cols = FALSE)
  was_written <- info$mtime > seen$started & info$mtime <= Sys.time() &
    (.Platform$OS.type == "windows" | info$ctime > seen$started)
  !is.na(was_written) & !was_written
}

belongs_to_r <- function(paths) {
  directories <- c(R.home(), .libPaths(), dirname(tempdir()))
  is_inside <- function(directory) startsWith(sprintf("%s/", paths), paste0(directory, "/"))
  Reduce(`|`, lapply(unique(c(directories, seen$resolved_directories)), is_inside))
}

# Base's readers open a connection, readr and readxl normalize the path, and fread gets its size.
watch_files <- function() {
  note_access <- function(path, mode = "") {
    if (seen$loading_depth || !is_single_string(path)) return()
    path <- make_absolute(path)
    if (is.na(seen$modes[path]) || !nzchar(seen$modes[path])) {
      is_input <- startsWith(mode, "r") && predates_request(path)
      seen$modes[path] <- if (is_input) "input" else if (startsWith(mode, "w")) "output" else ""
    }
  }
  for (name in c("file", "gzfile", "bzfile", "xzfile")) {
    prefix(name, bquote(.(note_access)(description, open)))
  }
  prefix("normalizePath", bquote(.(note_access)(path)))
  prefix("file.info", bquote(.(note_access)(c(...))))
  watch_listings()
}

get_read_files <- function() {
  modes <- seen$modes[seen$modes != "output"]
  paths <- as.character(names(modes))
  is_file <- get_file_info(paths, extra_cols = FALSE)$isdir %in% FALSE
  paths <- paths[is_file & (modes == "input" | predates_request(paths))]
  unique(paths[!belongs_to_r(paths)])
}

watch_listings <- function() {
  note_listing <- function(directory, wildcard, pattern, paths) {
    if (seen$loading_depth || belongs_to_r(directory)) return()
    key <- paste(directory, wildcard, pattern, sep = "\n")
    if (is.null(seen$listings[[key]])) {
      listing <- list(directory, wildcard, pattern, paths[predates_request(paths)])
      seen$listings[[key]] <- lapply(listing, enc2utf8)
    }
  }
  note_directories <- function(path, pattern, recursive, ignore.case) {
    pattern <- if (is_single_string(pattern)) paste0(if (ignore.case) "(?i)", pattern) else ""
    for (directory in make_absolute(as.character(path))) {
      if (seen$loading_depth || belongs_to_r(directory)) next
      paths <- list_files(directory, full.names = TRUE, recursive = recursive, include.dirs = TRUE)
      note_listing(directory, if (recursive) "**/*" else "*", pattern, paths)
    }
  }
  note_wildcards <- function(wildcards) {
    for (wildcard in make_absolute(as.character(wildcards))) {
      directory <- dirname(paste0(sub("[[*?].*", "", wildcard), "_"))
      note_listing(directory, substring(wildcard, nchar(directory) + 2), "", expand_wildcards(wildcard))
    }
  }
  note_existence_tests <- function(paths, caller) {
    if (!identical(topenv(caller), globalenv()) || !is.character(paths)) return()
    for (path in make_absolute(paths[!is.na(paths) & nzchar(paths)])) {
      note_listing(dirname(path), gsub("([[*?])", "[\\1]", basename(path)), "", path)
    }
  }
  for (name in c("list.files", "dir")) {
    prefix(name, bquote(.(note_directories)(path, pattern, recursive, ignore.case)))
  }
  prefix("list.dirs", bquote(.(note_directories)(path, NULL, recursive, FALSE)))
  prefix("Sys.glob", bquote(.(note_wildcards)(paths)))
  prefix("file.exists", bquote(.(note_existence_tests)(c(...), parent.frame())))
  prefix("dir.exists", bquote(.(note_existence_tests)(paths, parent.frame())))
}

# Keeps what each reader returns, so that a recording can leave those data out.
watch_table_readers <- function() {
  watch_reader <- function(name, namespace, get_data = function(value, frame) value) {
    note_table <- function(value, frame) {
      is_for_user <- !seen$loading_depth && !is.null(value) &&
        (name != "readRDS" || identical(topenv(parent.frame(2)), globalenv()))
      if (is_for_user) seen$tables <- c(seen$tables, list(get_data(value, frame)))
    }
    on_exit <- bquote(on.exit(.(note_table)(returnValue(), environment()), add = TRUE))
    patch(name, namespace, function(body) call("{", on_exit, keep_exit_handler(body, on_exit)))
  }
  watch_reader("read.table", asNamespace("utils"))
  watch_reader("readRDS", baseenv())
  watch_reader("load", baseenv(), function(value, frame) mget(value, frame$envir))
  watch_package_readers <- function(package, ...) {
    namespace <- asNamespace(package)
    for (name in grep("^(f?read|vroom$|fromJSON$)", getNamespaceExports(namespace), value = TRUE)) {
      if (typeof(namespace[[name]]) == "closure") watch_reader(name, namespace)
    }
  }
  for (package in TABLE_READER_PACKAGES) {
    if (isNamespaceLoaded(package)) watch_package_readers(package)
    setHook(packageEvent(package, "onLoad"), watch_package_readers)
  }
}
