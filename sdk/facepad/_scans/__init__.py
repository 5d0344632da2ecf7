"""3D scans of faces: reading them, finding the face, and enrolling it. All but `landmarks` need the extra `mesh`."""

from pathlib import Path

from facepad.files import PathLike

SCAN_SUFFIXES = frozenset({".obj", ".ply", ".gltf", ".glb", ".wrl", ".vrml", ".stl"})


def is_scan(path: PathLike) -> bool:
    return Path(path).suffix.lower() in SCAN_SUFFIXES
