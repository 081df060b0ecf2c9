"""A simulated release: invented proteins with real GO terms planted in known regions."""
