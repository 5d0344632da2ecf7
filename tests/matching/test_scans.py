"""Enrolment from 3D scans."""

import random
import shutil
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

import facepad
from facepad._graph.vision.preview import upright_rgb
from facepad._runtime.templates import wrap
from facepad._scans import reading
from facepad._scans.enrolment import enroll_scan
from facepad._scans.heads import drawn_head
from facepad._scans.landmarks import TYPICAL, read_face_points
from facepad._scans.posing import pose_scan
from facepad._scans.studio import SimulatedSubject
from facepad._scans.views import rendered_views
from facepad.errors import FacepadError, InputError
from harness import manual

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


def listed(rows, form):
    return "".join(form.format(*row) for row in rows.tolist())


def write_obj(path, vertices, uvs, triangles, texture):
    path.with_suffix(".mtl").write_text(f"newmtl skin\nmap_Kd {texture}\n")
    faces = listed(triangles + 1, "f {0}/{0} {1}/{1} {2}/{2}\n")
    body = listed(vertices, "v {} {} {}\n") + listed(uvs, "vt {} {}\n") + "usemtl skin\n" + faces
    path.write_text(f"mtllib {path.stem}.mtl\n{body}")


def write_ply(path, vertices, uvs, triangles, texture):
    """With a colour for each vertex, and no texture."""
    picture = np.asarray(Image.open(path.with_name(texture)))
    colors = picture[tuple(((uvs * [1, -1] + [0, 1]) * len(picture)).astype(int).T[::-1])]
    kinds = [f"property float {axis}" for axis in "xyz"] + [f"property uchar {c}" for c in ("red", "green", "blue")]
    header = ["ply", "format ascii 1.0", f"element vertex {len(vertices)}", *kinds, f"element face {len(triangles)}"]
    header += ["property list uchar int vertex_indices", "end_header", ""]
    body = listed(np.hstack([vertices, colors]), "{} {} {} {:.0f} {:.0f} {:.0f}\n") + listed(triangles, "3 {} {} {}\n")
    path.write_text("\n".join(header) + body)


def write_textured_ply(path, vertices, uvs, triangles, texture):
    """As MeshLab writes it."""
    header = ["ply", "format ascii 1.0", f"comment TextureFile {texture}", f"element vertex {len(vertices)}"]
    header += [*(f"property float {axis}" for axis in "xyz"), f"element face {len(triangles)}"]
    header += ["property list uchar int vertex_indices", "property list uchar float texcoord", "end_header", ""]
    faces = listed(np.hstack([triangles, uvs[triangles].reshape(-1, 6)]), "3 {:.0f} {:.0f} {:.0f} 6" + " {}" * 6 + "\n")
    path.write_text("\n".join(header) + listed(vertices, "{} {} {}\n") + faces)


def write_gltf(path, vertices, uvs, triangles, texture):
    visual = trimesh.visual.TextureVisuals(uvs, image=Image.open(path.with_name(texture)))
    trimesh.Trimesh(vertices, triangles, visual=visual, process=False).export(path)
    path.with_name(texture).unlink()


def write_vrml(path, vertices, uvs, triangles, texture):
    """Squashed, with a transform that undoes it."""
    path.write_text(f"""#VRML V2.0 utf8
Transform {{ scale 1 4 1 children Shape {{
  appearance Appearance {{ texture ImageTexture {{ url "{texture}" }} }}
  geometry IndexedFaceSet {{
    coord Coordinate {{ point [ {listed(vertices / [1, 4, 1], "{} {} {}, ")} ] }}
    texCoord TextureCoordinate {{ point [ {listed(uvs, "{} {}, ")} ] }}
    coordIndex [ {listed(triangles, "{} {} {} -1 ")} ] }} }} }}
""")


@pytest.fixture(scope="module")
def person(open3d):
    return SimulatedSubject(drawn_head(np.random.default_rng(1)))


@pytest.fixture(scope="module")
def head(person):
    """Vertices, their places in the texture, and triangles."""
    lines = [line.replace("/", " ").split() for line in person.obj.splitlines()]
    vertices, uvs, faces = (np.array([line[1:] for line in lines if line[0] == key], float) for key in ("v", "vt", "f"))
    return vertices, uvs, faces[:, ::2].astype(int) - 1


@pytest.fixture
def skin(person, tmp_path):
    Image.fromarray(person.lit(np.eye(3), np.array([0, 0, -1.0]))).save(tmp_path / "skin.png")
    return "skin.png"


@pytest.fixture(scope="module")
def turned(person):
    """A photo of the head, in another pose and light."""
    pose = Rotation.from_euler("y", 20, degrees=True).as_matrix()
    return facepad.Frame.from_rgb(person.photograph(pose, person.lit(pose, np.array([0.6, 0, -0.8])))[0])


def fran_as_obj(folder, path):
    words = (folder / "fran_cut.vtk").read_text().split()

    def section(name, skipped, count, width):
        start = words.index(name) + skipped
        return np.array(words[start : start + count * width], float).reshape(count, width)

    points, polygons = section("POINTS", 3, 2205, 3), section("POLYGONS", 3, 4224, 4)
    shutil.copy(folder / "fran_cut.png", path.parent)
    write_obj(path, points, section("TEXTURE_COORDINATES", 4, 2205, 2), polygons[:, 1:].astype(int), "fran_cut.png")
    return path


def test_real_scans_enrol_with_no_hints(open3d, run, gallery, shared, tmp_path):
    folder = shared / "data" / "scans"
    scans = {"james": folder / "james" / "james.obj", "lee": folder / "lee-perry-smith" / "LeePerrySmith.glb"}
    scans["fran"] = fran_as_obj(folder / "fran", tmp_path / "fran.obj")
    for name, path in scans.items():
        run("enroll", name, path, "--gallery", gallery.path)
    for name, path in scans.items():
        scan = pose_scan(gallery.pipeline, path)
        axes = Rotation.from_euler("yz", [30, 10], degrees=True).as_matrix() @ scan.view.axes
        picture = scan.mesh.render(scan.view._replace(axes=axes), 400)
        assert gallery.identify(facepad.Frame.from_rgb(picture)).match == name


def test_a_scan_is_enrolled_from_several_poses_and_lights(small, person, skin, tmp_path):
    (tmp_path / "skin.obj").write_text(person.obj)
    scan, raw = enroll_scan(small, tmp_path / "skin.obj")
    views = [(upright_rgb(frame), small.check(frame).face, eyes) for frame, eyes in rendered_views(scan)]
    assert all(abs(np.array(face.points[:2]) - eyes).max() < 10 for _, face, eyes in views)
    noses = [face.points[2][0] - eyes[:, 0].mean() for _, face, eyes in (views[0], views[1], views[4])]
    assert noses[0] * noses[2] < 0 and min(abs(noses[0]), abs(noses[2])) > 8 > abs(noses[1])
    plain, left, right = (rgb[180:220, 130:160].mean() / rgb[180:220, 200:230].mean() for rgb, _, _ in views[1:4])
    assert left > plain > right

    if small.manifest.matcher["id"].startswith("mobilefacenet"):
        templates = [wrap(raw, small.manifest), small.check(scan.front, enroll=True, ignore_quality=True).template]
        pose = Rotation.from_euler("y", 30, degrees=True).as_matrix()
        photo = person.photograph(pose, person.lit(pose, np.array([0.8, 0, -0.6])))[0]
        merged, front = small.check(facepad.Frame.from_rgb(photo), templates=templates).similarities
        assert merged > front


def test_relight3d_enrols_a_scan_by_its_shape(person, skin, turned, tmp_path):
    (tmp_path / "scan.obj").write_text(person.obj)
    gallery = facepad.Gallery(tmp_path / "people.db", facepad.Pipeline.load(recipe="small", matcher="relight3d"))
    gallery.enroll("drawn", tmp_path / "scan.obj")
    for command in manual.commands("scans.md"):
        manual.run(f"{command} --recipe small", tmp_path)
    checked = gallery.verify("Bo", turned)
    assert checked.similarity > checked.threshold


@pytest.mark.parametrize(
    ("name", "write", "scale", "seed"),
    [
        ("사진 1.OBJ", write_obj, 0.001, 1),
        ("scan.ply", write_ply, 40, 2),
        ("scan.wrl", write_vrml, 1, 3),
        ("scan.PLY", write_textured_ply, 1, 4),
        ("scan.glb", write_gltf, 0.1, 5),
    ],
)
def test_any_format_size_and_orientation(gallery, head, skin, turned, tmp_path, name, write, scale, seed):
    vertices, uvs, triangles = head
    write(tmp_path / name, (Rotation.random(rng=seed).apply(vertices) + 5000) * scale, uvs, triangles, skin)
    gallery.enroll("drawn", tmp_path / name)
    assert gallery.identify(turned).match == "drawn"


def test_given_landmarks_find_a_face_too_small_to_search_for(gallery, person, head, skin, turned, tmp_path):
    vertices, uvs, triangles = head
    far_away = np.vstack([vertices, np.eye(3) + 9000]), np.vstack([uvs, uvs[:3]])
    write_obj(tmp_path / "scan.obj", *far_away, np.vstack([triangles, np.arange(3) + len(vertices)]), skin)
    rows = [f"{name},{x},{-y},{-z}" for name, (x, y, z) in zip(TYPICAL, person.landmarks * 92, strict=True)]
    (tmp_path / "scan.csv").write_text("\n".join(["name,x,y,z", *rows[1:-1]]))
    gallery.enroll("drawn", tmp_path / "scan.obj", landmarks=[tmp_path / "scan.csv"])
    assert gallery.identify(turned).match == "drawn"


def test_a_texture_is_found_where_scanners_misname_it(head, skin, tmp_path):
    write_obj(tmp_path / "scan.obj", *head, r"C:\My Scans\SKIN.PNG")
    Image.new("RGB", (8, 8)).save(tmp_path / "other.png")
    [mesh] = reading.read_meshes(tmp_path / "scan.obj")
    assert np.array_equal(mesh.parts[0].texture, Image.open(tmp_path / skin))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.obj", "", "has no triangles"),
        ("points.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n", "has no triangles"),
        ("noise.glb", "not a scan", "has no triangles"),
        ("plain.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "has no texture or colours"),
        ("lost.obj", "mtllib lost.mtl\nusemtl skin\n" + TRIANGLE, r"texture gone\.bmp of .* is missing"),
        ("unnamed.obj", TRIANGLE, "does not name its texture"),
        ("huge.obj", TRIANGLE.replace("v 1 0 0", "v 1e30 0 0"), "out of range"),
        ("old.wrl", "#VRML V1.0 ascii\n", "not plain VRML 97"),
        ("cut.wrl", "#VRML V2.0 utf8\nShape { geometry", "damaged"),
    ],
)
def test_a_bad_scan_is_named(open3d, gallery, tmp_path, name, content, cause):
    (tmp_path / "lost.mtl").write_text("newmtl skin\nmap_Kd gone.bmp\n")
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        gallery.enroll("ada", tmp_path / name)
    assert not gallery.path.exists()


def test_a_flat_picture_of_a_face_is_no_face(gallery, head, skin, tmp_path):
    vertices, uvs, triangles = head
    write_obj(tmp_path / "flat.obj", vertices * [1, 1, 0], uvs, triangles, skin)
    with pytest.raises(InputError, match="No face was found on the scan"):
        gallery.enroll("ada", tmp_path / "flat.obj")


def test_limits_and_the_missing_extra(gallery, tmp_path, monkeypatch):
    with (tmp_path / "large.obj").open("wb") as file:
        file.truncate(reading.MAX_SCAN_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 512 MiB"):
        gallery.enroll("ada", tmp_path / "large.obj")
    doubling = "".join(f"DEF N{n + 1} Group {{ children [ USE N{n} USE N{n} ] }}\n" for n in range(40))
    (tmp_path / "doubling.wrl").write_text(f"#VRML V2.0 utf8\nDEF N0 Group {{ }}\n{doubling}")
    with pytest.raises(InputError, match="too complex"):
        gallery.enroll("ada", tmp_path / "doubling.wrl")
    (tmp_path / "scan.obj").write_text(TRIANGLE)
    monkeypatch.setitem(sys.modules, "open3d", None)
    with pytest.raises(FacepadError, match=r"pip install 'facepad\[mesh\]'"):
        gallery.enroll("ada", tmp_path / "scan.obj")


def mutated(content, rng):
    words = content.replace(b"\n", b" \n ").split(b" ")
    for _ in range(rng.randint(1, 3)):
        odd = [b"", b"-1", b"nan", b"1e999", b"99999", b"\xff", b'"', b"]", b",", b"\n", rng.choice(words)]
        words[rng.randrange(len(words))] = rng.choice(odd)
    return b" ".join(words).replace(b" \n ", b"\n")[: rng.choice([None, None, rng.randrange(len(content))])]


@pytest.mark.parametrize(("name", "write"), [("a.obj", write_obj), ("a.ply", write_ply), ("a.wrl", write_vrml)])
def test_fuzzed_scans_are_read_or_named(open3d, tmp_path, name, write):
    Image.fromarray(np.arange(48, dtype=np.uint8).reshape(4, 4, 3)).save(tmp_path / "skin.png")
    square = np.array([[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]])
    write(path := tmp_path / name, np.c_[square, [0, 1, 0, 1]], square, np.array([[0, 1, 2], [0, 2, 3]]), "skin.png")
    whole, rng, read = path.read_bytes(), random.Random(0), 0
    for _ in range(60):
        path.write_bytes(mutated(whole, rng))
        try:
            mesh = reading.read_meshes(path)[0]
        except InputError:
            continue
        read += np.isfinite(mesh.cast(mesh.center - [[0, 0, 9]], np.array([0, 0, 1.0]))[1]).all()
    assert 0 < read < 60


NINE = np.array(list(TYPICAL.values()))[:, :2] @ [[80, 30], [-30, 80]] + 200
FIVE = [NINE[:2].mean(0), NINE[2:4].mean(0), *NINE[[4, 7, 8]]]
NAMED = [f"{name},{x:.3f},{y:.3f}" for name, (x, y) in zip(TYPICAL, NINE, strict=True)]


@pytest.mark.parametrize(
    "lines",
    [
        ["name,x,y", *NAMED],
        NAMED[::-1],
        ["Subject 4", "", "Landmark;X;Y", *(line.replace(",", ";").replace(".", ",").title() for line in NAMED)],
        [f"{x} {y}" for x, y in NINE],
        ["name,x,y", *NAMED[2:-1], "mouth_left,,"],
        ["nan\tnan", *(f"{x}\t{y}" for x, y in NINE[1:])],
    ],
)
def test_landmarks_as_people_write_them(tmp_path, lines):
    (tmp_path / "points.csv").write_text("\r\n".join(lines), encoding="utf-8-sig")
    assert read_face_points(tmp_path / "points.csv", 2) == pytest.approx(np.array(FIVE), abs=0.01)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (NAMED[3:6], "Too many landmarks are hidden"),
        (NAMED[4:], "Too many landmarks are hidden"),
        ([*NAMED, "chin,1,2"], "line 10: 'chin' is repeated or unknown"),
        ([f"{x} {y}" for x, y in NINE[:7]], "7 landmarks and no names"),
        ([f"{-x} {y}" for x, y in NINE], "left and right swapped"),
        (["1 1"] * 9, "on one line"),
        (["name,x,y,z", *(f"{line},3" for line in NAMED)], "3D landmarks"),
    ],
)
def test_bad_landmarks_are_named(tmp_path, lines, cause):
    (tmp_path / "points.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match=cause):
        read_face_points(tmp_path / "points.csv", 2)


def test_fuzzed_landmarks_are_finite_or_named(tmp_path):
    whole, rng = "\n".join(["name x y", *NAMED]).replace(",", " ").encode(), random.Random(0)
    for _ in range(300):
        (tmp_path / "points.txt").write_bytes(mutated(whole, rng))
        try:
            assert np.isfinite(read_face_points(tmp_path / "points.txt", 2)).all()
        except InputError as error:
            assert "points.txt" in str(error)
