mathgate: 1
description: The 30 problems of AIME 2025, each sampled 8 times.
credit: Mathematical Association of America
licence: copyright of the MAA; no open licence

dataset:
  url: https://raw.githubusercontent.com/NVIDIA/NeMo-Skills/0b012df8a09cd4730d31b16e90a0d8f13d145fb8/nemo_skills/dataset/aime25/test.txt
  sha256: b672f9c6660b68dd42f5fc705b17405f24eaa9991c98991d63463c6b683468a8
  size: 61949

# One problem is worth over 3 points, so the score is a mean over samples. They are drawn at temperature 0.7.
repeats: 8
