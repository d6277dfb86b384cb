# NAMESPACE files ask this, and should not have to load tools for it.
.for.tools <- list(.OStype = function() "unix")
