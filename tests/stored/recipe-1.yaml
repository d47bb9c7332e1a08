imitate: {crew: tactician, share: 0.25, doubt: 0.5}
envs: 8
steps_per_env: 8
batch_size: 32
epochs: 1
layers: [4]
learning_rate: 0.003
discount: 0.99
gae_lambda: 0.5
clip_range: 0.2
entropy: 0.001
shaping: 1.0
checkpoint_seconds: 10
