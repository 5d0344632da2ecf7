"""The readers of published data sets, on simulated trees."""

import pytest

from facepad._data.samples import read_samples
from facepad.errors import FacepadError, InputError
from facepad.evaluation.protocols.oulu_npu.rules import Video
from harness import trees

# The live and attack videos that the makers' papers count.
PUBLISHED = {"casia-fasd": (150, 450), "oulu-npu": (990, 3960), "replay-attack": (200, 1000), "msu-mfsd": (70, 210)}


@pytest.mark.parametrize("name", [*PUBLISHED, "siw", "celeba-spoof"])
def test_a_reader_gives_each_files_kind_subject_and_subset(name, tmp_path):
    files = getattr(trees, name.replace("-", "_"))()
    root = trees.write(tmp_path / "unpacked", files)
    for other in ("preview.jpg", "enroll/train/client001_session01_webcam_enroll_adverse.mov"):
        trees.write(tmp_path, {f"unpacked/{other}": ("live", 1, "")})
    for folder in root, tmp_path:
        samples = read_samples(f"{name}:{folder}")
        found = {sample.path: (sample.kind, sample.subject, sample.subset) for sample in samples}
        assert found == {root / file: (kind, f"{name}/{n}", subset) for file, (kind, n, subset) in files.items()}
        assert {sample.data_set for sample in samples} == {name}
    live = sum(sample.is_live for sample in samples)
    assert name not in PUBLISHED or (live, len(samples) - live) == PUBLISHED[name]


def test_oulu_npus_columns_are_those_of_its_protocols(tmp_path):
    for sample in read_samples(f"oulu-npu:{trees.write(tmp_path, trees.oulu_npu([36]))}"):
        expected = Video.parse(sample.name).columns | {"subject": "oulu-npu/36"}
        assert expected.items() <= sample.columns.items()


def test_subsets_are_chosen_in_any_spelling(tmp_path):
    trees.write(tmp_path, trees.replay_attack((1, 1, 1)))
    (tmp_path / "devel").rename(tmp_path / "replayattack-devel")
    assert {s.subset for s in read_samples(f"Replay_Attack.Train+devel:{tmp_path}")} == {"train", "dev"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("casia-fasd.dev:{}", "has no dev set; it has test, train"),
        ("siw:{}", "no files in the layout of siw"),
        ("casia:{}", "no data set named 'casia'; installed: casia-fasd, celeba-spoof"),
        ("casia-fasd:{}/gone", "There is no folder"),
        ("{}", "Give a published data set as NAME:FOLDER"),
    ],
)
def test_a_wrong_name_or_folder_is_named(tmp_path, source, message):
    with pytest.raises(FacepadError, match=message):
        read_samples(source.format(trees.write(tmp_path, trees.casia_fasd(1, 1))))


@pytest.mark.parametrize("text", ["", "[]", '{"Data/test/1/live/1.jpg": [0]}'])
def test_a_damaged_label_file_is_named(tmp_path, text):
    (trees.write(tmp_path, trees.celeba_spoof()) / "metas/intra_test/test_label.json").write_text(text)
    with pytest.raises(InputError, match=r"test_label\.json must give 44 labels"):
        read_samples(f"celeba-spoof:{tmp_path}")
