"""The extension module, with libRmath in the folder `rsub` beside it."""
