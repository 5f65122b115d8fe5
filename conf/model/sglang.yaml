# A model that SGLang serves.
# model=sglang model.base_url=http://localhost:30000/v1 model.name=NAME model.revision=LABEL
component: sglang
base_url: ???
route: chat
concurrency: 32
