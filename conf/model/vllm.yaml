# A model that vLLM serves.
# model=vllm model.base_url=http://localhost:8000/v1 model.name=NAME model.revision=LABEL
component: vllm
base_url: ???
route: completions
logprobs: true
concurrency: 32
