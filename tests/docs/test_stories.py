import doctest
import re
from pathlib import Path

import rsfp_graph

ROOT = Path(__file__).parents[2]


def test_the_stories_print_what_the_page_shows(yeast_graph):
    """The last story trains on the shared graph, and puts it back as it was."""
    names = {"rsfp": rsfp_graph, "graph": yeast_graph}
    result = doctest.testfile(str(ROOT / "docs" / "stories.md"), module_relative=False, globs=names)
    assert result.attempted > 15 and not result.failed


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), flags=re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page.name}: {path}#{anchor}"
