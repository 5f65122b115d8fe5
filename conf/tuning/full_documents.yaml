# Every weight of a small pretrained model, at a rate that leaves a trace of a text seen once.
component: full
learning_rate: 0.0002
batch_size: 4
max_tokens: 512
