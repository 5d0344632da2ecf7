"""Who is one person: in class folders, and across data sets."""

import re

import pytest

from facepad._data.samples import read_samples
from facepad.errors import InputError


def lay_out(root, folders):
    for folder in folders.split():
        (root / folder).mkdir(parents=True)
        (root / folder / "1.jpg").touch()
    return root


def subjects(*sources, **options):
    return [sample.subject for sample in read_samples(sources, **options)]


@pytest.mark.parametrize(
    ("folders", "expected"),
    [
        ("iphone/live/ana iphone/spoof/ben pixel/live/ben", ["ana", "ben", "ben"]),
        ("test/live test/spoof train/live", ["", "", ""]),
        ("Test/real/ana Train/fake/print/ben", ["ana", "ben"]),
        ("ana/live ben/spoof", ["ana", "ben"]),
        ("ana/live/session1 ana/live/session2", ["ana", "ana"]),
        ("live/ana spoof/iPad_Pro/ana", ["ana", "ana"]),
    ],
)
def test_subjects_are_taken_where_there_is_one_reading_and_named(tmp_path, folders, expected):
    notes = []
    assert subjects(lay_out(tmp_path, folders), notify=notes.append) == expected
    names = ", ".join(sorted(set(expected) - {""}))
    assert notes == [f"In {tmp_path}, each of these folders is taken to be one person: {names}."] * bool(names)


@pytest.mark.parametrize(
    ("folders", "answers"),
    [
        ("nokia/live/ana oppo/spoof/ben", [["nokia", "oppo"], ["ana", "ben"], ["", ""]]),
        ("live/ana live/val", [["ana", "val"], ["", ""]]),
    ],
)
def test_otherwise_it_asks_and_each_answer_works(tmp_path, folders, answers):
    with pytest.raises(InputError, match="Which folders") as asked:
        subjects(lay_out(tmp_path, folders))
    assert [subjects(answer) for answer in re.findall('"(.*?)"', str(asked.value))] == answers
    notes = []
    assert subjects(tmp_path, notify=notes.append, needs_subjects=False) == ["", ""] and "Which folders" in notes[0]


def test_a_pattern_makes_columns_and_chooses_folders(tmp_path):
    lay_out(tmp_path, "a/spoof/Latex/07 b/spoof/paper/7 b/live")
    samples = read_samples(tmp_path / "{Data Set}/spoof/{attack type}/{person}")
    assert [(s.data_set, s.kind, s.subject) for s in samples] == [("a", "latex", "a/7"), ("b", "paper", "b/7")]
    with pytest.raises(InputError, match="is in fewer folders"):
        read_samples(tmp_path / "*/*/*/{subject}")
    with pytest.raises(InputError, match="names one column twice"):
        read_samples(tmp_path / "{subject}/{person}")


def test_a_stated_data_set_parts_numbered_people_but_not_named_ones(tmp_path):
    rows = ["1,CASIA", "01,casia", "1.0,msu", "ana,casia", "ana,msu", "1,train", "1,test"]
    lines = (f"{number}.jpg,live,{row}\n" for number, row in enumerate(rows))
    (tmp_path / "all.csv").write_text("path,label,subject,dataset\n" + "".join(lines))
    assert subjects(tmp_path / "all.csv") == ["casia/1", "casia/1", "msu/1", "ana", "ana", "1", "1"]


def test_the_parts_of_one_data_set_have_one_name(tmp_path):
    lay_out(tmp_path, "casia/train/live casia/test/live casia_dev/live casia/bona_fide msu/data/live")
    (tmp_path / "casia-val.csv").write_text("path,label\n1.jpg,live\n")
    sources = ["casia/train", "casia/test/live", "casia_dev", "casia/bona_fide", "casia-val.csv", "msu/data"]
    assert [s.data_set for s in read_samples([tmp_path / source for source in sources])] == ["casia"] * 5 + ["msu"]
