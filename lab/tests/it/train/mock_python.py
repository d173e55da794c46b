#!/usr/bin/env python3
"""Stands in for Python running tools/train: a byte is a token, and the loss is 8 / step.

It leaves what it was given in `seen`, and follows `script.json`, both beside it.
"""

import json
import os
import shutil
import sys
from pathlib import Path

here, work = Path(__file__).parent, Path(sys.argv[-1])
script = json.loads((here / "script.json").read_text())


def tell(event, value):
    print(json.dumps({event: value}), flush=True)


def measure(step):
    for number, name in enumerate(job["held_out"], 1):
        tell("held_out", {"step": step, "set": name, "loss": number * 8 / (step + 1)})


if sys.argv[-2].endswith("tokens.py"):
    tell("Ok", sys.argv[-1])
    for line in sys.stdin:
        tell("Ok", [list(text.encode()) for text in json.loads(line)])
    sys.exit()

shutil.rmtree(here / "seen", ignore_errors=True)
shutil.copytree(work, here / "seen")
(here / "seen/start.json").write_text(json.dumps({"argv": sys.argv, "env": dict(os.environ)}))
job = json.loads((work / "job.json").read_text())
per_epoch = script["steps_per_epoch"]
steps = per_epoch * job["trainer"]["num_train_epochs"]
print("A library says something")
tell("began", {"steps": steps})
if job["trainer"]["eval_on_start"]:
    measure(0)
for step in range(int((job["resume"] or "0").split("-")[-1]) + 1, steps + 1):
    tell("step", {"step": step, "loss": 8 / step})
    if step == script.get("stop_at"):
        tell(*script["saying"])
        sys.stdin.read()
        sys.exit(1)
    if step % per_epoch == 0:
        measure(step)
        (work / f"checkpoint-{step}").mkdir()
        (work / f"weights-{step}").mkdir()
        (work / f"weights-{step}/model.safetensors").touch(0o600)
        (work / f"weights-{step}/model.safetensors").write_text(f"step {step}")
        (work / f"weights-{step}/config.json").write_text("rewritten")
        tell("saved", {"step": step})
