package model

// Choices returns the values that a setting's tag allows.
func Choices(name string) []string {
	s, _ := declared(name)
	return s.choices()
}
