"""Loads the .NET desktop runtime that DOTNET_ROOT names."""

import importlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

Object = Any

importlib.import_module("pythonnet").load(
    "coreclr",
    runtime_config=str(Path(__file__).with_name("dotnet.runtimeconfig.json")),
    dotnet_root=os.environ["DOTNET_ROOT"],
)


def namespace(name: str, assembly: str = "System.Runtime") -> Object:
    importlib.import_module("clr").AddReference(assembly)
    return importlib.import_module(name)


def run(main: Callable[[], None]) -> None:
    """Windows need a thread in a single-threaded apartment."""
    threading = namespace("System.Threading")
    thread = threading.Thread(threading.ThreadStart(main))
    thread.SetApartmentState(threading.ApartmentState.STA)
    thread.Start()
    thread.Join()


def text_of(field: Object) -> str:
    """Python.NET cannot convert the half of a surrogate pair that a field holds between two keys."""
    try:
        return str(field.Text).replace("\r\n", "\n")
    except Exception:  # noqa: BLE001
        return ""
