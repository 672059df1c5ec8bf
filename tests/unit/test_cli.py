import csv
import gzip
import io
import json

import openpyxl
import pytest

CLEAN = "a,b,score\nduck,robin,3.5\ndog,bread,0.5\nnull,duck,1.0\nbird,duck,4.0\nhound,robin,2.0\n"
SCORES = [1 / 3, 1 / 5, None, 1 / 2, 1 / 4]


def rows(result):
    return json.loads(result.stdout)


def workbook(table):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in table:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


TYPED = [[a, b, float(score)] for a, b, score in list(csv.reader(CLEAN.splitlines()))[1:]]
SAVED = {
    "clean.csv": CLEAN,
    "european.csv": CLEAN.replace(",", ";").replace(".", ","),
    "quoted.csv": "".join(
        ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(",")) + "\n"
        for line in CLEAN.splitlines()
    ),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "pipes.txt": CLEAN.replace(",", " | "),
    "spaces.txt": CLEAN.replace(",", " "),
    "windows.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "declared.csv": "sep=;\n" + CLEAN.replace(",", ";"),
    "headless.csv": CLEAN.split("\n", 1)[1],
    "titled.csv": "Word pairs, March\n\n" + CLEAN,
    "padded.csv": "My ratings,,\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "spaced.csv": CLEAN.replace(",", " ,  ").upper(),
    "named.csv": CLEAN.replace("a,b,score", "Word 1,Word 2,Human (mean)"),
    "unknown-names.csv": CLEAN.replace("a,b,score", "cue,response,strength"),
    "extra.csv": "id,note,Score,b,a\n"
    + "".join(f"{at},x,{score},{b},{a}\n" for at, (a, b, score) in enumerate(TYPED)),
    "lines.jsonl": "".join(json.dumps({"a": a, "b": b, "score": score}) + "\n\n" for a, b, score in TYPED),
    "array.json": json.dumps(TYPED, indent=1),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "sheet.xlsx": workbook([["Ratings"], [], [None, "A", "B", "Score"], *([None, *row] for row in TYPED)]),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(call, tmp_path, name):
    (tmp_path / "clean.csv").write_text(CLEAN)
    (tmp_path / name).write_bytes(SAVED[name].encode() if isinstance(SAVED[name], str) else SAVED[name])
    assert [row["path"] for row in rows(call("score", name, "-m", "path", "--format", "json"))] == SCORES
    found, clean = (
        rows(call("evaluate", file, "-m", "path", "--format", "json"))[0] for file in (name, "clean.csv")
    )
    assert found == clean | {"file": name} and (found["pairs"], found["scored"], found["spearman"]) == (
        5,
        4,
        pytest.approx(1),
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16"), "--encoding utf-16"),
        (CLEAN.encode("utf-16-le"), "UTF-16"),
        (b"a,b\ncaf\xe9,x\n", "line 2"),
        (b"", "no rows"),
        (b"duck\nrobin\n", "no column for the second text"),
    ],
)
def test_files_that_cannot_be_read_say_why(call, tmp_path, content, message):
    (tmp_path / "in.csv").write_bytes(content)
    assert (
        message in call("score", "in.csv", "-m", "path", "-o", "out.csv", ok=False).stderr
        and not (tmp_path / "out.csv").exists()
    )


def test_another_encoding_can_be_named(call, tmp_path):
    (tmp_path / "in.txt").write_bytes(CLEAN.replace(",", "\t").encode("utf-16"))
    assert [
        row["path"]
        for row in rows(call("score", "in.txt", "-m", "path", "--encoding", "utf-16", "--format", "json"))
    ] == SCORES


def test_one_bad_row_never_costs_the_others(call):
    result = call(
        "score",
        "-",
        "-m",
        "path",
        "-m",
        "wup",
        "--format",
        "csv",
        input="a,b,note\nduck.n.09,dog,x\nduck,rob,in,y\ndukc,dog,\nduck,robin,true\n",
    )
    assert result.stdout.splitlines() == [
        "a,b,note,path,wup",
        "duck.n.09,dog,x,,",
        'duck,rob,"in,y",,',
        "dukc,dog,,,",
        f"duck,robin,true,{1 / 3},0.75",
    ]
    for message in (
        "line 2: there is no sense",
        "line 3: it has 4 cells",
        "Did you mean 'duck'",
        "3 of 4 rows",
    ):
        assert message in result.stderr


def test_quotes_in_tab_separated_files(call):
    text = 'a\tb\n"Duck" he said\tdog\n"never closed\tdog\n"two\nlines ""quoted"""\tdog\nduck\t"a\tb"\n'
    found = rows(call("score", "-", "-m", "path", "--format", "json", input=text))
    assert [(row["a"], row["b"]) for row in found] == [
        ('"Duck" he said', "dog"),
        ('"never closed', "dog"),
        ('two\nlines "quoted"', "dog"),
        ("duck", "a\tb"),
    ]


def test_long_files_keep_their_rows_and_line_numbers(call, tmp_path):
    block = 'duck\t"two\nlines"\n' + "duck\trobin\n" * 5
    found = rows(call("score", "-", "-m", "path", "--format", "json", input="a\tb\n" + block * 300))
    assert [row["b"] for row in found] == ["two\nlines", *["robin"] * 5] * 300
    plain = "a\tb\n" + "duck\trobin\n" * 1500
    assert "line 1502: it has 3 cells" in call("score", "-", "-m", "path", input=plain + "a\tb\tc\n").stderr
    (tmp_path / "in.tsv").write_bytes(plain.encode() + b"caf\xe9\tduck\n")
    assert "line 1502," in call("score", "in.tsv", "-m", "path", ok=False).stderr


def test_formulas_stay_text_in_spreadsheets(call, tmp_path):
    (tmp_path / "in.csv").write_text("a,b,n\n=1+1,@cmd,-2.5\n")
    call("score", "in.csv", "-m", "path", "-o", "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    call("score", "in.csv", "-m", "path", "-o", "out.csv")
    assert (tmp_path / "out.csv").read_text() == "a,b,n,path\n'=1+1,'@cmd,-2.5,\n"
    assert rows(call("score", "out.csv", "-m", "path", "--format", "json")) == [
        {"a": "=1+1", "b": "@cmd", "n": "-2.5", "path": "", "path_2": None}
    ]


def test_the_input_is_never_overwritten(call, tmp_path):
    (tmp_path / "in.csv").write_text(CLEAN)
    (tmp_path / "link.csv").symlink_to("in.csv")
    for command in ("score", "evaluate", "matrix", "duplicates"):
        assert "also the input" in call(command, "in.csv", "-o", "link.csv", ok=False).stderr
    assert (tmp_path / "in.csv").read_text() == CLEAN


def test_options_go_to_the_measures_that_take_them(call):
    found = rows(
        call("compare", "duck", "robin", "-m", "path", "-m", "hso", "--hso-k", "2", "--format", "json")
    )
    assert [row["score"] for row in found] == [1 / 3, 4]
    assert (
        "belongs to: res, lin"
        in call("compare", "duck", "robin", "-m", "path", "--ic", "seco", ok=False).stderr
    )


def test_evaluate_gives_intervals_and_a_plot(call, tmp_path):
    (tmp_path / "in.csv").write_text(CLEAN + "duck,dog,n/a\n")
    result = call("evaluate", "in.csv", "-m", "wup", "-m", "lin", "--plot", "plot.svg", "--format", "json")
    for row in rows(result):
        assert row["pearson_low"] <= row["pearson"] <= row["pearson_high"] and (
            row["pairs"],
            row["scored"],
        ) == (6, 4)
    assert "line 7" in result.stderr and "Spearman" in (tmp_path / "plot.svg").read_text()


def test_measures_and_cypher(call):
    assert len(rows(call("measures", "--format", "json"))) == 27
    assert (
        "IS_A" in call("cypher", "wup").stdout
        and "There are queries for" in call("cypher", "stasis", ok=False).stderr
    )
