"""Small inputs about invented proteins, and ways to look at what was read from them."""

import hashlib

SEQUENCE = (
    "MKVLAAGIDWRSTNPQEHYFCGLSDEKRTAVMNPQWIHYFLGACDESTKRLMNVPWQIGHFYAKDEC"
    + "SRTLMHWNVKPQIDGFEYACLLSSEEKKTTRRG"
)
OTHER = "MSTNQEDRKHWYFPLIVGAC" * 3
_YEAST = "OS=Saccharomyces cerevisiae OX=559292"
FASTA = (
    f">sp|P00001|ONE_YEAST First protein {_YEAST} GN=ONE1 PE=1 SV=1\n{SEQUENCE}\n"
    f">tr|P00002|TWO_YEAST Second protein {_YEAST} PE=4 SV=1\n{OTHER}\n"
)
MD5 = hashlib.md5(SEQUENCE.encode()).hexdigest()
DNA_BINDING, ZINC_BINDING, KINASE, PROCESS, NUCLEUS = (
    "GO:0003677",
    "GO:0008270",
    "GO:0016301",
    "GO:0016310",
    "GO:0005634",
)
TABLES = (
    "proteins",
    "aliases",
    "features",
    "matches",
    "annotations",
    "terms",
    "term_edges",
    "mappings",
    "sites",
    "named",
)


def term(id, name="a term", aspect="molecular_function", *tags):
    return "\n".join(["[Term]", f"id: {id}", f"name: {name}", f"namespace: {aspect}", *tags, "\n"])


def obo(*stanzas):
    return (
        "format-version: 1.2\ndata-version: releases/2020-01-01\n\n"
        + "".join(stanzas)
        + "[Typedef]\nid: part_of\n"
    )


OBO = obo(
    term("GO:0003674", "molecular_function"),
    term(DNA_BINDING, "DNA binding", "molecular_function", "is_a: GO:0003674 ! root", "alt_id: GO:0000001"),
    term(ZINC_BINDING, "zinc ion binding", "molecular_function", "is_a: GO:0003674"),
    term(KINASE, "kinase activity", "molecular_function", "is_a: GO:0003674"),
    term("GO:0000002", "old", "molecular_function", "is_obsolete: true", f"replaced_by: {KINASE}"),
    term(PROCESS, "phosphorylation", "biological_process"),
    term(NUCLEUS, "nucleus", "cellular_component"),
    term("GO:0000502", "proteasome complex", "cellular_component"),
)


def row(*cells):
    return "\t".join(map(str, cells)) + "\n"


def match(
    signature="PF00001",
    start=5,
    end=40,
    *rest,
    analysis="Pfam",
    name="A domain",
    id="P00001",
    md5=MD5,
    length=100,
    score="1.0E-9",
    status="T",
):
    return row(id, md5, length, analysis, signature, name, start, end, score, status, "31-01-2024", *rest)


def gaf(
    term=DNA_BINDING,
    qualifier="",
    *,
    db="UniProtKB",
    id="P00001",
    evidence="IDA",
    kind="protein",
    taxon="taxon:559292",
    date="20200131",
    form="",
    reference="PMID:1",
):
    return row(
        db,
        id,
        "ONE1",
        qualifier,
        term,
        reference,
        evidence,
        "",
        "F",
        "A name",
        "",
        kind,
        taxon,
        date,
        "SGD",
        "",
        form,
    )


def gff(type, start, end, attributes=".", id="P00001"):
    return row(id, "UniProtKB", type, start, end, ".", ".", ".", attributes, "")


def flat(
    features="",
    accessions="P00001;",
    references="",
    sequence=SEQUENCE,
    lineage="Eukaryota; Fungi.",
    taxon=559292,
):
    return (
        f"ID   ONE_YEAST               Reviewed;         {len(sequence)} AA.\nAC   {accessions}\n"
        "DE   RecName: Full=First protein {ECO:0000305};\nDE   AltName: Full=Other name;\n"
        "GN   Name=ONE1 {ECO:0000305}; OrderedLocusNames=YAL001C;\n"
        f"OS   Saccharomyces cerevisiae (Baker's yeast).\nOC   {lineage}\nOX   NCBI_TaxID={taxon};\n"
        f"{references}{features}SQ   SEQUENCE   {len(sequence)} AA;  1 MW;  0 CRC64;\n     {sequence}\n//\n"
    )


def feature_lines(key, place, *qualifiers):
    return f"FT   {key:<16}{place}\n" + "".join(f"FT{'':19}{line}\n" for line in qualifiers)


def spans(release, protein="P00001"):
    return release.matches.filter(protein=protein).select("feature", "start", "end").rows()


def feature(release, id):
    return release.features.filter(id=id).row(0, named=True)


def tables(release, names=TABLES):
    return {name: getattr(release, name).rows() for name in names}
