"""Manifests, score files, lists, eye files and videos, as users bring them."""

import contextlib
import math

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facepad._data.clips import read_eyes
from facepad._data.samples import read_samples
from facepad._frames.sampling import sample_frames, sample_rgb
from facepad.errors import InputError
from facepad.evaluation import evaluate_scores
from facepad.evaluation.pack import read_results
from facepad.evaluation.pad.score_files import read_scores
from facepad.evaluation.protocols.oulu_npu.files import read_list
from facepad.evaluation.protocols.oulu_npu.simulate import write_mjpeg
from facepad.tables import MAX_TABLE_BYTES, read_table, write_table

MANIFEST = "path,label,attack_type,subject\nlive/a.jpg,live,,007\nspoof/é.mp4,attack,print,ann\n"
SCORES = "1_1_21_1,0.5\n1_1_21_2,-0.25\n1_1_22_4,0.75\n"
LIST = "+1,1_1_01_1\n-2,1_1_01_4\n"
EYES = "0,400,800,640,802\n1,0,0,0,0\n5,402,1801,641,1803\n"
RESULTS = "facepad-results\t1\tid\tphone\nstep\n0\t1\t1\t0.5\t1\t1\t0\t0.1,NaN\t0\t4.2\n"
FORMS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "german": lambda text: text.replace(",", ";").replace("0.", "0,"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaced": lambda text: text.replace(",", " , "),
    "title and gaps": lambda text: "Export of 4 January\n\n" + text.replace("\n", ",,\n,,,\n"),
    "quoted": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def save(text):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_table_reads_in_every_form(saved, form):
    samples = [(s.name, s.kind, s.subject) for s in read_samples(saved(form(MANIFEST)))]
    assert samples == [("live/a.jpg", "live", "7"), ("spoof/é.mp4", "print", "ann")]
    trials = [(trial.kind, trial.score) for trial in read_scores(saved(form(SCORES)))]
    assert trials == [("live", 0.5), ("print", -0.25), ("replay", 0.75)]
    assert read_list(saved(form(LIST))) == [(1, 1, 1, 1), (1, 1, 1, 4)]
    eyes = {frame: points.ravel().tolist() for frame, points in read_eyes(saved(form(EYES))).items()}
    assert eyes == {0: [400.5, 800.5, 640.5, 802.5], 5: [402.5, 1801.5, 641.5, 1803.5]}


def test_a_manifest_in_other_words(saved):
    [sample] = read_samples(saved("Class,File Name,Skin Tone\nBona Fide,a\\b.JPG,dark\n"))
    assert (sample.path.parts[-2:], sample.kind, sample.columns["skin_tone"]) == (("a", "b.JPG"), "live", "dark")


@pytest.mark.parametrize("first", ["", "NaN", "n/a"])
def test_a_first_line_with_no_score_is_counted(saved, first):
    trials = read_scores(saved(f"1_1_23_1,{first}\n{SCORES}"))
    assert [math.isnan(trial.score) for trial in trials] == [True, False, False, False]


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_samples, "path,label\na.jpg,1\n", "line 2: the label '1' is not known"),
        (read_samples, "path,label\na.jpg,live\na.jpg,attack\n", "listed twice"),
        (read_samples, "path,label,attack_type\na.jpg,live,print\n", "disagree"),
        (read_samples, "path,kind\na.jpg,live\n", "no header with the columns path and label"),
        (read_samples, MANIFEST.encode("utf-16"), "CSV UTF-8"),
        (read_samples, "", "is empty"),
        (read_scores, SCORES + "1_1_21_1,0.1\n", "line 4: '1_1_21_1' has a score already"),
        (read_scores, "1_1_21_1,0,5\n", "line 1: it has 3 cells"),
        (read_scores, "1_1_21_1,#DIV/0!\n", "line 1: the score '#DIV/0!' is not a number"),
        (read_scores, "a,0.5\n", "cannot tell whether 'a' is live"),
        (read_list, "+1,1_1_01_2\n", "does not fit 1_1_01_2"),
        (read_list, LIST + LIST, "on line 1 already"),
        (read_eyes, "x,400,800,640,802\n" + EYES, "line 1: the frame 'x' is not a number"),
        (read_eyes, "0;400;1.801;640;1.803\n", "may be a fraction or in thousands"),
    ],
)
def test_an_unclear_table_names_the_cause(saved, read, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))


def test_an_over_large_table_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 128 MiB"):
        read_scores(tmp_path / "huge.csv")


PIECES = [*',;\t|" \n\r#=\0\\/-', "nan", "inf", "-inf", "1e999", "9" * 5000, "²", "live", "1_1_21_1", "frame", "score"]
READERS = [
    (MANIFEST, read_samples),
    (SCORES, lambda path: evaluate_scores(path, path).to_dict()),
    ("name,score,frame\nlive/a,1,0\nlive/a,2,1\nspoof/b,0,0\n", lambda path: evaluate_scores(path, path).to_dict()),
    (LIST, read_list),
    (EYES, read_eyes),
    (RESULTS, lambda path: read_results(path, "id", 1)),
]


@settings(max_examples=400)
@given(st.sampled_from(READERS), st.lists(st.tuples(st.integers(0, 90), st.integers(0, 5), st.sampled_from(PIECES))))
def test_a_mangled_table_is_read_or_refused(saved, reader, edits):
    text, read = reader
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    with contextlib.suppress(InputError):
        assert read(saved(text)) is not None


@given(st.text("=+-@,;\"'a\n", min_size=1).filter(lambda text: text == text.strip() and text[0] != "'"))
def test_written_text_comes_back(saved, text):
    write_table(path := saved(""), ["name", "score"], [[text, -1.5]])
    [row] = read_table(path, ["name"])
    assert (row["name"], row.number("score")) == (text, -1.5)


def test_class_folders(tmp_path):
    for name in ["a/Real/Ana/1.JPG", "a/fake/print/07/1.mp4", "a/Real/.DS_Store", "b/Real/Ana/1.JPG", "c/other/1.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert [(s.kind, s.subject) for s in read_samples(tmp_path / "a")] == [("live", "ana"), ("print", "7")]
    assert len({sample.name for sample in read_samples([tmp_path / "a", tmp_path / "b"])}) == 3
    with pytest.raises(InputError, match="Cannot tell whether"):
        read_samples(tmp_path / "c")


def numbered_pictures(count):
    return [np.full((48, 64, 3), 20 + 4 * number, np.uint8) for number in range(count)]


@pytest.mark.parametrize("name", ["mjpeg.avi", "h264.mp4", "h264.mkv"])
@pytest.mark.parametrize("count", [1, 7, None])
def test_sampled_frames_are_those_of_a_full_decode(tmp_path, name, count):
    path = tmp_path / name
    if name == "mjpeg.avi":
        write_mjpeg(path, numbered_pictures(50))
    else:
        with av.open(path, "w") as container:
            stream = container.add_stream("libx264", 30, {"g": "12", "bf": "3"}, width=64, height=48)
            for picture in [*(av.VideoFrame.from_ndarray(rgb, "rgb24") for rgb in numbered_pictures(50)), None]:
                container.mux(stream.encode(picture))
    with av.open(path) as container:
        every = [picture.to_ndarray(format="rgb24") for picture in container.decode(video=0)]
    sampled = dict(sample_rgb(path, count))
    assert sorted(sampled) == {1: [25], 7: [3, 10, 17, 25, 32, 39, 46], None: list(range(50))}[count]
    assert all(np.array_equal(rgb, every[number]) for number, rgb in sampled.items())


def test_a_damaged_frame_costs_only_itself(tmp_path):
    write_mjpeg(path := tmp_path / "clip.avi", numbered_pictures(5))
    with av.open(path) as container:
        packet = bytes(list(container.demux())[2])
    path.write_bytes(path.read_bytes().replace(packet, bytes(len(packet))))
    assert {number for number, frame in sample_frames(path, None) if frame} == {0, 1, 3, 4}
    assert [number for number, frame in sample_frames(path, None) if frame is None] == [2]


def test_a_mangled_video_is_read_or_refused(tmp_path):
    write_mjpeg(path := tmp_path / "clip.avi", numbered_pictures(8))
    whole, rng, outcomes = np.fromfile(path, np.uint8), np.random.default_rng(0), set()
    for attempt in range(150):
        mangled = whole[: rng.integers(len(whole)) + 1 if attempt % 2 else None].copy()
        mangled[rng.integers(len(mangled), size=20)] = rng.integers(256, size=20)
        mangled.tofile(path)
        try:
            outcomes.add(len(list(sample_frames(path, 3))) <= 3)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
