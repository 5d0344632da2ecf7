"""The one place that creates ONNX Runtime sessions."""

import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facepad.errors import ModelError

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # builds from 1.29 report to their maker unless this is set first

import onnxruntime

Arrays = dict[str, NDArray[Any]]

MACHINE = f"{onnxruntime.__version__} {platform.machine()} {np.show_config('dicts').get('SIMD Extensions')}"

# Together these take a fifth of the time to load a model, and make no frame faster.
_IDLE_OPTIMIZERS = ("CommonSubexpressionElimination", "GatherSliceToSplitFusion", "MatMulAddFusion", "ReshapeFusion")


class Engine:
    """Runs any ONNX model. It is safe to share between threads."""

    def __init__(
        self,
        model: bytes | Path,
        *,
        threads: int = 1,
        profile_folder: Path | None = None,
        optimized_copy: Path | None = None,
    ) -> None:
        """An `optimized_copy` (*.ort) loads several times as fast, but only where `MACHINE` is the same.

        A `model` that is a path is such a copy.
        """
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # it keeps a plan for each frame size, for ever
        # External data would be looked for under the working folder; under a plain file there can be none.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", __file__)
        options.add_session_config_entry("optimization.disable_specified_optimizers", ";".join(_IDLE_OPTIMIZERS))
        if isinstance(model, Path):  # its weights are used where they lie, which takes a third off the peak of memory
            for key in ("use_memory_mapped_ort_model", "use_ort_model_bytes_for_initializers"):
                options.add_session_config_entry(f"session.{key}", "1")
        if profile_folder:
            options.enable_profiling, options.profile_file_prefix = True, str(profile_folder / "profile")
        if optimized_copy:
            options.optimized_model_filepath = str(optimized_copy)
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no common base
            raise ModelError(f"ONNX Runtime cannot load the model: {_first_line(error)}") from error
        self._outputs = [output.name for output in self._session.get_outputs()]

    @property
    def metadata(self) -> Mapping[str, str]:
        return self._session.get_modelmeta().custom_metadata_map

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> Arrays:
        try:
            return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))
        except Exception as error:
            raise ModelError(f"The model failed to run: {_first_line(error)}") from error

    def end_profile(self) -> Path:
        return Path(self._session.end_profiling())


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:400]
