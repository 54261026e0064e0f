"""Four problems and a scripted model, for running other harnesses."""

import json
from collections import Counter

from support.servers import completion
from support.tools import completed

PROBLEMS = {
    "What is 6 times 7?": ("42", [("Six sevens.\n#### 42", "stop"), ("#### 41", "stop")]),
    "What is half of 7?": ("3.5", [("It is \\boxed{\\frac{7}{2}}.", "stop"), ("#### 3.5", "stop")]),
    "What is 2 cubed?": ("8", [("#### 6", "stop"), ("Maybe it is \\boxed{8}, or is it 8", "length")]),
    "What is 9 less 4?": ("5", [("#### 5", "stop"), ("#### 5", "stop")]),
}
"""Each with its gold, and the first and second reply."""
OFFLINE = {
    **dict.fromkeys(("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"), "1"),
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LOCAL_API_KEY": "none",
}


def write_problems(folder):
    rows = [{"question": question, "answer": f"So.\n#### {gold}"} for question, (gold, _) in PROBLEMS.items()]
    (folder / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def scripted():
    asked = Counter()

    def reply(call):
        question = next(one for one in PROBLEMS if one in call.prompt)
        asked[question] += 1
        return completed(completion(*PROBLEMS[question][1][(asked[question] - 1) % 2]))

    return reply


def lm_eval_command(folder, server, more):
    """lm-eval's arguments for a task on the problems, with `more` of YAML."""
    (folder / "local.yaml").write_text(
        "task: local\ndataset_path: json\ndataset_kwargs: {data_files: {test: data.jsonl}}\ntest_split: test\n"
        "output_type: generate_until\ndoc_to_text: 'Question: {{question}}'\ndoc_to_target: '{{answer}}'\n"
        f"generation_kwargs: {{until: ['<|im_end|>']}}\n{more}\n"
    )
    model = f"model=m,base_url={server.url}/chat/completions,tokenized_requests=False"
    options = ["--apply_chat_template", "--log_samples", "--output_path", "out", "--tasks", "local.yaml"]
    return ["--model", "local-chat-completions", "--model_args", model, *options]
