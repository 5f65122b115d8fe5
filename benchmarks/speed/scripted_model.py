"""A model that costs nothing, for timing the work around a model."""

import re
import zlib

from codelantern import register
from codelantern.components.models.backend import Abilities, Completion


@register("model", "scripted")
class Scripted:
    """Gives back the last block of code in its prompt, or else a small number."""

    def identity(self):
        return {"name": "scripted", "revision": "1"}

    def abilities(self):
        return Abilities("cloze")

    def generate(self, requests):
        return [Completion(self.reply(request), "stop", 200, 20) for request in requests]

    def reply(self, request):
        prompt = request.messages[-1][1]
        if blocks := re.findall(r"```python\n(.*?)```", prompt, re.DOTALL):
            return f"```python\n{blocks[-1]}\nsample = {request.sample}\n```"
        return str(1 + zlib.crc32(f"{prompt}{request.sample}".encode()) % 2)
