"""Finds or fetches the model, which is kept outside the checkout."""

import sys
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download

from scripts.installing import Unavailable, cache_folder

from .convert import SOURCE_FILES, convert

MODEL = "SmolLM2-135M-Instruct"
REVISIONS = {
    MODEL: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    "SmolLM2-360M-Instruct": "a10cc1512eabd3dde888204e902eca88bddb4951",
    "SmolLM2-1.7B-Instruct": "31b70e2e869a7173562077fd711b654946d38674",
}


def model_file(model: str = MODEL) -> Path:
    repository, revision = f"HuggingFaceTB/{model}", REVISIONS[model]
    target = cache_folder() / f"{model}-{revision[:8]}-Q8_0.gguf"
    if target.exists():
        return target
    print(f"Downloading {repository} and converting it to {target}", file=sys.stderr)
    try:
        source = snapshot_download(
            repository,
            revision=revision,
            allow_patterns=SOURCE_FILES,
            cache_dir=cache_folder() / "hub",
        )
    except OSError as error:
        raise Unavailable(f"{repository} could not be downloaded: {error}") from error
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial = Path(scratch) / target.name
        convert(Path(source), partial)
        partial.replace(target)
    return target
