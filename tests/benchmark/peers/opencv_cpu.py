"""OpenCV on the CPU, with its default threads."""

from __future__ import annotations

import cv2

from peers.image_case import ImageCase
from peers.opencv_calls import make_call, on_host, require_offered
from peers.opencv_denoise import denoise
from peers.peer import Call, Definition, Peer


def whole_image(definition: Definition) -> list[Call]:
    case = ImageCase.parse(definition)
    require_offered(case)
    return [make_call(case, on_host)]


def create(_device: Definition) -> Peer:
    return Peer(cv2.__version__, {"whole_image": whole_image, "denoise": denoise})
