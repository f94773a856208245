"""Numbers, units, names and reasons, as a reader sees them."""
