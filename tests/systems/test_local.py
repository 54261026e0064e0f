import json
import re
import shutil
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

from mathgate.systems.local.child import run_batch
from support.servers import wait_until

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="the 'local' extra is not installed")


class Cramped:
    """An engine with room for three tasks, which cannot do the task 'poison' at all."""

    def __init__(self):
        self.sizes = []

    def run(self, tasks, deliver):
        self.sizes.append(len(tasks))
        if len(tasks) > 3:
            raise RuntimeError("CUDA out of memory. Tried to allocate 2.00 GiB")
        for index, task in tasks.items():
            deliver(index, {"result": {"poison": None}[task] + 1 if task == "poison" else task})


def test_a_batch_is_halved_when_memory_runs_out():
    engine, results = Cramped(), {}
    assert run_batch(engine, list("abcdefgh"), results.__setitem__) == 2
    assert (engine.sizes, [results[n]["result"] for n in range(8)]) == ([8, 4, 2, 2, 2, 2], list("abcdefgh"))


def test_a_prompt_that_the_model_fails_on_costs_only_itself():
    results = {}
    assert run_batch(Cramped(), ["a", "poison", "c"], results.__setitem__) is None
    assert [list(results[n]) for n in range(3)] == [["result"], ["error"], ["result"]]


@pytest.fixture(scope="module")
def generator():
    from mathgate.systems.local.generator import Generator

    return Generator(MODEL, "cpu", "float32", trust_remote_code=False)


def task(question, **changes):
    messages = [
        {"role": "system", "content": "You answer in a very few words, and never explain."},
        {"role": "user", "content": question},
    ]
    return {"messages": messages, "max_tokens": 14, "temperature": 0, "top_p": None, "stop": [], "seed": 0, **changes}


def generated(generator, tasks):
    results = {}
    generator.run(dict(enumerate(tasks)), results.__setitem__)
    return [results[n].get("result", results[n]) for n in range(len(tasks))]


@needs_torch
def test_plain_text_is_continued_without_the_chat_template(generator):
    text = "1, 2, 3, 4, 5,"
    greedy, narrow = generated(
        generator, [task("", text=text, max_tokens=4), task("", text=text, max_tokens=4, temperature=5, top_k=1)]
    )
    assert greedy["input_tokens"] == len(generator.tokenizer(text).input_ids)
    assert greedy["text"].startswith(" 6,") and narrow["text"] == greedy["text"]


@needs_torch
def test_a_shrinking_batch_with_a_shared_prefix_writes_what_plain_generation_does(generator):
    questions = [
        "2 + 2?",
        "What is the capital of France, the country in western Europe?",
        "Count to twenty.",
        "Is ice cold?",
    ]
    tasks = [task(question, max_tokens=limit) for question, limit in zip(questions, (3, 14, 20, 9), strict=True)]
    assert generator.has_plain_cache
    for one, result in zip(tasks, generated(generator, tasks), strict=True):
        inputs = generator.tokenizer.apply_chat_template(
            one["messages"], add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        tokens = generator.model.generate(**inputs, do_sample=False, max_new_tokens=one["max_tokens"])[
            0, inputs["input_ids"].shape[1] :
        ]
        assert result["text"] == generator.tokenizer.decode(tokens, skip_special_tokens=True)
        assert result["finish"] == ("stop" if tokens[-1] == generator.tokenizer.eos_token_id else "length")


@needs_torch
def test_samples_depend_on_their_seed_and_not_on_their_batch(generator):
    tasks = [task("Invent a story.", temperature=1.5, top_p=0.95, seed=seed) for seed in (1, 2, 3)]
    texts = [result["text"] for result in generated(generator, tasks)]
    assert len(set(texts)) == 3 and generated(generator, tasks[1:2])[0]["text"] == texts[1]


@needs_torch
def test_stop_texts_and_overlong_prompts(generator):
    question = "Write the numbers from 1 to 9, with commas."
    whole, stopped, overlong = generated(generator, [task(question), task(question, stop=[" "]), task("word " * 9000)])
    assert (stopped["text"], stopped["finish"]) == (whole["text"].partition(" ")[0], "stop") and " " in whole["text"]
    assert "the model takes 8192" in overlong["error"]


def model_processes(process):
    try:
        return [
            one
            for one in psutil.Process(process.pid).children(recursive=True)
            if "mathgate.systems.local.child" in one.cmdline()
        ]
    except psutil.NoSuchProcess:
        return []


@needs_torch
def test_one_copy_serves_all_workers_and_is_restarted_when_killed(project):
    project.sums(6, "gates: ['accuracy >= 0']\nmax_tokens: 8")
    project.write(
        "test_mine.py",
        "def test_it(local_model):\n    assert 'Paris' in local_model('The capital of France?', max_tokens=12)\n",
    )
    with project.start("pytest", "-n", "2", "--mg-model", f"hf/{MODEL}") as process:
        (first,) = wait_until(lambda: model_processes(process))
        first.kill()
        seen = {first}
        wait_until(lambda: seen.update(model_processes(process)) or process.poll() is not None, 280)
        output = process.communicate()[0]
    assert (process.returncode, len(seen)) == (0, 2), output
    assert not any(one.is_running() for one in seen) and not re.search(r"\d error", output)


@needs_torch
def test_models_take_turns_in_memory(project):
    from huggingface_hub import snapshot_download

    project.sums(2, "gates: ['accuracy >= 0']\nmax_tokens: 2")
    folder = snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "*.txt"])
    with project.start("pytest", "specs", "--mg-model", f"hf/{MODEL}", "--mg-model", f"hf/{folder}") as process:
        counts = set()
        wait_until(lambda: counts.add(len(model_processes(process))) or process.poll() is not None, 280)
        assert (process.returncode, max(counts)) == (0, 1), process.communicate()[0]


@needs_torch
def test_a_models_own_code_is_not_run_unasked(project):
    classes = {
        "AutoConfig": "own.Config",
        "AutoModelForCausalLM": "own.Model",
        "AutoTokenizer": ["own.Tokenizer", None],
    }
    project.write("model/config.json", json.dumps({"model_type": "homemade", "auto_map": classes}))
    project.write("model/tokenizer_config.json", json.dumps({"tokenizer_class": "Tokenizer", "auto_map": classes}))
    project.write("model/own.py", f"open({str(project.folder / 'ran')!r}, 'w')")
    project.sums(1)
    done = project.pytest("specs", "--mg-model", "hf/model")
    assert (done.code, (project.folder / "ran").exists()) == (10, False) and "--mg-trust-remote-code" in done.output


@needs_torch
@pytest.mark.parametrize(
    ("opening", "closing"), [("<think>", "</think>"), ("[THINK]", "[/THINK]"), ("<|channel>thought", "<channel|>")]
)
def test_special_tokens_that_mark_thinking_are_kept(opening, closing):
    from mathgate.systems.local.tokenizer import load_tokenizer, reply_text

    tokenizer = load_tokenizer(MODEL, trust_remote_code=False)
    tokenizer.add_tokens([opening.removesuffix("thought"), closing], special_tokens=True)

    def text(prompt, reply):
        return reply_text(tokenizer, tokenizer(prompt).input_ids, tokenizer(reply).input_ids)

    assert text("Go.", f"{opening} 1 {closing} 2<|im_end|>") == "<think> 1 </think> 2"
    assert text(f"Go.{opening}\n", "1") == "<think>1"


@needs_torch
def test_a_checkpoint_brings_neither_its_sampling_nor_a_broken_tokenizer(tmp_path):
    import transformers

    from mathgate.systems.local.generator import Generator

    transformers.AutoTokenizer.from_pretrained(MODEL).save_pretrained(tmp_path)
    # As in deepseek-math: a byte-level vocabulary, declared as Llama's.
    declared = tmp_path / "tokenizer_config.json"
    declared.write_text(json.dumps({**json.loads(declared.read_text()), "tokenizer_class": "LlamaTokenizerFast"}))
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=49152, **sizes))
    texts = []
    for banned in (None, list(range(49000))):
        model.generation_config.suppress_tokens = banned
        model.save_pretrained(tmp_path)
        generator = Generator(str(tmp_path), "cpu", "float32", trust_remote_code=False)
        texts.append(generated(generator, [task("1 + 1?")])[0]["text"])
    assert texts[0] == texts[1]
    assert generator.tokenizer.decode(generator.tokenizer("a b c").input_ids) == "a b c"


@needs_torch
def test_mistrals_own_tokenizer_writes_its_chat_format(tmp_path):
    package = pytest.importorskip("mistral_common", minversion="1.11.7")
    from mathgate.systems.local.tokenizer import chat_tokens, load_tokenizer, reply_text

    shutil.copy(min(Path(package.__file__).parent.glob("data/tekken*")), tmp_path / "tekken.json")
    (tmp_path / "config.json").write_text('{"model_type": "mistral"}')
    tokenizer = load_tokenizer(str(tmp_path), trust_remote_code=False)
    prompt = chat_tokens(tokenizer, [{"role": "user", "content": "1 + 1?"}], {})
    assert tokenizer.decode(prompt) == "<s>[INST]1 + 1?[/INST]"
    assert reply_text(tokenizer, prompt, [*prompt[2:-1], tokenizer.eos_token_id]) == "1 + 1?"
