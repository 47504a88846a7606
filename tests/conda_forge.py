"""Programs from conda-forge, installed once into the tests' cache."""

import re
import shutil
import subprocess

from requirements import missing


def install(spec, cache):
    """The folder of the programs of a package such as `ollama=0.24.0=cpu*`."""
    prefix = cache / "conda" / re.sub(r"[^\w.]+", "-", spec).strip("-")
    complete = prefix / ".complete"
    if not complete.exists():
        if not shutil.which("micromamba"):
            missing(f"micromamba is needed to install {spec}")
        shutil.rmtree(prefix, ignore_errors=True)
        channel = ["--override-channels", "--channel", "conda-forge"]
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, *channel, spec], check=True)
        complete.touch()
    return prefix / "bin"
