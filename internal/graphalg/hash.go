package graphalg

// Scramble is the output function of the SplitMix64 generator. It names the colours of vertices by
// 64-bit numbers. Saved models hold those, so it must not change.
func Scramble(x uint64) uint64 {
	x += 0x9E3779B97F4A7C15
	x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
	x = (x ^ x>>27) * 0x94D049BB133111EB
	return x ^ x>>31
}
