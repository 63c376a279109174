import json
import os
import subprocess
import sys

from tests.ranking.histories import generate_lines


def test_replay_does_not_depend_on_the_hash_seed(tmp_path):
    lines = generate_lines(0, "google", 250) + generate_lines(0, "bing", 100)
    lines.sort(key=lambda line: line["start"])
    log_path = tmp_path / "log.jsonl"
    log_path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    outputs = [
        subprocess.run(
            [sys.executable, "-m", "berrypick", "replay", log_path],
            env=os.environ | {"PYTHONHASHSEED": str(seed)},
            capture_output=True,
            check=True,
        ).stdout.splitlines()
        for seed in (1, 2, 3)
    ]
    orders = [json.loads(row)["order"] for row in outputs[0]]
    assert len(orders) == len(lines)
    assert sum(order != sorted(order) for order in orders) > 30
    assert outputs[0] == outputs[1] == outputs[2]
