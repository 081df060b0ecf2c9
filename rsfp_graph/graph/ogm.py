"""py2neo classes for our nodes, for notebooks that use it. Needs the `py2neo` extra."""

from py2neo.ogm import Model, Property, Related, RelatedFrom, RelatedTo, Repository

from rsfp_graph.graph.store import Graph


def repository(graph: Graph) -> Repository:
    """A py2neo repository on the same database as `graph`."""
    return Repository(graph.uri, auth=graph.auth, name=graph.database)


class GOTerm(Model):
    __primarykey__ = "id"

    id = Property()
    name = Property()
    aspect = Property()
    definition = Property()
    obsolete = Property()

    is_a = RelatedTo("GOTerm", "IS_A")
    part_of = RelatedTo("GOTerm", "PART_OF")
    predicted_regions = RelatedFrom("Region", "PREDICTED")


class Feature(Model):
    __primarykey__ = "id"

    id = Property()
    source = Property()
    type = Property()
    name = Property()

    maps_to = RelatedTo(GOTerm, "MAPS_TO")
    regions = RelatedFrom("Region", "HAS_FEATURE")


class Region(Model):
    __primarykey__ = "id"

    id = Property()
    start = Property()
    end = Property()
    length = Property()
    kind = Property()
    name = Property()

    protein = RelatedFrom("Protein", "HAS_REGION")
    features = RelatedTo(Feature, "HAS_FEATURE")
    predictions = RelatedTo(GOTerm, "PREDICTED")
    similar = Related("Region", "SIMILAR_TO")


class Protein(Model):
    __primarykey__ = "accession"

    accession = Property()
    name = Property()
    gene = Property()
    description = Property()
    organism = Property()
    taxon = Property()
    length = Property()
    sequence = Property()

    regions = RelatedTo(Region, "HAS_REGION")
    annotations = RelatedTo(GOTerm, "ANNOTATED_WITH")


class Release(Model):
    __primarykey__ = "name"

    name = Property()
    order = Property()
    state = Property()
    files = Property()
    versions = Property()
    checksums = Property()


class TermModel(Model):
    """A `Model` node: one term's fit in one run."""

    __primarylabel__ = "Model"
    __primarykey__ = "id"

    id = Property()
    current = Property()
    threshold = Property()
    precision = Property()
    recall = Property()
    aupr = Property()

    term = RelatedTo(GOTerm, "FOR_TERM")


class Run(Model):
    __primarykey__ = "name"

    name = Property()
    release = Property()
    model = Property()
    settings = Property()

    models = RelatedTo(TermModel, "FITTED")
