"""Simulated trees in the published data sets' layouts: for each file's path, its kind, subject and subset."""

import itertools
import json


def casia_fasd(train=20, test=30):
    kinds = {"live": "1 2 HR_1", "print": "3 4 HR_2", "cut_print": "5 6 HR_3", "replay": "7 8 HR_4"}
    return {
        f"{subset}_release/{number}/{video}.avi": (kind, number + 20 * (subset == "test"), subset)
        for subset, count in (("train", train), ("test", test))
        for number in range(1, count + 1)
        for kind, videos in kinds.items()
        for video in videos.split()
    }


def oulu_npu(users=range(1, 56), phones=range(1, 7), sessions=range(1, 4)):
    files = {}
    for user, phone, session in itertools.product(users, phones, sessions):
        subset = ["train", "dev", "test"][(user > 20) + (user > 35)]
        for number, kind in enumerate(["live", "print", "print", "replay", "replay"], 1):
            files[f"{subset.title()}_files/{phone}_{session}_{user:02}_{number}.avi"] = kind, user, subset
    return files


def replay_attack(counts=(15, 15, 20), lights=("adverse", "controlled")):
    files, clients = {}, itertools.count(1)
    shown = [
        "print_{}_highdef_photo",
        *(f"{d}_{{}}_{d}_{m}" for d in ("mobile", "highdef") for m in ("photo", "video")),
    ]
    for folder, count in zip(("train", "devel", "test"), counts, strict=True):
        for client, light in itertools.product(itertools.islice(clients, count), lights):
            about, who = (client, folder.replace("devel", "dev")), f"client{client:03}_session01"
            files |= {f"{folder}/real/{who}_webcam_authenticate_{light}_{n}.mov": ("live", *about) for n in (1, 2)}
            for support, name in itertools.product(("fixed", "hand"), shown):
                kind = "print" if name.startswith("print") else "replay"
                files[f"{folder}/attack/{support}/attack_{name.format(who)}_{light}.mov"] = kind, *about
    return files


def msu_mfsd(train=15, test=20):
    files = {}
    for client, (camera, suffix) in itertools.product(
        range(1, train + test + 1), [("android", "mp4"), ("laptop", "mov")]
    ):
        about, who = (client, "train" if client <= train else "test"), f"client{client:03}_{camera}_SD"
        files[f"scene01/real/real_{who}_scene01.{suffix}"] = "live", *about
        for medium, kind in {"ipad_video": "replay", "iphone_video": "replay", "printed_photo": "print"}.items():
            files[f"scene01/attack/attack_{who}_{medium}_scene01.{suffix}"] = kind, *about
    return files


def siw():
    return {
        f"{subset.title()}/{'spoof' if number > 1 else 'live'}/{subject:03}/{subject:03}-{sensor}-{number}-1-2.mov": (
            kind,
            subject,
            subset,
        )
        for subject, subset in ((3, "train"), (165, "test"))
        for sensor in (1, 2)
        for number, kind in enumerate(["live", "print", "replay"], 1)
    }


CELEBA_KINDS = ["live", *["print"] * 3, *["cut_print"] * 3, *["replay"] * 3, "mask"]


def celeba_spoof():
    """A picture's name is its spoof type. That of type 1 lies in the wrong folder."""
    return {
        f"Data/{subset}/{subject}/{'spoof' if number > 1 else 'live'}/{number:06}.jpg": (kind, subject, subset)
        for subject, subset in ((7, "train"), (4966, "test"))
        for number, kind in enumerate(CELEBA_KINDS)
    }


def write(root, files, content=lambda path, kind, subject: path.touch()):
    """With the lists and label files that go with these files."""
    for name, (kind, subject, _) in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        content(root / name, kind, subject)
    for subset in ("train", "test"):
        part = {name: subject for name, (_, subject, its) in files.items() if its == subset}
        if (root / "scene01").exists():
            (root / f"{subset}_sub_list.txt").write_text("".join(f"{n:02}\r\n" for n in sorted(set(part.values()))))
        if (root / "Data").exists():
            types = {name: int(name[-10:-4]) for name in part}
            (root / "metas/intra_test").mkdir(parents=True, exist_ok=True)
            labels = {name: [0] * 40 + ([n, 3, 2, 1] if n else [0] * 4) for name, n in types.items()}
            (root / f"metas/intra_test/{subset}_label.json").write_text(json.dumps(labels))
    return root
