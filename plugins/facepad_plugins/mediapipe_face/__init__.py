"""Google's BlazeFace detector and 468-point face mesh."""

from types import MappingProxyType

from facepad.plugin import Detections, Detector, Face, RegisterStage, Sampler, Weights, from_wheel, hookimpl
from facepad_plugins.mediapipe_face.blazeface import detect_faces
from facepad_plugins.mediapipe_face.mesh import NAMED_LANDMARKS, fit_mesh


def _from_mediapipe(folder: str, file_name: str, sha256: str) -> Weights:
    source = from_wheel("mediapipe==0.10.14", f"mediapipe/modules/{folder}/{file_name}")
    return Weights(file_name, sha256, "Google's MediaPipe 0.10.14", "Apache-2.0", source)


BLAZEFACE = _from_mediapipe(
    "face_detection",
    "face_detection_short_range.tflite",
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
)
MESH = _from_mediapipe(
    "face_landmark", "face_landmark.tflite", "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814"
)


class MediapipeFace(Detector):
    """Finds faces at selfie range, and fits a 3D mesh to the largest."""

    weights = (BLAZEFACE, MESH)
    landmark_scheme = "mediapipe-468"
    named_landmarks = MappingProxyType(NAMED_LANDMARKS)

    def detect(self, frame: Sampler) -> Detections:
        return detect_faces(frame, BLAZEFACE.read())

    def refine(self, frame: Sampler, rough: Face) -> Face:
        return fit_mesh(frame, rough, MESH.read())


@hookimpl
def facepad_stages(register: RegisterStage) -> None:
    register("mediapipe-face", MediapipeFace, api_version=1)
