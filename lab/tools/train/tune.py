"""Runs the job in a work folder on TRL's trainer, and prints what happens as lines of JSON."""

import glob
import json
import math
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

import torch
from accelerate import DistributedType, PartialState
from accelerate.utils import check_cuda_p2p_ib_support, gather_object
from datasets import load_dataset
from peft import LoraConfig, PeftModel
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    PrinterCallback,
    TrainerCallback,
)
from trl import SFTConfig, SFTTrainer

Job = dict[str, Any]


def tell(event: str, **fields: Any) -> None:
    print(json.dumps({event: fields}), flush=True)


def finite(loss: float) -> float | None:
    return loss if math.isfinite(loss) else None


def load_base(job: Job, dtype: Any) -> Any:
    return AutoModelForCausalLM.from_pretrained(job["model"], revision=job["revision"], dtype=dtype)


def export(job: Job, checkpoint: Path, folder: Path) -> None:
    """Writes whole weights. In bfloat16, rounding would undo the smaller changes."""
    if job["lora"]:
        adapted = PeftModel.from_pretrained(
            load_base(job, torch.float16), checkpoint, torch_device="cpu"
        )
        adapted.save_pretrained(folder / "adapter")
        model = adapted.merge_and_unload()
    else:
        model = AutoModelForCausalLM.from_pretrained(checkpoint, dtype=torch.float16)
    model.save_pretrained(folder)


class Reporter(TrainerCallback):
    """Asks for a checkpoint after each epoch and every so often, and reports the losses."""

    def __init__(self, job: Job, work: Path) -> None:
        self.job, self.work = job, work
        self.saved_at = time.monotonic()

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if state.is_world_process_zero:
            tell("began", steps=state.max_steps)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        ends_epoch = float(state.epoch).is_integer()
        # Every process must decide alike.
        is_due = any(gather_object([time.monotonic() - self.saved_at >= self.job["save_seconds"]]))
        control.should_save = ends_epoch or is_due
        control.should_evaluate = ends_epoch and bool(self.job["held_out"])
        args.save_only_model = state.global_step == state.max_steps

    def on_log(self, args: Any, state: Any, control: Any, logs: Job, **_: Any) -> None:
        if not state.is_world_process_zero:
            return
        if "loss" in logs:
            tell("step", step=state.global_step, loss=finite(logs["loss"]))
        for name in self.job["held_out"]:
            if (loss := logs.get(f"eval_{name}_loss")) is not None:
                tell("held_out", step=state.global_step, set=name, loss=finite(loss))

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        PartialState().wait_for_everyone()
        if state.is_world_process_zero:
            step = state.global_step
            if float(state.epoch).is_integer():
                export(self.job, self.work / f"checkpoint-{step}", self.work / f"weights-{step}")
            tell("saved", step=step)
        self.saved_at = time.monotonic()


def has_bfloat16(cpu: bool) -> bool:
    if cpu:
        return bool(torch.cpu._is_avx512_bf16_supported())
    if not torch.cuda.is_available():
        raise RuntimeError("torch cannot use the GPU; mend its driver, or pass --cpu")
    return bool(torch.cuda.is_bf16_supported(including_emulation=False))


def tune(work: Path) -> None:
    job: Job = json.loads((work / "job.json").read_text("utf-8"))
    settings = job["trainer"]
    bf16 = has_bfloat16(settings["use_cpu"])
    if not settings["use_cpu"] and not check_cuda_p2p_ib_support():
        os.environ.update(NCCL_P2P_DISABLE="1", NCCL_IB_DISABLE="1")
    config = SFTConfig(output_dir=str(work), bf16=bf16, **settings)
    if config.fsdp and config.use_cpu:
        # torch shards over CPUs too, but Accelerate asks it to only when it has GPUs.
        config.distributed_state.distributed_type = DistributedType.MULTI_GPU

    def load(name: str) -> Any:
        files = glob.escape(str(work / name))
        return load_dataset("json", data_files=files, cache_dir=str(work / "arrow"))["train"]

    with config.main_process_first(local=False):
        examples = load(job["examples"])
        held_out = {name: load(file) for name, file in job["held_out"].items()}
    # Weights that learn need float32, or small updates are rounded away.
    frozen = bf16 and job["lora"] and not config.fsdp
    trainer = SFTTrainer(
        model=load_base(job, torch.bfloat16 if frozen else torch.float32),
        args=config,
        train_dataset=examples,
        eval_dataset=held_out or None,
        processing_class=AutoTokenizer.from_pretrained(job["model"], revision=job["revision"]),
        peft_config=LoraConfig(**job["lora"]) if job["lora"] else None,
        callbacks=[Reporter(job, work)],
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train(resume_from_checkpoint=job["resume"] and str(work / job["resume"]))
    PartialState().wait_for_everyone()
    PartialState().destroy_process_group()


def end_with_parent() -> None:
    """The parent holds the other end of stdin, which closes however it dies."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        tune(Path(sys.argv[1]))
    except Exception as error:
        print(json.dumps({"failed": f"{type(error).__name__}: {error}"}), flush=True)
        raise
