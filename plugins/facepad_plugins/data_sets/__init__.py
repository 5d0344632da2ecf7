"""Readers of published data sets. docs/data-sets.md gives each layout, and where it was taken from."""

from facepad.plugin import RegisterDataSet, hookimpl
from facepad_plugins.data_sets import casia_fasd, celeba_spoof, msu_mfsd, oulu_npu, replay_attack, siw


@hookimpl
def facepad_data_sets(register: RegisterDataSet) -> None:
    register("casia-fasd", casia_fasd.read)
    register("celeba-spoof", celeba_spoof.read)
    register("msu-mfsd", msu_mfsd.read)
    register("oulu-npu", oulu_npu.read)
    register("replay-attack", replay_attack.read)
    register("siw", siw.read)
