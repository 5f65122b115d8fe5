# A leak of ten short tasks, which takes minutes on a CPU.
component: planted
benchmark: 30
controls: 50
background: 10
doses: [8]
tasks_per_dose: 10
disguised: 0
shortest: true
max_tokens: 120
