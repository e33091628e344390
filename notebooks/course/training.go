package course

// Milestones returns the epochs worth a look in a training: 0, 1, 2, 5, 10, 20, 50…, and the last.
func Milestones(last int) []int {
	epochs := []int{0}
	for power := 1; power < last; power *= 10 {
		for _, epoch := range []int{power, 2 * power, 5 * power} {
			if epoch < last {
				epochs = append(epochs, epoch)
			}
		}
	}
	if last > 0 {
		epochs = append(epochs, last)
	}
	return epochs
}
