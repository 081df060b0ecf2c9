"""Cost, optimisers and estimators: arrays in, arrays out."""
