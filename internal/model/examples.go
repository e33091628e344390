package model

// Networks returns settings that name each built-in family of neural models, and leave the rest open.
func Networks() (all []Settings) {
	for _, f := range builtIn {
		if f.IsKernel() {
			continue
		}
		s := Settings{Model: f.Name, Preset: f.preset()}
		if f.Numbered {
			s.Model += "2"
		}
		all = append(all, s)
	}
	return all
}
