"""load.py BRIDGE SCRIPT [ARGUMENTS]: runs a script under Wine with the bridge in its process."""

import ctypes
import runpy
import sys
from pathlib import Path

bridge, sys.argv = sys.argv[1], sys.argv[2:]
if failure := ctypes.CDLL(bridge).install(ctypes.c_wchar_p(bridge)):
    sys.exit(f"the bridge did not install: {failure & 0xFFFFFFFF:#x}")
sys.path[0] = str(Path(sys.argv[0]).parent)
runpy.run_path(sys.argv[0], run_name="__main__")
