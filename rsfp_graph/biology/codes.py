"""Evidence codes and terms that count in a way of their own. Kept apart, so that reading them is quick."""

BY_EXPERIMENT = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP")
EXPERIMENTAL = (*BY_EXPERIMENT, "TAS", "IC")
"""As CAFA 5 counts them, with what an author or a curator concluded from experiments."""

# The three roots, "binding" and "protein binding" say too little to learn from or to predict.
UNINFORMATIVE = frozenset({"GO:0003674", "GO:0008150", "GO:0005575", "GO:0005488", "GO:0005515"})
