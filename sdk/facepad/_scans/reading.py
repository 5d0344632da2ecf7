"""Reads a scan's file, and finds its texture."""

import io
import os
import re
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

import numpy as np

from facepad._frames.pictures import PICTURE_SUFFIXES, read_rgb
from facepad._scans.mesh import Mesh, Part, import_extra
from facepad._scans.vrml import read_vrml
from facepad.errors import InputError
from facepad.files import PathLike

MAX_SCAN_BYTES = 512 * 2**20

_TEXTURE_NAME = re.compile(
    rb'^[ \t]*(?:map_Kd|comment TextureFile)[ \t]+(\S[^\r\n]{0,999})|"uri"\s{0,9}:\s{0,9}"([^"]{1,999})"', re.I | re.M
)
_MATERIAL_FILE = re.compile(rb"^mtllib[ \t]+(\S[^\r\n]{0,999})", re.M)


def read_meshes(path: Path, texture: PathLike | None = None) -> list[Mesh]:
    """The ways to read the file. There are two when the texture is not its own, as that may be either way up."""
    try:
        if path.stat().st_size > MAX_SCAN_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_SCAN_BYTES >> 20} MiB for a scan; simplify it.")
        with path.open("rb"):  # Open3D does not say why it cannot open a file
            pass
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    readers = {".wrl": read_vrml, ".vrml": read_vrml, ".ply": _read_ply}
    found = [(part, name) for part, name in readers.get(path.suffix.lower(), _read)(path) if len(part.triangles)]
    if not found:
        raise InputError(f"{path} has no triangles: it is empty, damaged or a point cloud; export it as a mesh.")
    if not all(_is_valid(part) for part, _ in found):
        raise InputError(f"{path} is damaged: some of its numbers are out of range; export it again.")

    parts = [
        part._replace(texture=read_rgb(_named_texture(path, name))[0]) if name and not texture else part
        for part, name in found
    ]
    if not texture and any(part.colors is not None or part.texture is not None for part in parts):
        return [Mesh(parts)]
    if all(part.uvs is None for part in parts):
        raise InputError(f"{path} has no texture or colours; export the scan with them.")
    pixels = read_rgb(texture or _texture_beside(path))[0]
    return [Mesh([part._replace(texture=way_up) for part in parts]) for way_up in (pixels, pixels[::-1].copy())]


def _read_ply(path: Path) -> list[tuple[Part, str | None]]:
    """Open3D drops a PLY file's texture coordinates."""
    trimesh = import_extra("trimesh")
    try:
        with np.errstate(all="ignore"):  # given no path, it loads no texture itself
            mesh = trimesh.load_mesh(io.BytesIO(path.read_bytes()), "ply", process=False)
        part = Part(np.array(mesh.vertices), np.array(mesh.faces))
        if mesh.visual.kind == "texture":
            return [(part._replace(uvs=mesh.visual.uv[part.triangles]), next(iter(_texture_names(path)), None))]
        colors = mesh.visual.vertex_colors[part.triangles, :3] * 1.0 if mesh.visual.kind else None
    except Exception:  # it raises many types on a damaged file
        return []
    return [(part._replace(colors=colors), None)]


def _read(path: Path) -> list[tuple[Part, str | None]]:
    """Each part, and the name of its texture if Open3D could not load that."""
    open3d = import_extra("open3d")
    try:
        with open3d.utility.VerbosityContextManager(open3d.utility.VerbosityLevel.Error):
            model = open3d.io.read_triangle_model(str(path))
    except (RuntimeError, ValueError, IndexError, MemoryError):
        return []
    parts = []
    for item in model.meshes:
        mesh, picture = item.mesh, model.materials[item.material_idx].albedo_img
        part = Part(np.array(mesh.vertices), np.array(mesh.triangles))
        if mesh.has_triangle_uvs() and np.ptp(uvs := np.array(mesh.triangle_uvs), axis=0).any():
            part = part._replace(uvs=uvs.reshape(-1, 3, 2))
            if picture is not None and not picture.is_empty():
                pixels = np.atleast_3d(picture)
                pixels = pixels[..., [0, 1, 2] if pixels.shape[2] > 2 else [0, 0, 0]] >> 8 * (pixels.itemsize - 1)
                part = part._replace(texture=np.ascontiguousarray(pixels, np.uint8))
        if mesh.has_vertex_colors() and np.ptp(colors := np.array(mesh.vertex_colors), axis=0).any():
            part = part._replace(colors=colors.take(part.triangles, 0, mode="clip") * 255)
        parts.append(part)
    if any(part.texture is not None for part in parts) or all(part.uvs is None for part in parts):
        return [(part, None) for part in parts]
    names = _texture_names(path)
    if len(names) > 1:
        missing = ", ".join(names[:5])
        raise InputError(f"Cannot load the textures of {path} ({missing}); put them where it says that they are.")
    return [(part, names[0] if names else None) for part in parts]


def _is_valid(part: Part) -> bool:
    arrays = [array for array in (part.vertices, part.uvs, part.colors) if array is not None]
    in_range = part.triangles.min() >= 0 and part.triangles.max() < len(part.vertices)
    return bool(
        in_range and all((abs(a) < 1e15).all() for a in arrays) and np.ptp(part.vertices[part.triangles], (0, 1)).any()
    )


def _texture_names(path: Path) -> list[str]:
    content = path.read_bytes()
    if (named := _MATERIAL_FILE.search(content)) and (materials := _beside(path, named[1].decode(errors="replace"))):
        content = materials.read_bytes()
    names = (b"".join(groups).decode(errors="replace").strip() for groups in _TEXTURE_NAME.findall(content))
    return sorted({name for name in names if Path(name).suffix.lower() in PICTURE_SUFFIXES})


def _beside(path: Path, name: str) -> Path | None:
    """Scanners write their own machine's folders into files, and Windows ignores letter case."""
    written = PureWindowsPath(name.strip().strip('"'))
    wanted = {written.name.casefold(), unquote(written.name).casefold()}
    for folder in (path.parent / written.parent.as_posix(), path.parent):
        if os.path.isdir(folder) and (found := [f for f in folder.iterdir() if f.name.casefold() in wanted]):  # noqa: PTH112
            return next((file for file in found if file.is_file()), None)
    return None


def _named_texture(path: Path, name: str) -> Path:
    if found := _beside(path, name):
        return found
    raise InputError(f"The texture {name} of {path} is missing; put it beside the scan, or give it with --texture.")


def _texture_beside(path: Path) -> Path:
    pictures = [file for file in path.parent.iterdir() if file.suffix.lower() in PICTURE_SUFFIXES]
    pictures = [file for file in pictures if file.stem.casefold() == path.stem.casefold()] or pictures
    if len(pictures) != 1:
        raise InputError(
            f"{path} does not name its texture, and {len(pictures)} pictures lie beside it; give it with --texture."
        )
    return pictures[0]
