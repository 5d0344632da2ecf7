import pytest

from facepad import Pipeline
from facepad_export.folder import export_folder
from facepad_export.targets import Target
from footage import turning
from platforms.browser import need_browser
from platforms.material import LIVE, STRANGER, picture


@pytest.fixture(scope="session")
def pipeline():
    """The small model, as the default one is slow in a browser and under emulation."""
    return Pipeline.load(recipe="small")


@pytest.fixture(scope="session")
def default_pipeline():
    return Pipeline.load()


def export(model, target, tmp_path_factory):
    if target is Target.WEB:
        need_browser()
    folder = tmp_path_factory.mktemp(target)
    export_folder(model, target, folder)
    return folder


@pytest.fixture(scope="session")
def exported(pipeline, tmp_path_factory):
    return export(pipeline, Target.ANDROID, tmp_path_factory)


@pytest.fixture(scope="session")
def site(pipeline, tmp_path_factory):
    return export(pipeline, Target.WEB, tmp_path_factory)


@pytest.fixture(scope="session")
def default_site(default_pipeline, tmp_path_factory):
    return export(default_pipeline, Target.WEB, tmp_path_factory)


@pytest.fixture(scope="session")
def owner(samples):
    """A loop of RGB frames, 66 ms apart."""
    return turning(picture(samples / LIVE), 24)


@pytest.fixture(scope="session")
def stranger(samples):
    return turning(picture(samples / STRANGER), 24)
