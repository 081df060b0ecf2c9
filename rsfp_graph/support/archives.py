"""Tables and sets of them as bytes. Nothing that is read back can run code."""

import io
import zipfile

import polars as pl


def packed(table: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    return buffer.getvalue()


def unpacked(data: bytes, *columns: str) -> pl.DataFrame:
    return pl.read_parquet(io.BytesIO(data), columns=list(columns) or None)


def archived(members: dict[str, bytes]) -> bytes:
    """A zip archive that stores its members as they are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return buffer.getvalue()


def unarchived(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > len(data):
            raise zipfile.BadZipFile("it unpacks to more than its size")
        return {name: archive.read(name) for name in archive.namelist()}
