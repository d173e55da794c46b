//! The job that `tools/train/tune.py` reads: TRL's settings, and the files of the work folder.

use serde_json::{Map, Value, json};

use super::examples::{TRAINING_FILE, held_out_file};
use super::folder::checkpoint_name;
use super::layout::Strategy;
use super::record::{Plan, Record};
use super::sets::Split;

/// How long the other processes wait while the first writes an epoch's model.
const PATIENCE_SECONDS: u32 = 2 * 60 * 60;

pub fn describe(record: &Record, save_minutes: u32) -> Value {
    let Plan { settings, layout, .. } = &record.plan;
    let held_out =
        record.in_use(Split::Test).map(|it| (it.set.clone(), held_out_file(&it.set).into()));
    let held_out: Map<_, _> = held_out.collect();
    let fsdp = layout.strategy == Some(Strategy::Fsdp);
    let trainer = json!({
        "num_train_epochs": settings.epochs,
        "learning_rate": settings.learning_rate,
        "optim": "adamw_torch_fused",
        "adam_beta2": 0.95,
        "weight_decay": 0.1,
        "lr_scheduler_type": "cosine",
        // Rounded down, since warm-up starts at a rate of 0 and a short run would lose a step.
        "warmup_steps": record.steps() / 100,
        "seed": settings.seed,
        "use_cpu": layout.cpu,
        "per_device_train_batch_size": layout.micro_batch,
        "gradient_accumulation_steps": layout.accumulation,
        // Recomputing activations costs a third more time, and only a GPU is short of memory.
        "activation_checkpointing": !layout.cpu && !fsdp,
        "fsdp": fsdp.then_some(true),
        "fsdp_config": fsdp.then(|| json!({
            "activation_checkpointing": true,
            "cpu_ram_efficient_loading": true,
        })),
        "ddp_find_unused_parameters": false,
        "ddp_timeout": PATIENCE_SECONDS,
        // The examples come tokenized and labelled, and TRL must not cut them.
        "dataset_kwargs": {"skip_prepare_dataset": true},
        "max_length": null,
        "pad_to_multiple_of": if layout.cpu { json!(null) } else { json!("auto") },
        // One at a time, so that the held-out loss does not depend on the hardware.
        "per_device_eval_batch_size": 1,
        "eval_on_start": record.saved_step == 0 && !held_out.is_empty(),
        "save_strategy": "no",
        "logging_steps": 1,
        "logging_nan_inf_filter": false,
        "disable_tqdm": true,
        "report_to": "none",
    });
    let rank = settings.lora_rank;
    json!({
        "model": settings.model,
        "revision": record.revision,
        "lora": settings.lora.then(|| json!({
            "task_type": "CAUSAL_LM",
            "target_modules": "all-linear",
            "r": rank,
            "lora_alpha": 2 * rank,
        })),
        "examples": TRAINING_FILE,
        "held_out": held_out,
        "resume": (record.saved_step > 0).then(|| checkpoint_name(record.saved_step)),
        "save_seconds": u64::from(save_minutes) * 60,
        "trainer": trainer,
    })
}
