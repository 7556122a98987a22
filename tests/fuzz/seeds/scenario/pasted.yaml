```yaml
// note
name: "测试：M，N"
chip: 910B1
	
constants: {N: 2, L: [1,024]}
kernel: |
  const N = 1, L = [1, 2]
  	// note
  buffer u: UB fp32[N, 64]
  aiv(1) { exp(u, u) }
```
