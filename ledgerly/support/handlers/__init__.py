"""From a request and the records to findings. Pure functions, with no model and no I/O."""
