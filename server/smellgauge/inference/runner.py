"""Runs an exported network. onnxruntime is imported only when inference is needed."""

import os
from functools import lru_cache
from math import isfinite
from typing import Any

from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.manifest import Network


class RuntimeUnavailableError(SmellgaugeError):
    """onnxruntime cannot be imported. No model is at fault."""


def import_onnxruntime() -> Any:
    # Official builds report telemetry unless this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except (ImportError, OSError) as error:
        raise RuntimeUnavailableError(
            f"onnxruntime cannot be imported ({error}). It has no wheel for Intel Macs or for "
            "Alpine and other musl systems. Reinstall it, or use `--thresholds calibrated`."
        ) from error
    return onnxruntime


@lru_cache(maxsize=64)
def open_session(onnx: bytes) -> Any:
    onnxruntime = import_onnxruntime()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # A network may name files to read its weights from. No file exists under the null device.
    directory_key = "session.model_external_initializers_file_folder_path"
    options.add_session_config_entry(directory_key, os.devnull)
    return onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])


class NetworkRunner:
    def __init__(self, network: Network, onnx: bytes) -> None:
        self.network = network
        self.onnx = onnx

    def run_matrix(self, matrix: Any) -> Any:
        """Return one output row per input row. Raise ValueError if the network is unusable."""
        import_onnxruntime()
        try:
            values = open_session(self.onnx).run(None, {"metrics": matrix})[0]
            has_expected_shape = values.shape == (len(matrix), len(self.network.outputs) or 1)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ValueError(f"{self.network.file} does not run: {error}") from error
        if not (has_expected_shape and isfinite(values.sum())):
            raise ValueError(
                f"{self.network.file} returns a wrong shape or a value that is not finite"
            )
        return values
