package model

import (
	"errors"
	"slices"
	"sync"
)

// registry holds the built-in families and then the registered ones.
var registry struct {
	sync.RWMutex
	families []*Family
}

// Include adds built-in families, in the order of the help text. Their packages import this one, so
// package grwnn calls it when a program starts.
func Include(families ...*Family) {
	registry.Lock()
	defer registry.Unlock()
	registry.families = append(registry.families, families...)
}

func families() []*Family {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Clone(registry.families)
}

// add takes a user's family. It replaces one of hers that has the same name.
func add(f *Family) error {
	registry.Lock()
	defer registry.Unlock()
	registry.families = slices.DeleteFunc(registry.families, func(other *Family) bool { return other.Registered && other.Name == f.Name })
	taken := func(other *Family) bool { return other.Name == f.Name || other.Numbered && other.number(f.Name) > 0 }
	if slices.ContainsFunc(registry.families, taken) {
		return errors.New("there is a built-in model of that name already")
	}
	registry.families = append(registry.families, f)
	return nil
}

// Networks returns settings that name each built-in family of neural models, and leave the rest open.
func Networks() (all []Settings) {
	for _, f := range families() {
		if f.IsKernel() || f.Registered {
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
