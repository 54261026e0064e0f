"""Real steps of TRL's GRPO trainer, on a model so small that it learns in seconds. Run by `tox -e harnesses`."""

from functools import partial
from statistics import fmean

import datasets
import tokenizers
import transformers
import trl

from mathgate.rewards import trl_reward

WORDS = ["<pad>", "<end>", "<think>", "</think>", "One?", "Two?", r"\boxed{1}", r"\boxed{2}", r"\boxed{3}"]
STEPS = 60


def tokenizer_that_opens_thinking():
    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<pad>"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, pad_token="<pad>", eos_token="<end>")
    tokenizer.add_tokens(["<think>", "</think>"], special_tokens=True)
    tokenizer.chat_template = "{{ messages[0].content }} <think>"
    return tokenizer


def test_a_policy_learns_to_finish_thinking_and_answer(tmp_path):
    transformers.set_seed(0)
    tokenizer, paid = tokenizer_that_opens_thinking(), []
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    ends = {"pad_token_id": 0, "eos_token_id": 1, "bos_token_id": None}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=len(WORDS), **sizes, **ends))
    reward = partial(trl_reward, tokenizer=tokenizer, gold_column="label")

    def watch(completions, completion_ids, **columns):
        rewards = reward(completions, completion_ids=completion_ids, **columns)
        paid.extend(tokenizer.decode(ids) for ids, one in zip(completion_ids, rewards, strict=True) if one)
        return [0.0] * len(completions)

    # The last row has no gold, and must not end the training.
    rows = [{"prompt": [{"role": "user", "content": "Two?"}], "label": gold} for gold in ("4/2", "2", "2.0", "")]
    settings = trl.GRPOConfig(
        tmp_path,
        max_steps=STEPS,
        learning_rate=5e-3,
        per_device_train_batch_size=128,
        num_generations=32,
        max_completion_length=5,
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        save_strategy="no",
        report_to="none",
    )
    trainer = trl.GRPOTrainer(
        model, [reward, watch], settings, datasets.Dataset.from_list(rows), processing_class=tokenizer
    )
    trainer.train()

    rewards = [step["rewards/trl_reward/mean"] for step in trainer.state.log_history[:STEPS]]
    print(f"Mean reward: {fmean(rewards[:3]):.2f} in the first three steps, {fmean(rewards[-3:]):.2f} in the last")
    assert fmean(rewards[:3]) < 0.2 and fmean(rewards[-3:]) > 0.8
    assert all(r"\boxed{2}" in text.partition("</think>")[2] and text.endswith(("<end>", "<pad>")) for text in paid)
