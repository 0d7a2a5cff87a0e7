# The tables in a file from R's save(). A stored object is touched only through inert.R.

# load() would bind each object to a name, and to look at a name can run it. In a list they stay inert.
workspace_objects <- function(path) {
  objects <- load_file(path, workspace = TRUE)
  if (!typeof(objects) %in% c("pairlist", "NULL")) refuse("it is not a workspace from R's save()")
  as.vector(unclass(objects), "list")
}

# The names of all tables, and the one that is wanted or is alone.
read_workspace <- function(path, wanted) {
  objects <- workspace_objects(path)
  labels <- as.character(attribute(objects, "names"))
  tables <- Filter(function(name) "data.frame" %in% classes_of(field(objects, name)), labels)
  chosen <- if (is.null(wanted)) tables else intersect(tables, wanted)
  list(names = as.list(tables), table = if (length(chosen) == 1L) plain(field(objects, chosen)))
}
