"""Draws docs/images/powder.png with the guide's own code. Run it in the folder that holds CeO2_Pilatus1M.tif."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

DOCS = Path(__file__).resolve().parents[1] / "docs"

guide: dict[str, Any] = {}
exec(re.findall(r"```python\n(.*?)```", (DOCS / "diffraction.md").read_text(), re.DOTALL)[0], guide)
figure = Figure(figsize=(7.2, 3), layout="constrained")
axes = figure.subplots()
for name, label, style in ("profile", "integrate1d", "#8a8f98"), ("powder", "sigma_clip_ng", "#1f6fb2"):
    axes.semilogy(guide[name].radial, guide[name].intensity, style, linewidth=1, label=label)
axes.set(xlabel="2θ (degrees)", ylabel="Counts a pixel", xlim=(2, 26), ylim=(40, None))
axes.legend(frameon=False)
figure.savefig(DOCS / "images/powder.png", dpi=100)
