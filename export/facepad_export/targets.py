from enum import StrEnum, auto


class Target(StrEnum):
    ANDROID = auto()
    WEB = auto()
    ONNX = auto()
