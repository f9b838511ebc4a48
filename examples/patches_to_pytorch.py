"""Trains a small video denoiser on each pixel's matches in other frames, as VNLnet does, without leaving the GPU.

It needs an NVIDIA GPU and PyTorch.
"""

import clstat
import torch

FRAMES, SIZE, PATCH, NOISE = 5, 192, 11, 0.1
MIDDLE, MARGIN = FRAMES // 2, PATCH // 2


def moving_scene() -> torch.Tensor:
    """Frames, height, width and channels of a random texture that drifts."""
    texture = torch.nn.functional.interpolate(torch.rand(1, 3, SIZE // 2, SIZE // 2, device="cuda"), SIZE)[0]
    return torch.stack([texture.roll((frame, 2 * frame), (1, 2)) for frame in range(FRAMES)]).permute(0, 2, 3, 1)


def features_of(video: torch.Tensor) -> torch.Tensor:
    """For each pixel of the middle frame, the centre of its patch's best match in every frame."""
    held = clstat.to_device(video)  # One copy on the GPU serves both calls.
    matches = clstat.patch_search(held, MIDDLE, patch=PATCH, window=11, past=MIDDLE, future=MIDDLE, on_device=True)
    patches = clstat.gather_patches(held, matches, patch=PATCH, channels_first=True, on_device=True)
    return torch.from_dlpack(patches)[None]  # This copies nothing.


def main() -> None:
    torch.manual_seed(1)
    network = torch.nn.Sequential(torch.nn.Conv2d(3 * FRAMES, 32, 1), torch.nn.ReLU(), torch.nn.Conv2d(32, 3, 1)).cuda()
    optimizer = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(300):
        clean = moving_scene()
        noisy = clean + NOISE * torch.randn_like(clean)
        wanted = clean[MIDDLE, MARGIN:-MARGIN, MARGIN:-MARGIN].permute(2, 0, 1)[None]
        loss = torch.nn.functional.mse_loss(network(features_of(noisy)), wanted)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    print(f"rms error of the noisy frame:    {clstat.std(noisy - clean):.3f}")
    print(f"rms error of the network's frame: {loss.sqrt().item():.3f}")


if __name__ == "__main__":
    main()
