"""Open Motes's files in pyarrow, pandas and DuckDB, and write theirs for Motes to read."""

import sys
from importlib import import_module
from pathlib import Path

# These have no type stubs.
duckdb, pandas, pyarrow, parquet, csv = (
    import_module(name) for name in ("duckdb", "pandas", "pyarrow", "pyarrow.parquet", "pyarrow.csv")
)

MASSES = [1.5e-9, 0.1, None]


def check_ours(folder: Path) -> None:
    """Check values, nulls, units and provenance."""
    ours = str(folder / "ours")
    for table in parquet.read_table(ours + ".parquet"), pyarrow.ipc.open_file(ours + ".arrow").read_all():
        table.validate(full=True)
        assert table.schema.field("mass_kg_m3").metadata[b"unit"] == b"kg m-3"
        assert table.schema.metadata[b"motes.device"] == b"cpu"
        assert table["mass_kg_m3"].to_pylist() == MASSES
        assert table["species"].to_pylist() == ["007", "=1+1", 'H\u2082O, "wet"']
        assert table["time"].type == pyarrow.timestamp("us")
    assert csv.read_csv(ours + ".csv")["mass_kg_m3"].to_pylist() == MASSES
    for frame in (
        pandas.read_parquet(ours + ".parquet"),
        pandas.read_feather(ours + ".arrow"),
        pandas.read_csv(ours + ".csv"),
    ):
        assert frame["mass_kg_m3"].dropna().tolist() == MASSES[:2]
        assert pandas.Timestamp(frame["time"][0]) == pandas.Timestamp("2023-09-25 15:35:35.25")
    for reader, extension in ("read_parquet", ".parquet"), ("read_csv", ".csv"):
        rows = duckdb.execute(f"select mass_kg_m3, active from {reader}(?)", [ours + extension]).fetchall()
        assert rows == list(zip(MASSES, [True, None, False], strict=True))
    keys = dict(
        duckdb.execute("select key, value from parquet_kv_metadata(?)", [ours + ".parquet"]).fetchall()
    )
    assert keys[b"motes.unit.mass_kg_m3"] == b"kg m-3"
    assert keys[b"motes.device"] == b"cpu"


def write_theirs(folder: Path) -> None:
    """Write one time series in the ways that each tool does."""
    frame = pandas.DataFrame(
        {
            "time": pandas.date_range("2023-09-25 12:00", periods=3, freq="min"),
            "T (degC)": [-0.5, None, 21.0],
            "pressure_hPa": [780, 782, 785],
            "site": pandas.Categorical(["lab", "lab", "roof"]),
        }
    )
    frame.to_parquet(folder / "pandas.parquet")
    frame.to_csv(folder / "pandas.csv")
    frame.to_feather(folder / "pandas.feather")
    table = pyarrow.Table.from_pandas(frame)
    parquet.write_table(
        table, folder / "zstd.parquet", compression="zstd", row_group_size=2, data_page_version="2.0"
    )
    with pyarrow.ipc.new_stream(str(folder / "stream.arrows"), table.schema) as stream:
        stream.write_table(table, max_chunksize=2)
    duckdb.sql(
        "select time_min::utinyint time_min, temperature_c::decimal(30, 2) temperature_c, "
        "pressure_kpa, 'lab' site from (values (0, -0.5, 78.0), (1, null, 78.2), (2, 21.0, 78.5)) "
        "t(time_min, temperature_c, pressure_kpa)"
    ).write_parquet(str(folder / "duckdb.parquet"))


if __name__ == "__main__":
    check_ours(Path(sys.argv[1]))
    write_theirs(Path(sys.argv[1]))
