import pytest

from facepad_export.folder import export_folder
from facepad_export.targets import Target
from platforms.browser import need_browser


@pytest.fixture(scope="session")
def exported(pipeline, tmp_path_factory):
    folder = tmp_path_factory.mktemp("android")
    export_folder(pipeline, Target.ANDROID, folder)
    return folder


@pytest.fixture(scope="session")
def site(pipeline, tmp_path_factory):
    need_browser()
    folder = tmp_path_factory.mktemp("web")
    export_folder(pipeline, Target.WEB, folder)
    return folder
