from enum import StrEnum, auto


class Target(StrEnum):
    ANDROID = auto()
    IOS = auto()
    WEB = auto()
    ONNX = auto()
