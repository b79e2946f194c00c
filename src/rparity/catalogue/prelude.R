# Run before every case.
invisible(icuSetCollate(locale = "en_US"))
options(width = 80)

# What print() shows, less the call and the blank space around it.
printed <- function(x, ...) {
  text <- paste(sub("\\s+$", "", capture.output(print(x, ...))), collapse = "\n")
  text <- sub("(?ms)^Call:.*?(\n\n|\\z)", "", text, perl = TRUE)
  strsplit(trimws(text, whitespace = "\n"), "\n")[[1]]
}
