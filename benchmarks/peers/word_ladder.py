"""The shortest word ladder, by breadth-first search.

Usage: python word_ladder.py MODEL FIRST LAST, where the model's one long text is the dictionary.
"""

import sys
from collections import deque
from pathlib import Path

model, first, last = sys.argv[1:]
words = Path(model).read_text().split('"""')[1].split()
steps, queue = {first: 0}, deque([first])
while last not in steps:
    word = queue.popleft()
    for other in words:
        if sum(a != b for a, b in zip(word, other, strict=True)) == 1 and other not in steps:
            steps[other] = steps[word] + 1
            queue.append(other)
print("cost", steps[last])
